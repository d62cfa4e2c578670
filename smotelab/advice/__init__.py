"""Advice for the learner's own table: what case it is, and which remedy helps."""

from smotelab.advice.comparison import Comparison
from smotelab.advice.diagnosis import Diagnosis, diagnose
from smotelab.advice.experiment import compare
from smotelab.advice.intervals import paired_interval

__all__ = ["Comparison", "Diagnosis", "compare", "diagnose", "paired_interval"]
