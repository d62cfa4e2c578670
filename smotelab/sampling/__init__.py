"""Seven fast samplers with imbalanced-learn's names.

To learn how they work, read `smotelab/reference.py` instead. To change one, start at
`smote.py`. The neighbour search is in `search/`.
"""

from typing import NoReturn

from smotelab.sampling.at_random import RandomOverSampler, RandomUnderSampler
from smotelab.sampling.border import ADASYN, BorderlineSMOTE
from smotelab.sampling.cleaning import EditedNearestNeighbours, TomekLinks
from smotelab.sampling.smote import SMOTE

__all__ = [
    "ADASYN",
    "SMOTE",
    "BorderlineSMOTE",
    "EditedNearestNeighbours",
    "RandomOverSampler",
    "RandomUnderSampler",
    "TomekLinks",
]

_PIPELINE = "from imblearn.pipeline import make_pipeline\n"
# Classes of imbalanced-learn that these samplers cover under another name.
_WRITE_INSTEAD = {
    "SMOTENC": (
        "SMOTE finds text and category columns by itself. Name only the columns whose "
        "numbers are codes:\n\n"
        "from smotelab import SMOTE\n"
        "sampler = SMOTE(categorical_features=[0])  # positions or names"
    ),
    "SMOTETomek": (
        f"Use two samplers. To add a model, make it the last step:\n\n{_PIPELINE}"
        "from smotelab import SMOTE, TomekLinks\n"
        'sampler = make_pipeline(SMOTE(), TomekLinks(sampling_strategy="all"))'
    ),
    "SMOTEENN": (
        f"Use two samplers. To add a model, make it the last step:\n\n{_PIPELINE}"
        "from smotelab import SMOTE, EditedNearestNeighbours\n"
        'enn = EditedNearestNeighbours(sampling_strategy="all", kind_sel="all")\n'
        "sampler = make_pipeline(SMOTE(), enn)"
    ),
}


def __getattr__(name: str) -> NoReturn:
    if name in _WRITE_INSTEAD:
        # Not AttributeError: `from smotelab import SMOTENC` would drop its message.
        raise ImportError(f"smotelab has no {name}. {_WRITE_INSTEAD[name]}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
