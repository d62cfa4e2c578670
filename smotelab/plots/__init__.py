"""The course's figures: one style, shared marks, and a module for each topic."""
