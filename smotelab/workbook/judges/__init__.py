"""Judges for the exercises whose answers cannot be compared with the solution's.

A random sampler, for example, has many right results. Its exercise names a `review`
function from this folder. That function returns None for a right answer, and otherwise
the name of a known mistake or a sentence for the learner.

A module that is named after a lesson serves that lesson alone. The others are shared.
"""
