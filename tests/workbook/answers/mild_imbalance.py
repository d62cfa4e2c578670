"""Answers unlike the solutions and known mistakes. See test_exercises.py."""

from collections import Counter

import numpy as np
from sklearn.metrics import average_precision_score


def count_with_a_counter(labels):
    (_, most), (_, fewest) = Counter(labels).most_common()
    return [most / fewest, fewest]


RIGHT = {
    "write-walk-the-ranking": [
        average_precision_score,
        lambda y, risk: np.mean([y[risk >= at].mean() for at in risk[y == 1]]),
    ],
    "mend-ratio-and-rare-count": [count_with_a_counter],
}
