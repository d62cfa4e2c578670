import numpy as np
import pytest

from smotelab import sampling

INTERPOLATING = ["SMOTE", "BorderlineSMOTE", "ADASYN"]
CLEANERS = ["TomekLinks", "EditedNearestNeighbours"]
RANDOM = ["RandomOverSampler", "RandomUnderSampler"]


def family(names):
    """A fixture that makes each of these samplers in turn, seeded if it can be."""

    @pytest.fixture(params=names)
    def fixture(request):
        def make(**settings):
            sampler = getattr(sampling, request.param)()
            if hasattr(sampler, "random_state"):
                sampler.set_params(random_state=0)
            return sampler.set_params(**settings)

        return make

    return fixture


any_sampler = family(INTERPOLATING + CLEANERS + RANDOM)
interpolating = family(INTERPOLATING)
by_distance = family(INTERPOLATING + CLEANERS)
cleaner = family(CLEANERS)
at_random = family(RANDOM)
growing = family([*INTERPOLATING, "RandomOverSampler"])
selecting = family(CLEANERS + RANDOM)


@pytest.fixture
def overlap():
    """100 and 30 shuffled rows of three columns, mixed enough for every sampler."""
    rng = np.random.default_rng(0)
    y = rng.permutation([0] * 100 + [1] * 30)
    return rng.normal(size=(130, 3)) + 0.5 * y[:, None], y
