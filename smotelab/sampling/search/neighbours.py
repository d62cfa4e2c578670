"""Exact nearest neighbours, written once for every sampler.

A fast search (see `shortlist.py`) proposes candidates. Wherever its rounding could
change their order, `Points.squared_distances` ranks them. So the answer never depends
on which search ran, on the processor or on the number of threads.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks, for_each
from smotelab.sampling.memory import require_memory
from smotelab.sampling.search.points import Points
from smotelab.sampling.search.shortlist import choose_shortlist
from smotelab.sampling.search.tree import TreeShortlist


def nearest_neighbours(points: Points, k: int) -> NDArray:
    """Each row's k nearest other rows, nearest first. On a tie the earlier row wins."""
    require_memory(
        16 * len(points) * k,
        f"A list of {k:,} neighbours for each of {len(points):,} rows",
        "Ask for fewer neighbours.",
    )
    search = NeighbourSearch(points, k, np.arange(len(points)))
    nearest = np.empty((len(points), k), dtype=np.intp)

    def keep_first(block: NDArray, others: NDArray, distances: NDArray) -> None:
        nearest[block] = others[:, :k]

    search.visit(search.asked, keep_first)
    return nearest.take(search.stand_in, axis=0)


def class_votes(points: Points, classes: NDArray, k: int, rows: NDArray) -> NDArray:
    """For each of `rows`, how many of its k nearest other rows are in each class.

    Rows that tie for the last places share those places equally.
    """
    n_classes = int(classes.max()) + 1
    require_memory(
        16 * len(rows) * n_classes,
        f"Counting votes for {n_classes:,} classes in {len(rows):,} rows",
        "Merge the rare classes, and check that y is the column of labels.",
    )
    search = NeighbourSearch(points, k, rows, classes)
    votes = np.empty((len(search.asked), n_classes))

    def tally(voters: NDArray, weights: NDArray) -> NDArray:
        """For each line of `voters`, the total of their weights in each class."""
        ballots = np.arange(len(voters))[:, None] * n_classes + classes[voters]
        totals = np.bincount(ballots.ravel(), weights.ravel(), len(voters) * n_classes)
        return totals.reshape(-1, n_classes)

    def count(block: NDArray, others: NDArray, distances: NDArray) -> None:
        last = distances[:, k - 1 : k]
        nearer = tally(others, distances < last)
        # A stand-in votes once for each copy, and a row's own copies vote too.
        tied = tally(others, (distances == last) * search.copies[others])
        tied += tally(block[:, None], search.copies[block] - 1)
        places = k - nearer.sum(axis=1, keepdims=True)
        n_tied = tied.sum(axis=1, keepdims=True)
        # Dividing last keeps rounding errors out, so equal votes stay equal.
        shares = (nearer * n_tied + tied * places) / n_tied
        votes[search.asked.searchsorted(block)] = shares

    search.visit(search.asked, count)
    return votes[search.asked.searchsorted(search.stand_in[rows])]


def in_tomek_link(points: Points, classes: NDArray) -> NDArray:
    """For each row, whether it and a row of another class are each other's nearest."""
    # Every link has an end outside the largest class, so start from those rows.
    starts = np.flatnonzero(classes != np.bincount(classes).argmax())
    search = NeighbourSearch(points, 1, starts, classes)
    closest = np.full(len(points), np.nan)  # each row's distance to its nearest row
    may_link, linked = np.zeros((2, len(points)), dtype=bool)

    def find_links(block: NDArray, others: NDArray, distances: NDArray) -> None:
        closest[block] = search.points.squared_distances(block, others[:, 0])
        classes_differ = classes[others] != classes[block, None]
        row, place = np.nonzero((distances == distances[:, :1]) & classes_differ)
        a, b = block[row], others[row, place]
        may_link[b] = True
        mutual = closest[a] == closest[b]
        linked[a[mutual]] = linked[b[mutual]] = True

    search.visit(search.asked, find_links)
    search.visit(np.flatnonzero(may_link), find_links)  # now from the other ends
    return linked[search.stand_in]


class NeighbourSearch:
    """Ranks the rows around each of `rows` (ascending), up to the k-th and its ties.

    Thousands of identical rows would all tie with each other. So only the first
    k + 1 copies of a row take part, and the last of those stands in for the rest.
    """

    def __init__(
        self, points: Points, k: int, rows: NDArray, classes: NDArray | None = None
    ) -> None:
        self.points = points = _rescaled_if_tiny(points)
        # For each row, the row that is searched in its place: usually itself.
        self.stand_in = _find_stand_ins(points, classes, k + 1)
        self.copies = np.bincount(self.stand_in)  # how many rows each stands in for
        self.asked = np.flatnonzero(np.bincount(self.stand_in[rows]))
        self._searched = np.flatnonzero(self.copies)
        if len(self._searched) < len(points):
            points = points.take(self._searched)
        self._shortlist = choose_shortlist(
            points, k, len(self.asked), classes is not None
        )

    def visit(
        self, rows: NDArray, use: Callable[[NDArray, NDArray, NDArray], None]
    ) -> None:
        """Call use(block, others nearest first, distances) on each block of `rows`.

        Use the distances only to compare places within one row: their order and their
        ties are exact, but their values may not be.
        """
        searched, shortlist = self._searched, self._shortlist
        rows = searched.searchsorted(rows)
        if isinstance(shortlist, TreeShortlist):
            rows = shortlist.in_tree_order(rows)

        def rank(part: slice) -> None:
            for block, others, distances in shortlist(rows[part]):
                block, others = searched[block], searched[others]
                if distances is None:
                    others, distances = self._ranked_exactly(block, others)
                use(block, others, distances)

        for_each(rank, blocks(len(rows), 1, shortlist.rows_at_once), uses_blas=True)

    def _ranked_exactly(
        self, rows: NDArray, others: NDArray
    ) -> tuple[NDArray, NDArray]:
        others.sort(axis=1)  # so that the stable sort below breaks ties by position
        distances = np.full(others.shape, np.inf)
        is_other = others != rows[:, None]
        distances[is_other] = self.points.squared_distances(
            rows.repeat(is_other.sum(axis=1)), others[is_other]
        )
        order = distances.argsort(axis=1, kind="stable")
        order += np.arange(0, others.size, others.shape[1])[:, None]
        return others.take(order), distances.take(order)


def _rescaled_if_tiny(points: Points) -> Points:
    """Squares of tiny numbers round to 0. A power of two rescales them exactly."""
    numbers = points.numbers
    if points.categories or float(np.abs(numbers[0]).max()) > 1e-100:
        return points
    largest = float(max(numbers.max(), -numbers.min()))
    if not 0 < largest <= 1e-100:
        return points
    return Points(np.ldexp(numbers, -np.frexp(largest)[1]), [], 0)


def _find_stand_ins(points: Points, classes: NDArray | None, n_kept: int) -> NDArray:
    """For each row, the row that is searched in its place.

    With `n_kept` = 2, the rows A, A, A, B, A give [0, 1, 1, 3, 1].
    """
    place = np.arange(len(points))
    if len(points) <= 100:  # too few for ties to cost anything
        return place
    labels = points.categories + ([] if classes is None else [classes])
    # Equal rows get equal fingerprints, so sorting brings them together.
    n_numbers = points.numbers.shape[1]
    weights = np.sin(np.arange(1.0, 1 + n_numbers + len(labels)))
    fingerprints = np.einsum("ij,j->i", points.numbers, weights[:n_numbers])
    for column, weight in zip(labels, weights[n_numbers:], strict=True):
        fingerprints += weight * column
    in_order = np.sort(fingerprints)
    if not (in_order[n_kept:] == in_order[:-n_kept]).any():
        return place
    order = np.argsort(fingerprints, kind="stable")
    is_copy = np.ones(len(order) - 1, dtype=bool)  # of the row before it in `order`
    for table in points.numbers, *(column[:, None] for column in labels):
        rows = table.take(order, axis=0)
        is_copy &= (rows[1:] == rows[:-1]).all(axis=1)
    first_copy = np.maximum.accumulate(place * np.append(False, ~is_copy))
    stand_in = np.empty_like(order)
    stand_in[order] = order[np.minimum(place, first_copy + n_kept - 1)]
    return stand_in
