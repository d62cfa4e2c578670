"""Seven samplers with imbalanced-learn's names. Start reading at `smote.py`."""

from smotelab.sampling.at_random import RandomOverSampler, RandomUnderSampler
from smotelab.sampling.border import ADASYN, BorderlineSMOTE
from smotelab.sampling.cleaning import EditedNearestNeighbours, TomekLinks
from smotelab.sampling.smote import SMOTE

__all__ = [
    "ADASYN",
    "SMOTE",
    "BorderlineSMOTE",
    "EditedNearestNeighbours",
    "RandomOverSampler",
    "RandomUnderSampler",
    "TomekLinks",
]
