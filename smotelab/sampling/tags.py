"""scikit-learn's estimator tags, with the fields that imbalanced-learn adds to them.

Its own classes for these are private, and importing it would slow every start.
"""

from dataclasses import dataclass

from sklearn.utils import InputTags, Tags


@dataclass
class SamplerTags:
    sample_indices: bool


@dataclass
class ImblearnInputTags(InputTags):
    dataframe: bool = True


@dataclass
class ImblearnTags(Tags):
    sampler_tags: SamplerTags | None = None
