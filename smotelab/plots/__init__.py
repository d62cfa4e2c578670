"""The course's figures: a shared style, shared marks, and a module for each lesson.

Learners' copies of the notebooks import these modules and call their functions, so
neither can be renamed.
"""
