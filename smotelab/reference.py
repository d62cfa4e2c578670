"""The seven samplers and SMOTE-NC's vote as plain NumPy functions, written to be read.

Start with `smote`. The samplers, such as `smotelab.SMOTE`, return exactly the same rows
for the same seed, and tests hold them to that. Use those for real work: these functions
do not check their input, and they keep the distances of all pairs of rows in memory.

`X` and `minority` are 2-D arrays of floats, with one row for each example. `y` holds
each row's class as 0, 1, 2, ... `rng` is a NumPy `Generator`.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from smotelab.formulas import interpolate


def smote(
    minority: NDArray,
    n_new: int,
    k: int,
    rng: Generator,
    weights: NDArray | None = None,
) -> NDArray:
    """`n_new` synthetic rows, each between a minority row and one of its k neighbours.

    Every row is a parent equally often, unless you give each row a weight.

    >>> minority = np.array([[0.0, 0.0], [10.0, 20.0]])
    >>> smote(minority, n_new=2, k=1, rng=np.random.default_rng(0)).round(1)
    array([[ 2.7,  5.4],
           [ 9.6, 19.2]])
    """
    if weights is None:
        weights = np.ones(len(minority))
    # 1. Find each minority row's k nearest minority neighbours.
    nearest = nearest_neighbours(squared_distances(minority), k)
    # 2. Give each new row a parent.
    parents = choose_parents(n_new, weights, rng)
    # 3. Pick one of the parent's k neighbours at random.
    neighbours = nearest[parents, rng.integers(k, size=n_new)]
    # 4. Draw one λ for each new row, and go that share of the way to the neighbour.
    lam = rng.random((n_new, 1))
    return minority[parents] + lam * (minority[neighbours] - minority[parents])


def squared_distances(X: NDArray) -> NDArray:
    """The squared Euclidean distance from every row to every other row.

    Squares sort in the same order as distances, so no square root is needed.
    """
    distances = np.array([np.sum((X - row) ** 2, axis=1) for row in X])
    np.fill_diagonal(distances, np.inf)  # a row is not its own neighbour
    return distances


def nearest_neighbours(distances: NDArray, k: int) -> NDArray:
    """The positions of each row's k nearest rows. In a tie, the earlier row wins."""
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


def choose_parents(n_new: int, weights: NDArray, rng: Generator) -> NDArray:
    """The position of each new row's parent, used in proportion to its weight.

    >>> choose_parents(4, np.array([1, 0, 3]), np.random.default_rng(0))
    array([0, 2, 2, 2])
    """
    fair_shares = n_new * weights / weights.sum()
    n_children = np.floor(fair_shares).astype(int)
    # Rounding down leaves some rows over. They go to the parents that lost the most
    # by it. The shuffle breaks ties at random.
    lost = fair_shares - n_children
    shuffled = rng.permutation(len(weights))
    most_lost_first = shuffled[np.argsort(-lost[shuffled], kind="stable")]
    n_children[most_lost_first[: n_new - n_children.sum()]] += 1
    return np.repeat(np.arange(len(weights)), n_children)


def random_oversample(minority: NDArray, n_new: int, rng: Generator) -> NDArray:
    """`n_new` copies of minority rows. The same row can be drawn many times."""
    return minority[rng.choice(len(minority), size=n_new)]


def random_undersample(majority: NDArray, n_kept: int, rng: Generator) -> NDArray:
    """`n_kept` different majority rows, in their original order."""
    kept = rng.choice(len(majority), size=n_kept, replace=False, shuffle=False)
    return majority[np.sort(kept)]


def class_votes(X: NDArray, y: NDArray, k: int) -> NDArray:
    """For each row, how many of its k nearest rows are in each class.

    Rows that tie share the places that are left. If two rows tie for the last place,
    each has half a vote, so the order of the rows does not matter.
    """
    votes = []
    for distances in squared_distances(X):
        kth_distance = np.sort(distances)[k - 1]
        is_nearer, is_tied = distances < kth_distance, distances == kth_distance
        n_tied, places_left = is_tied.sum(), k - is_nearer.sum()
        # A nearer row has 1 vote, and a tied row has places_left / n_tied. Dividing
        # last keeps rounding errors out of the sum.
        whole_numbers = is_nearer * n_tied + is_tied * places_left
        votes.append(np.bincount(y, weights=whole_numbers) / n_tied)
    return np.array(votes)


def borderline_smote(
    X: NDArray, is_minority: NDArray, n_new: int, k: int, m: int, rng: Generator
) -> NDArray:
    """SMOTE whose only parents are the minority rows that are in danger.

    A row is in danger if at least half of its m nearest rows are majority rows. If all
    m are, it counts as noise instead.
    """
    n_majority = count_majority_neighbours(X, is_minority, m)
    in_danger = (n_majority >= m / 2) & (n_majority < m)
    return smote(X[is_minority], n_new, k, rng, weights=in_danger)


def adasyn(
    X: NDArray, is_minority: NDArray, n_new: int, k: int, rng: Generator
) -> NDArray:
    """SMOTE that makes more rows from the minority rows that are harder to classify.

    A row with 4 majority neighbours is a parent twice as often as a row with 2.
    """
    n_majority = count_majority_neighbours(X, is_minority, k)
    return smote(X[is_minority], n_new, k, rng, weights=n_majority)


def count_majority_neighbours(X: NDArray, is_minority: NDArray, k: int) -> NDArray:
    """For each minority row, how many of its k nearest rows are majority rows."""
    votes = class_votes(X, np.where(is_minority, 1, 0), k)
    return votes[is_minority, 0]


def tomek_links(X: NDArray, y: NDArray) -> NDArray:
    """For each row, whether it is in a Tomek link. The sampler removes such rows.

    A link is two rows of different classes that are each other's nearest neighbour.

    >>> tomek_links(np.array([[0.0], [1.0], [5.0], [5.5]]), np.array([0, 0, 0, 1]))
    array([False, False,  True,  True])
    """
    distances = squared_distances(X)
    # is_nearest[a, b] says that no row is nearer to row a than row b is.
    is_nearest = distances == distances.min(axis=1, keepdims=True)
    classes_differ = y[:, np.newaxis] != y
    is_link = is_nearest & is_nearest.T & classes_differ
    return is_link.any(axis=1)


def edited_nearest_neighbours(X: NDArray, y: NDArray, k: int) -> NDArray:
    """For each row, whether it is outvoted. The sampler removes such rows.

    A row is outvoted if another class has more of its k nearest rows than its own has.
    """
    votes = class_votes(X, y, k)
    own_votes = votes[np.arange(len(y)), y]
    return own_votes < votes.max(axis=1)


def smote_nc(
    numbers: NDArray, categories: NDArray, n_new: int, k: int, rng: Generator
) -> tuple[NDArray, NDArray]:
    """SMOTE for minority rows that have both numeric and categorical features.

    Returns the numbers and the categories of the new rows.
    """
    n_different = np.array([np.sum(categories != row, axis=1) for row in categories])
    distances = squared_distances(numbers) + category_penalty(numbers) * n_different
    nearest = nearest_neighbours(distances, k)
    parents = choose_parents(n_new, np.ones(len(numbers)), rng)
    neighbours = nearest[parents, rng.integers(k, size=n_new)]
    lam = rng.random((n_new, 1))
    new_numbers = interpolate(numbers[parents], numbers[neighbours], lam)

    # Nothing lies between two categories, so the parent's k neighbours vote instead.
    new_categories = categories[parents]
    for feature in range(categories.shape[1]):
        for new_row, parent in enumerate(parents):
            ballots = categories[nearest[parent], feature]
            new_categories[new_row, feature] = vote(ballots, rng)
    return new_numbers, new_categories


def category_penalty(numbers: NDArray) -> float:
    """What each different category adds to a squared distance in SMOTE-NC.

    It is the square of the median of the numeric features' standard deviations.
    """
    deviations = np.std(numbers - numbers[0], axis=0)  # exactly 0 for a constant
    if np.median(deviations) == 0:  # categories would not count at all
        deviations = deviations[deviations > 0] if deviations.any() else np.ones(1)
    return float(np.median(deviations) ** 2)


def vote(ballots: NDArray, rng: Generator) -> object:
    """The most common value in `ballots`. A tie is broken at random.

    >>> print(vote(np.array(["rent", "own", "rent"]), np.random.default_rng(0)))
    rent
    """
    counts = np.array([np.sum(ballots == ballot) for ballot in ballots])
    winners = ballots[counts == counts.max()]
    return winners[int(rng.random() * len(winners))]
