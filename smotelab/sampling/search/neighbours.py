"""Exact nearest neighbours, written once for every sampler.

A fast search (`shortlist.py`) proposes candidates, and `Points.squared_distances`
alone ranks them. So the answer never depends on the search, the BLAS or the threads.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from smotelab.sampling.blocks import blocks, for_each
from smotelab.sampling.memory import require_memory
from smotelab.sampling.search.points import Points
from smotelab.sampling.search.products import ProductShortlist
from smotelab.sampling.search.shortlist import TreeShortlist, choose_shortlist


def nearest_neighbours(points: Points, k: int) -> NDArray:
    """Each row's k nearest other rows, nearest first. On a tie the earlier row wins."""
    require_memory(
        16 * len(points) * k,
        f"A list of {k:,} neighbours for each of {len(points):,} rows",
        "Ask for fewer neighbours.",
    )
    everyone = np.arange(len(points))
    search = NeighbourSearch(points, k, everyone)
    nearest = np.empty((len(points), k), dtype=np.intp)

    def keep_first(block: NDArray, others: NDArray, distances: NDArray) -> None:
        nearest[block] = others[:, :k]

    search.visit(keep_first)
    return nearest if search.copies is None else nearest[search.stand_in(everyone)]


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
        ballots = np.arange(len(voters))[:, None] * n_classes + classes[voters]
        totals = np.bincount(ballots.ravel(), weights.ravel(), len(voters) * n_classes)
        return totals.reshape(-1, n_classes)

    def count(block: NDArray, others: NDArray, distances: NDArray) -> None:
        last = distances[:, k - 1 : k]
        sure = tally(others, distances < last)
        if search.copies is None:
            tied = tally(others, distances == last)
        else:
            # A stand-in votes once for each copy, and a row's own copies vote too.
            tied = tally(others, (distances == last) * search.copies[others])
            tied += tally(block[:, None], search.copies[block] - 1)
        places = k - sure.sum(axis=1, keepdims=True)
        n_tied = tied.sum(axis=1, keepdims=True)
        # Whole numbers until the one division, so that equal votes come out equal.
        shares = (sure * n_tied + tied * places) / n_tied
        votes[search.asked.searchsorted(block)] = shares

    search.visit(count)
    if search.copies is None:
        return votes
    return votes[search.asked.searchsorted(search.stand_in(rows))]


def in_tomek_link(points: Points, classes: NDArray) -> NDArray:
    """For each row, whether it and a row of another class are each other's nearest."""
    # Every link has an end outside the largest class, so start from those rows.
    starts = np.flatnonzero(classes != np.bincount(classes).argmax())
    search = NeighbourSearch(points, 1, starts, classes)
    linked = np.zeros(len(points), dtype=bool)

    def find_links(block: NDArray, others: NDArray, distances: NDArray) -> None:
        is_closest = distances == distances[:, :1]
        classes_differ = classes[others] != classes[block, None]
        row, place = np.nonzero(is_closest & classes_differ)
        a, b = block[row], others[row, place]
        mutual = search.closest_distance(b) == distances[row, place]
        linked[a[mutual]] = linked[b[mutual]] = True

    search.visit(find_links)
    return linked[search.stand_in(np.arange(len(points)))]


class NeighbourSearch:
    """Ranks the rows around each of `rows` (ascending), up to the k-th and its ties.

    Thousands of identical rows would all tie with each other. So only the first
    k + 1 copies of a row take part, and the last of those stands in for the rest.
    """

    def __init__(
        self, points: Points, k: int, rows: NDArray, classes: NDArray | None = None
    ) -> None:
        self._points = points = _rescaled_if_tiny(points)
        self._stand_in = _find_stand_ins(points, classes, k + 1)
        self.asked = rows
        self.copies = self._searched = None
        if self._stand_in is not None:
            self.copies = np.bincount(self._stand_in)
            self._searched = np.flatnonzero(self.copies)
            self.asked = np.flatnonzero(np.bincount(self._stand_in[rows]))
            points = points.take(self._searched)
        self._shortlist = choose_shortlist(
            points, k, len(self.asked), classes is not None
        )

    def stand_in(self, rows: NDArray) -> NDArray:
        return rows if self._stand_in is None else self._stand_in[rows]

    def visit(self, use: Callable[[NDArray, NDArray, NDArray], None]) -> None:
        """Call use(rows, others nearest first, squared distances) on every block."""

        asked = self._among_searched(self.asked)
        if isinstance(self._shortlist, TreeShortlist):
            asked = self._shortlist.side_by_side(asked)

        def rank(part: slice) -> None:
            for ranked in self._ranked(asked[part]):
                use(*ranked)

        parts = blocks(len(self.asked), 1, self._shortlist.rows_at_once)
        for_each(rank, parts, isinstance(self._shortlist, ProductShortlist))

    def closest_distance(self, rows: NDArray) -> NDArray:
        """The squared distance from each of `rows` to its closest other row."""
        distinct, position = np.unique(self.stand_in(rows), return_inverse=True)
        closest = np.empty(len(distinct))
        for part in blocks(len(distinct), 1, self._shortlist.rows_at_once):
            for block, _, distances in self._ranked(
                self._among_searched(distinct[part])
            ):
                closest[distinct.searchsorted(block)] = distances[:, 0]
        return closest[position]

    def _among_searched(self, rows: NDArray) -> NDArray:
        return rows if self._searched is None else self._searched.searchsorted(rows)

    def _ranked(self, rows: NDArray) -> Iterator[tuple[NDArray, NDArray, NDArray]]:
        for block, others in self._shortlist(rows):
            if self._searched is not None:
                block, others = self._searched[block], self._searched[others]
            others.sort(axis=1)  # so that the stable sort below breaks ties by position
            distances = np.full(others.shape, np.inf)
            is_other = others != block[:, None]
            distances[is_other] = self._points.squared_distances(
                block.repeat(is_other.sum(axis=1)), others[is_other]
            )
            order = distances.argsort(axis=1, kind="stable")
            order += np.arange(0, others.size, others.shape[1])[:, None]
            yield block, others.take(order), distances.take(order)


def _rescaled_if_tiny(points: Points) -> Points:
    """Squares of tiny numbers round to 0. A power of two rescales them exactly."""
    numbers = points.numbers
    if points.categories or float(np.abs(numbers[0]).max()) > 1e-100:
        return points
    largest = float(max(numbers.max(), -numbers.min()))
    if not 0 < largest <= 1e-100:
        return points
    return Points(np.ldexp(numbers, -np.frexp(largest)[1]), [], 0)


def _find_stand_ins(
    points: Points, classes: NDArray | None, n_kept: int
) -> NDArray | None:
    """Each row, or its `n_kept`-th copy if that comes first. None if none does."""
    if len(points) <= 100:  # too few for ties to cost anything
        return None
    labels = points.categories + ([] if classes is None else [classes])
    # Equal rows get equal fingerprints, so sorting brings them together.
    n_numbers = points.numbers.shape[1]
    weights = np.sin(np.arange(1.0, 1 + n_numbers + len(labels)))
    fingerprints = np.einsum("ij,j->i", points.numbers, weights[:n_numbers])
    for column, weight in zip(labels, weights[n_numbers:], strict=True):
        fingerprints += weight * column
    in_order = np.sort(fingerprints)
    if not (in_order[n_kept:] == in_order[:-n_kept]).any():
        return None
    order = np.argsort(fingerprints, kind="stable")
    suspects = np.flatnonzero(in_order[1:] == in_order[:-1]) + 1
    a, b = order[suspects], order[suspects - 1]
    same = np.empty(len(suspects), dtype=bool)
    for block in blocks(len(suspects), n_numbers):
        same[block] = (points.numbers[a[block]] == points.numbers[b[block]]).all(axis=1)
    for column in labels:
        same &= column[a] == column[b]
    place = np.arange(len(points))
    first_copy = place.copy()
    first_copy[suspects[same]] = 0
    np.maximum.accumulate(first_copy, out=first_copy)
    stand_in = np.empty_like(order)
    stand_in[order] = order[np.minimum(place, first_copy + n_kept - 1)]
    return stand_in
