"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors


def smote_with_scikit_learn(rows, count, neighbours, generator):
    search = NearestNeighbors(n_neighbors=neighbours).fit(rows)
    nearest = search.kneighbors(return_distance=False)
    parents = generator.choice(len(rows), count)
    partners = generator.permuted(nearest[parents], axis=1)[:, 0]
    lam = generator.uniform(size=(count, 1))
    return ((1 - lam) * rows[parents] + lam * rows[partners]).astype("float32")


def smote_from_the_far_end(minority, n_new, k, rng):
    distances = cdist(minority, minority)
    np.fill_diagonal(distances, np.inf)
    rows = []
    for parent in sorted(np.resize(rng.permutation(len(minority)), n_new)):
        near = np.argpartition(distances[parent], k - 1)[:k]
        other = minority[near[int(rng.random() * k)]]
        rows.append(list(other + rng.beta(1, 1) * (minority[parent] - other)))
    return rows


def faulty(
    lam=lambda rng, n: rng.random(n),
    distances=lambda rows: cdist(rows, rows),
    parents=lambda rng, rows, n: rng.integers(rows, size=n),
    rank=lambda rng, k, parents: rng.integers(k, size=len(parents)),
    finish=lambda new: new,
    generator=lambda rng: rng,
):
    def smote(minority, n_new, k, rng):
        rng = generator(rng)
        chosen = parents(rng, len(minority), n_new)
        order = distances(minority).argsort()[:, 1:]
        partners = order[chosen, rank(rng, k, chosen)]
        steps = lam(rng, n_new)[:, None] * (minority[partners] - minority[chosen])
        return finish(minority[chosen] + steps)

    return smote


def smote_on_its_own_output(minority, n_new, k, rng):
    rows = minority
    for _ in range(n_new):
        x = rows[rng.integers(len(rows))]
        other = rows[rng.choice(cdist([x], rows)[0].argsort()[1 : k + 1])]
        rows = np.vstack([rows, x + rng.random() * (other - x)])
    return rows[len(minority) :]


RIGHT = {
    "write-interpolate": [
        lambda a, b, t: [(1 - t) * p + t * q for p, q in zip(a, b, strict=True)]
    ],
    "mend-neighbours": [
        lambda rows, row, k: sorted(
            set(range(len(rows))) - {row},
            key=lambda other: sum((rows[other] - rows[row]) ** 2),
        )[:k]
    ],
    "write-smote": [smote_with_scikit_learn, smote_from_the_far_end, faulty()],
}

WRONG = {
    "write-smote": [
        faulty(lam=lambda rng, n: np.full(n, rng.random())),
        faulty(lam=lambda rng, n: rng.random(n) / 2),
        faulty(lam=lambda rng, n: rng.random(n) ** 2),
        faulty(lam=lambda rng, n: rng.beta(2, 2, n)),
        faulty(lam=lambda rng, n: rng.uniform(0.05, 0.95, n)),
        faulty(lam=lambda rng, n: rng.uniform(-0.1, 1.1, n)),
        faulty(lam=lambda rng, n: rng.random(n).round(2)),
        faulty(lam=lambda rng, n: rng.permutation(np.linspace(0.001, 0.999, n))),
        faulty(distances=lambda rows: cdist(rows, rows, "cityblock")),
        faulty(distances=lambda rows: cdist(rows, rows, "chebyshev")),
        faulty(distances=lambda rows: cdist(rows, rows, "seuclidean")),
        faulty(distances=lambda rows: cdist(rows, rows, "cosine")),
        faulty(distances=lambda rows: cdist(rows[:, :2], rows[:, :2])),
        faulty(parents=lambda rng, rows, n: rng.integers(rows - 1, size=n)),
        faulty(parents=lambda rng, rows, n: rng.integers(1, rows, size=n)),
        faulty(parents=lambda rng, rows, n: np.full(n, rng.integers(rows))),
        faulty(
            rank=lambda rng, k, parents: rng.integers(min(k + 1, 7), size=len(parents))
        ),
        faulty(
            rank=lambda rng, k, parents: rng.integers(max(k - 1, 1), size=len(parents))
        ),
        faulty(rank=lambda rng, k, parents: rng.integers(3, size=len(parents))),
        faulty(rank=lambda rng, k, parents: np.full(len(parents), k - 1)),
        faulty(rank=lambda rng, k, parents: rng.integers(k, size=999)[parents]),
        faulty(finish=lambda new: new.round(2)),
        faulty(finish=lambda new: new[1:]),
        faulty(generator=lambda rng: np.random.default_rng(0)),
        smote_on_its_own_output,
    ]
}

WORKED = {
    "one-new-point": [4.2, 7.4],  # 3 + 0.3 × 4; 8 − 0.3 × 2
}
