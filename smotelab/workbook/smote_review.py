"""The judge of `write-smote`, which reads random output by its geometry.

In tables of scattered rows, a point on the line through two rows gives away both
rows and its λ. So any implementation can be judged, however it uses the generator.
Each statistical test refuses a right answer less than once in a million tries.
"""

from collections.abc import Sequence

import numpy as np

from smotelab.checking import Call, numbers

COPIES = "returned copies"
LAMBDA_ADDED = "added λ instead of multiplying"
LAMBDA_PER_COLUMN = "drew a λ for each column"
STEPPED_AWAY = "stepped away from the neighbour"
OWN_NEIGHBOUR = "let a row be its own neighbour"
NOT_NEAREST = "used partners outside the k nearest"
FIXED_LAMBDA = "used one λ for every row"
WRONG_COUNT = "returned the wrong number of rows"
TOO_FEW_NEIGHBOURS = "left some of the k neighbours unused"

_CLOSE = 1e-4  # loose enough for float32
_SMALL = 5
# Rows, columns, k and n_new. No n_new is a multiple of the rows, and each is large
# enough that every pair of neighbours should turn up about twenty times or more.
_SIZES = [(9, 2, 1, 200), (7, 4, 3, 451), (8, 3, 5, 803)]


def _pair_weights(minority: np.ndarray, k: int, power: float = 2) -> np.ndarray:
    """At [i, j], 1 if row j is among the k nearest of row i."""
    distances = np.linalg.norm(minority[:, None] - minority, ord=power, axis=2)
    return (distances.argsort().argsort() <= k) - np.eye(len(minority))


def _telling_table(
    rng: np.random.Generator, rows: int, columns: int, k: int
) -> np.ndarray:
    """Rows on which a near miss of SMOTE cannot pass for the real thing."""
    while True:
        table = rng.normal(size=(rows, columns)) * rng.uniform(3, 6, size=columns)
        table += rng.normal(scale=5, size=columns)
        right = _pair_weights(table, k)
        if k == 1:
            # A pair that only one row can make shows that the row was a parent.
            telling = all((right > right.T)[end].any() for end in (0, -1))
        elif k == 3:
            rivals = [
                _pair_weights(table, k, power=1),
                _pair_weights(table, k, power=np.inf),
                _pair_weights(table / table.std(axis=0), k),
            ]
            telling = all((rival > right + right.T).any() for rival in rivals)
        else:
            telling = True
        if telling:
            return table


def smote_cases(rng: np.random.Generator) -> list[tuple]:
    cases = [
        (_telling_table(rng, rows, columns, k), n_new, k)
        for rows, columns, k, n_new in _SIZES
    ]
    # The same small request twice shows whether the result depends on `rng`.
    cases += [(cases[-1][0], _SMALL, 2)] * 2
    return [
        (*case, child) for case, child in zip(cases, rng.spawn(len(cases)), strict=True)
    ]


class _Geometry:
    """Where one call's new rows lie, against the line from each row to each other."""

    def __init__(self, minority: np.ndarray, new: np.ndarray, k: int) -> None:
        self.minority, self.new = minority, new
        self.weights = _pair_weights(minority, k)
        self.first, self.second = np.triu_indices(len(minority), 1)
        self.forward = self.weights[self.first, self.second]
        self.backward = self.weights[self.second, self.first]
        self.allowed = self.forward + self.backward > 0

        direction = minority[self.second] - minority[self.first]
        offset = new[:, None] - minority[self.first]
        self.along = (offset * direction).sum(axis=2) / (direction**2).sum(axis=1)
        miss = np.linalg.norm(offset - self.along[..., None] * direction, axis=2)
        self.on_line = miss < _CLOSE
        self.on_segment = self.on_line & (abs(self.along - 0.5) < 0.5 + _CLOSE)
        self.pair = np.where(self.on_segment & self.allowed, miss, np.inf).argmin(
            axis=1
        )

        self.from_rows = new[:, None] - minority
        self.copy_share = (abs(self.from_rows).max(axis=2) < _CLOSE).any(axis=1).mean()

    def misplaced(self) -> str | None:
        """What is wrong if some row is not between a row and one of its neighbours."""
        if self.copy_share == 1:
            return COPIES
        if self.copy_share > 0.03 and len(self.new) > _SMALL:
            return OWN_NEIGHBOUR
        if (self.on_segment & self.allowed).any(axis=1).all():
            return None
        if self.on_segment.any(axis=1).all():
            return NOT_NEAREST
        if self.on_line.any(axis=1).all():
            if self.on_segment.any(axis=1).mean() < 0.1:
                return STEPPED_AWAY
            return "Some points lie beyond the ends of their line. Keep λ from 0 to 1."
        if self._shifted_equally():
            return LAMBDA_ADDED
        if self._inside_boxes() and self.on_line.any(axis=1).mean() < 0.1:
            return LAMBDA_PER_COLUMN
        return (
            "Some of your points are not on a line between two of the given rows. Each "
            "should be one real row plus λ times the way to one real neighbour, with "
            "nothing rounded or rescaled."
        )

    def _shifted_equally(self) -> bool:
        """Whether each point is a row or a difference, shifted alike in each column."""
        differences = self.minority[:, None] - self.minority
        bases = np.vstack([self.minority, *differences])
        shifts = self.new[:50, None] - bases
        return bool((np.ptp(shifts, axis=2) < _CLOSE).any(axis=1).all())

    def _inside_boxes(self) -> bool:
        sides = self.from_rows[:, self.first] * self.from_rows[:, self.second]
        return bool((sides <= _CLOSE).all(axis=2).any(axis=1).all())

    def lambdas(self) -> np.ndarray:
        """Each row's λ, or 1 − λ where the two rows are each other's neighbours."""
        along = self.along[np.arange(len(self.new)), self.pair]
        return np.where(self.forward[self.pair] > 0, along, 1 - along)

    def uneven_pairs(self) -> str | None:
        counts = np.bincount(self.pair, minlength=len(self.first))[self.allowed]
        share = (self.forward + self.backward)[self.allowed] / self.weights.sum()
        expected, free = share * len(self.new), len(counts) - 1
        if (counts == 0).any():
            return TOO_FEW_NEIGHBOURS
        # Wilson and Hilferty's approximation of a chi-squared tail, at 5.7 deviations.
        limit = free * (1 - 2 / (9 * free) + 5.7 * (2 / (9 * free)) ** 0.5) ** 3
        if ((counts - expected) ** 2 / expected).sum() > limit:
            return (
                "Some pairs of rows are used far more often than others. Every row "
                "should be a parent about equally often, and each of its k neighbours "
                "should have the same chance."
            )
        return None


def _is_uniform(values: np.ndarray) -> bool:
    """Kolmogorov's test, with the Dvoretzky-Kiefer-Wolfowitz bound."""
    gap = abs(np.sort(values) - (np.arange(len(values)) + 0.5) / len(values)).max()
    return bool(gap < np.sqrt(np.log(2 / 1e-7) / (2 * len(values))))


def _faulty_lambdas(large: Sequence[_Geometry]) -> str | None:
    each = [geometry.lambdas() for geometry in large]
    folded = [2 * abs(lam - 0.5) for lam in each]  # the same from either end
    if all(np.ptp(values) < _CLOSE for values in folded):
        return FIXED_LAMBDA
    if any(len(np.unique(values.round(5))) < 0.8 * len(values) for values in folded):
        return (
            "The same few values of λ come back again and again. Draw a fresh one, "
            "unrounded, for each new row."
        )
    one_way = [
        lam[(geometry.forward != geometry.backward)[geometry.pair]]
        for geometry, lam in zip(large, each, strict=True)
    ]
    samples = map(np.concatenate, (each, folded, one_way))
    reaches_ends = np.concatenate(folded).max() > 0.985
    if not (reaches_ends and all(map(_is_uniform, samples))):
        return (
            "Your points favour one part of each line. λ should be uniform from 0 to "
            "1, as `rng.random()` gives it."
        )
    return None


def review_smote(calls: Sequence[Call]) -> str | None:
    geometries = []
    for call in calls:
        minority, n_new, k, _ = call.arguments
        new = numbers(call.result)
        if new.shape[1:] == minority.shape[1:] and len(new) != n_new:
            return WRONG_COUNT
        new = numbers(call.result, (n_new, minority.shape[1]))
        if not np.isfinite(new).all():
            return "Some of your new rows hold NaN or infinity."
        geometries.append(_Geometry(minority, new, k))

    *large, once, again = geometries
    # The largest k goes first: at k = 1, a row that is its own neighbour only copies.
    for geometry in [*reversed(large), once, again]:
        if finding := geometry.misplaced():
            return finding
    if finding := _faulty_lambdas(large):
        return finding
    for geometry in large:
        if finding := geometry.uneven_pairs():
            return finding
    first, second = (np.sort(abs(small.lambdas() - 0.5)) for small in (once, again))
    if np.allclose(first, second):
        return (
            "Two different generators gave the same values of λ. Draw them from `rng`."
        )
    return None
