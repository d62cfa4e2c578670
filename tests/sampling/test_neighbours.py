"""Every search against brute force, on the layouts that break fast searches."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from smotelab.sampling import SMOTE, EditedNearestNeighbours, TomekLinks, blocks
from smotelab.sampling.search import neighbours as module
from smotelab.sampling.search import products
from smotelab.sampling.search import shortlist as shortlists
from smotelab.sampling.search.neighbours import class_votes, nearest_neighbours
from smotelab.sampling.search.points import Points

LAYOUTS = {
    "normal": lambda X, rng: X,
    "float32": lambda X, rng: (X + 100).astype(np.float32),
    "ties": lambda X, rng: X.round(),
    "near ties": lambda X, rng: X.round() + 1e-9 * rng.normal(size=X.shape),
    "duplicates": lambda X, rng: X[rng.integers(len(X) // 12 + 2, size=len(X))],
    "one-hot": lambda X, rng: 1.0 * (X.max(axis=1, keepdims=True) == X),
    "far clusters": lambda X, rng: X * 1e-3 + 1e7 * rng.integers(2, size=(len(X), 1)),
    "near clusters": lambda X, rng: X * 0.1 + 30 * rng.integers(3, size=(len(X), 1)),
    "wild scales": lambda X, rng: X * 10.0 ** rng.integers(-30, 30, X.shape[1]),
    "wild rows": lambda X, rng: X * 10.0 ** rng.integers(-90, 90, (len(X), 1)),
    "shifted": lambda X, rng: X + 1e12,
    "outlier": lambda X, rng: np.vstack([X[1:], X[:1] * 1e30]),
    "sorted": lambda X, rng: np.sort(X, axis=0),
}
SEARCHES = {
    "matrix": lambda points, k, *_: shortlists.MatrixShortlist(points, k),
    "tree": lambda points, k, *_: shortlists.TreeShortlist(points, k),
    "products": lambda points, k, *_: products.ProductShortlist(points, k, 20_000),
}


def lay_out(layout, n_rows, n_columns, seed=0):
    rng = np.random.default_rng(seed)
    return LAYOUTS[layout](rng.normal(size=(n_rows, n_columns)), rng)


def all_distances(points):
    X = points.numbers.astype(float)
    distances = ((X[:, None] - X) ** 2).sum(axis=2)
    distances += points.penalty * sum(c[:, None] != c for c in points.categories)
    np.fill_diagonal(distances, np.inf)
    return distances


def assert_exact(points, k):
    distances = all_distances(points)
    expected = np.argsort(distances, axis=1, kind="stable")[:, :k]
    np.testing.assert_array_equal(nearest_neighbours(points, k), expected)

    classes = np.arange(len(points)) % 3
    last = np.sort(distances, axis=1)[:, [k - 1]]
    sure, tied = distances < last, distances == last
    share = sure + tied * ((k - sure.sum(axis=1)) / tied.sum(axis=1))[:, None]
    rows = np.arange(0, len(points), 2)
    np.testing.assert_allclose(
        class_votes(points, classes, k, rows), (share @ np.eye(3)[classes])[rows]
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("search", SEARCHES)
def test_each_search_equals_brute_force(search, layout, monkeypatch):
    monkeypatch.setattr(module, "choose_shortlist", SEARCHES[search])
    # Small limits, so that small tables span many tiles and overflow their blocks.
    monkeypatch.setattr(products, "MOST_CANDIDATES", 2_000)
    for n_rows, n_columns, k in (520, 2, 1), (290, 9, 5):
        assert_exact(Points(lay_out(layout, n_rows, n_columns), [], 0), k)


@pytest.mark.parametrize("search", SEARCHES)
@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    layout=st.sampled_from(list(LAYOUTS)),
    n_rows=st.integers(3, 160),
    n_columns=st.integers(1, 30),
    k=st.integers(1, 40),
    levels=st.lists(st.sampled_from([1, 2, 5, 300]), max_size=3),
    penalty=st.sampled_from([1e-12, 0.3, 1.0, 1e12]),
    seed=st.integers(0, 1_000),
)
def test_any_table_equals_brute_force(
    search, layout, n_rows, n_columns, k, levels, penalty, seed
):
    levels = [] if search == "tree" else levels  # it is never given categories
    rng = np.random.default_rng(seed)
    categories = [rng.integers(n, size=n_rows) for n in levels]
    numbers = lay_out(layout, n_rows, n_columns, seed)
    with patch.object(module, "choose_shortlist", SEARCHES[search]):
        assert_exact(
            Points(numbers, categories, penalty * bool(levels)), min(k, n_rows - 1)
        )


def test_numbers_too_small_to_square_keep_their_neighbours():
    X = lay_out("normal", 150, 3)
    np.testing.assert_array_equal(
        nearest_neighbours(Points(X * 2.0**-700, [], 0), 4),
        nearest_neighbours(Points(X, [], 0), 4),
    )


@pytest.mark.parametrize("layout", ["ties", "duplicates", "normal", "far clusters"])
@pytest.mark.parametrize("n_columns", [1, 3, 12])
@pytest.mark.parametrize("search", SEARCHES)
def test_tomek_links_equal_the_definition(search, layout, n_columns, monkeypatch):
    monkeypatch.setattr(module, "choose_shortlist", SEARCHES[search])
    X = lay_out(layout, 240, n_columns)
    y = np.random.default_rng(1).choice(3, size=240, p=[0.6, 0.25, 0.15])
    if layout in ("ties", "duplicates"):  # spare a few, or whole classes would go
        X[:6], y[:6] = 99 * (1 + np.arange(6)[:, None] // 2), np.arange(6) // 2
    distances = all_distances(Points(X, [], 0))
    closest = distances == distances.min(axis=1, keepdims=True)
    linked = (closest & closest.T & (y[:, None] != y)).any(axis=1)
    kept = TomekLinks(sampling_strategy="all").fit(X, y).sample_indices_
    assert linked.any()
    np.testing.assert_array_equal(kept, np.flatnonzero(~linked))


def test_the_example_of_stand_ins():
    numbers = np.array([7, 7, 7, 8, 7, *range(100, 200)], dtype=float)[:, None]
    stand_ins = module._find_stand_ins(Points(numbers, [], 0), None, n_kept=2)
    assert stand_ins.tolist() == [0, 1, 1, 3, 1, *range(5, 105)]


def test_many_copies_cost_no_more_than_a_few(monkeypatch):
    measured = []
    measure = Points.squared_distances
    monkeypatch.setattr(
        Points,
        "squared_distances",
        lambda self, a, b: measured.append(len(a)) or measure(self, a, b),
    )
    X = np.random.default_rng(0).integers(3, size=(20_000, 2)).astype(float)
    nearest = nearest_neighbours(Points(X, [], 0), 5)
    assert (X[nearest] == X[:, None]).all()
    assert (nearest != np.arange(len(X))[:, None]).all()
    assert sum(measured) < 20_000


def small_blocks(points, k, *_):
    shortlist = products.ProductShortlist(points, k, shortlists.TILE)
    shortlist.rows_at_once = 100
    return shortlist


@pytest.mark.parametrize("layout", ["ties", "far clusters"])
def test_a_seed_gives_the_same_rows_at_any_thread_count(layout, monkeypatch):
    X, y = lay_out(layout, 1_000, 10), np.arange(1_000) % 9 < 4
    monkeypatch.setattr(module, "choose_shortlist", small_blocks)
    monkeypatch.setattr("smotelab.sampling.synthesis.PART", 1_000)
    for sampler in SMOTE(random_state=0), TomekLinks(), EditedNearestNeighbours():
        results = []
        for n_threads in 1, 3:
            monkeypatch.setattr(blocks, "_allowed_threads", lambda n=n_threads: n)
            results.append(sampler.fit_resample(X, y)[0])
        np.testing.assert_array_equal(*results)


def test_the_thread_limit_is_obeyed_and_restored():
    with threadpool_limits(1):
        assert blocks._allowed_threads() == 1
    with threadpool_limits(2):
        before = blocks._allowed_threads()
        nearest_neighbours(Points(lay_out("normal", 800, 10), [], 0), 5)
        assert blocks._allowed_threads() == before


def test_a_search_that_would_take_hours_is_refused():
    numbers = np.broadcast_to(0.0, (5_000_000, 100))
    with pytest.raises(ValueError, match="5,000,000 rows.*hours"):
        shortlists.choose_shortlist(Points(numbers, [], 0), 5, len(numbers), True)


@pytest.mark.parametrize(("n_columns", "n_trees"), [(3, 1), (20, 0)])
def test_a_short_search_builds_a_tree_only_for_few_columns(n_columns, n_trees):
    points = Points(lay_out("normal", 50_000, n_columns), [], 0)
    tree = shortlists.TreeShortlist
    with patch.object(shortlists, "TreeShortlist", wraps=tree) as build:
        shortlists.choose_shortlist(points, 5, 1_500, True)
    assert build.call_count == n_trees
