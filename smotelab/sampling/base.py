"""What every sampler shares: the scikit-learn interface and its settings' checks."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils import Tags, TargetTags, check_random_state

from smotelab.sampling.table import Table
from smotelab.sampling.tags import ImblearnInputTags, ImblearnTags, SamplerTags

Seed = int | np.random.Generator | np.random.RandomState | None


class Sampler(OneToOneFeatureMixin, BaseEstimator):
    """An estimator that changes the rows of a training set, and keeps its columns."""

    # imbalanced-learn reads these two, in is_sampler and BalancedBaggingClassifier.
    _estimator_type = "sampler"
    _sampling_type: ClassVar[str]

    _needs_distances = True  # if not, any values and sparse matrices are accepted
    _makes_synthetic_rows = False  # if not, it has sample_indices_

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return a resampled X and y, and leave the given ones untouched."""
        table = Table(X, y)
        resampled = self._resample(table)
        self.n_features_in_ = table.X.shape[1]
        names = np.array(getattr(table.X, "columns", [None]), dtype=object)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = names
        else:
            self.__dict__.pop("feature_names_in_", None)
        return resampled

    def fit(self, X: Any, y: Any) -> Self:
        """Resample and keep only the record of it, such as `origin_`."""
        self.fit_resample(X, y)
        return self

    def _resample(self, table: Table) -> tuple[Any, Any]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        takes_anything = not self._needs_distances
        return ImblearnTags(
            estimator_type="sampler",
            target_tags=TargetTags(required=True),
            input_tags=ImblearnInputTags(
                sparse=takes_anything, string=takes_anything, allow_nan=takes_anything
            ),
            sampler_tags=SamplerTags(sample_indices=not self._makes_synthetic_rows),
        )


def generator(seed: Seed) -> np.random.Generator:
    """The source of a sampler's random draws."""
    if seed is None or isinstance(seed, np.random.RandomState):
        # As in scikit-learn, None follows np.random.seed.
        entropy = check_random_state(seed).randint(2**32, size=4, dtype=np.uint32)
        return np.random.default_rng(entropy)
    if isinstance(seed, np.random.Generator) or (is_whole(seed) and seed >= 0):
        return np.random.default_rng(seed)
    raise ValueError(
        "random_state must be a whole number from 0 up, a NumPy Generator or None, "
        f"but it is {seed!r}."
    )


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_neighbours(setting: str, k: Any, n_rows: int, owner: str) -> int:
    """Return k, if each of the `n_rows` rows of `owner` has that many neighbours."""
    if not is_whole(k) or k < 1:
        raise ValueError(
            f"{setting} must be a whole number, 1 or more, but it is {k!r}."
        )
    if n_rows == 1:
        raise ValueError(
            f"{owner} has 1 row, so it has no neighbour to interpolate towards, "
            f"whatever {setting} is. Collect more rows: copies of this one add nothing."
        )
    if k >= n_rows:
        most = n_rows - 1
        neighbours = "1 neighbour" if most == 1 else f"{most} neighbours"
        usable = "1" if most == 1 else f"{most} or fewer"
        raise ValueError(
            f"{owner} has {n_rows} rows, so each has only {neighbours}, "
            f"but {setting} is {k}. Use {usable}, or collect more rows."
        )
    return int(k)
