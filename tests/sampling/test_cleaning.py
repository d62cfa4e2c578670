import numpy as np
import pandas as pd
import pytest

from smotelab.sampling import EditedNearestNeighbours, TomekLinks


def removed(cleaner, X, y):
    return sorted(set(range(len(y))) - set(cleaner.fit(X, y).sample_indices_))


def test_identical_rows_with_opposite_labels_are_a_link():
    X, y = [[0], [0], [5], [6], [7], [20], [21]], [0, 1, 0, 0, 0, 1, 1]
    assert removed(TomekLinks(), X, y) == [0]
    assert removed(TomekLinks(sampling_strategy="all"), X, y) == [0, 1]
    assert removed(TomekLinks(sampling_strategy=[1]), X, y) == [1]


@pytest.mark.parametrize("with_text", [False, True])
def test_row_order_makes_no_difference(cleaner, with_text):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 2)).round() / 10)
    if with_text:
        X["text"] = rng.choice(["a", "b"], 400)
    y = pd.Series(rng.random(400) < 0.15 + 3 * X[0])
    kept = set(cleaner().fit_resample(X, y)[0].index)
    assert len(kept) < 400
    for _ in range(4):
        order = rng.permutation(400)
        assert (
            set(cleaner().fit_resample(X.iloc[order], y.iloc[order])[0].index) == kept
        )


def test_wilsons_rule_needs_a_majority_and_the_strict_rule_one_vote():
    X, y = (
        [[0], [1], [2], [3], [4.1], [20], [21], [21.4], [22]],
        [0] * 4 + [1, 1, 0, 1, 1],
    )
    assert removed(EditedNearestNeighbours(), X, y) == [6]
    assert removed(EditedNearestNeighbours(kind_sel="all"), X, y) == [3, 6]


def test_a_drawn_vote_keeps_the_row_whatever_the_labels():
    X = [[0], [1], [2], [10], [11], [12], [13]]
    for a, b in (0, 1), (1, 0):
        enn = EditedNearestNeighbours(n_neighbors=2)
        assert removed(enn, X, [a, a, b, a, a, a, a]) == []


def test_balanced_classes_are_all_cleaned():
    X, y = [[0], [1], [5], [5.1], [9], [10]], [0, 0, 0, 1, 1, 1]
    assert removed(TomekLinks(), X, y) == [2, 3]


def test_a_class_is_never_erased(cleaner):
    X, y = [[0], [1], [2], [3], [3.1], [9]], ["ok"] * 4 + ["rare", "ok"]
    with pytest.raises(ValueError, match='Class "rare" would lose every row'):
        cleaner(sampling_strategy="all").fit(X, y)


@pytest.mark.parametrize("amount", [0.5, {0: 50}])
def test_cleaners_take_no_amount(cleaner, overlap, amount):
    with pytest.raises(ValueError, match="takes no amount"):
        cleaner(sampling_strategy=amount).fit(*overlap)
