"""Lesson 08: synthetic rows land among the majority, mostly beside an odd real row."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from smotelab import SMOTE


def test_strays_occur_in_clinics_that_the_lesson_does_not_open():
    cancer = load_breast_cancer(as_frame=True)
    masses = scale(cancer.data[["mean radius", "mean concavity"]])
    malignant = (cancer.target == 0).to_numpy()
    shares = []
    for seed in range(100, 140):
        chosen = np.random.default_rng(seed).permutation(np.flatnonzero(malignant))[:20]
        others = np.setdiff1d(np.arange(len(masses)), chosen)
        vote = KNeighborsClassifier(5).fit(masses[others], malignant[others])
        on_file = np.union1d(chosen, np.flatnonzero(~malignant))
        X, y = masses[on_file], malignant[on_file]
        sampler = SMOTE(random_state=seed)
        stray = ~vote.predict(sampler.fit_resample(X, y)[0][len(X) :])
        odd = ~vote.predict(X)
        odd_end = odd[sampler.origin_[["parent", "neighbour"]]].any(axis=1)
        shares.append([odd[y].mean(), stray.mean(), np.mean(stray & ~odd_end)])
    real, synthetic, crossed = np.transpose(shares)
    assert np.mean(synthetic > 0) > 0.9
    assert abs(synthetic.mean() - real.mean()) < 0.04
    assert 0 < crossed.mean() < synthetic.mean() / 2
