"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

from itertools import count

from sklearn.neighbors import NearestNeighbors


def notations_from_growth(majority, minority, new):
    growth = 1 + new / minority
    ratio = majority / minority / growth
    return [100 * (growth - 1), ratio, 1 / ratio]


def safe_k_by_trial(minority, group):
    search = NearestNeighbors().fit(minority)
    for k in count(1):
        nearest = search.kneighbors(n_neighbors=k, return_distance=False)
        if (group[nearest] != group[:, None]).any():
            return k - 1


RIGHT = {
    "write-three-notations": [notations_from_growth],
    "mend-largest-safe-k": [safe_k_by_trial],
}

WRONG = {
    "mend-largest-safe-k": [lambda *table: max(1, safe_k_by_trial(*table))],
}

WORKED = {
    "percentage-for-a-ratio": 350,  # 720 / 4 = 180 wanted; 140 new / 40
    "rows-from-a-strategy": 220,  # 0.25 × 1,200 − 80
    "bridges-from-a-small-group": 0.15,  # 3/12 of parents × 3/5 of their neighbours
}
