"""Score the candidates fold by fold, and choose among them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from smotelab.advice.aims import (
    HEADINGS,
    LOWER_IS_BETTER,
    RANKING,
    Counts,
    DecisionAim,
    score_ranking,
)
from smotelab.advice.intervals import Interval, paired_interval
from smotelab.advice.models import AVERAGE, LINEAR
from smotelab.advice.remedies import NOTHING, THRESHOLD

FEWEST_TO_JUDGE = 10  # rare validation rows; with fewer, folds can agree by chance
SMALLEST_GAIN = 0.01  # of the baseline's score; less is not worth more complexity
# In standard errors. The best of several candidates is partly the luckiest.
SAFE_GAIN = 2


def other_folds(by_fold: list[np.ndarray], fold: int) -> np.ndarray:
    return np.concatenate(by_fold[:fold] + by_fold[fold + 1 :])


def score_folds(
    actual: list[np.ndarray],
    scores: list[np.ndarray],
    aim: DecisionAim,
    is_probability: bool,
) -> pd.DataFrame:
    """Measures and counts for each fold, at a threshold chosen on the other folds."""
    rows = []
    for fold, (y, score) in enumerate(zip(actual, scores, strict=True)):
        threshold = aim.threshold(other_folds(actual, fold), other_folds(scores, fold))
        decisions = score_flags(y, score >= threshold, aim)
        rows.append(score_ranking(y, score, is_probability) | decisions)
    return pd.DataFrame(rows)[[*HEADINGS, *Counts._fields]]


def score_flags(
    y: np.ndarray, is_flagged: np.ndarray, aim: DecisionAim
) -> dict[str, float]:
    counts = Counts.of(y, is_flagged)
    return aim.score_decisions(counts) | counts._asdict()


@dataclass(frozen=True)
class Evidence:
    """The measures of all models, or of all remedies, on the same folds."""

    folds: dict[str, pd.DataFrame]  # by model or remedy, with a row for each fold
    test_to_train: float  # validation rows per training row
    n_rare: int  # distinct minority rows that were validated on
    aim: DecisionAim

    def without_fold(self, fold: int) -> "Evidence":
        return replace(self, folds={k: v.drop(fold) for k, v in self.folds.items()})

    def mean(self, name: str, measure: str) -> float:
        return float(self.folds[name][measure].to_numpy().mean())

    def difference(self, name: str, baseline: str, measure: str) -> Interval:
        return paired_interval(
            self.folds[name][measure] - self.folds[baseline][measure],
            n_comparisons=max(len(self.folds) - 1, 1),
            test_to_train=self.test_to_train,
        )

    def beats(self, name: str, baseline: str, measure: str) -> bool:
        """Whether the gain is statistically significant, and large enough to matter."""
        pair = (baseline, name) if measure in LOWER_IS_BETTER else (name, baseline)
        interval = self.difference(*pair, measure)
        matters = interval.mean >= SMALLEST_GAIN * self.mean(baseline, measure)
        return self.n_rare >= FEWEST_TO_JUDGE and interval.low > 0 and matters

    def gain(
        self, name: str, baseline: str, measure: str, n_errors: float = 0
    ) -> float:
        """The mean gain minus `n_errors` standard errors. Above zero is better."""
        gains = (
            self.folds[name][measure].to_numpy()
            - self.folds[baseline][measure].to_numpy()
        )
        if measure in LOWER_IS_BETTER:
            gains = -gains
        spread = gains.std(ddof=1) if len(gains) > 1 else abs(gains[0])
        error = spread * np.sqrt(1 / len(gains) + self.test_to_train)
        return round(float(gains.mean() - n_errors * error), 9)

    def best_model(self) -> str:
        """The linear model if it is no worse than the best, or else the best."""
        if len(self.folds) == 1:
            return next(iter(self.folds))
        best = self._best_against(AVERAGE)
        ranks_as_well = self.gain(LINEAR, best, RANKING) >= -0.001
        if ranks_as_well and self.is_no_worse(LINEAR, best, self.aim.measure):
            return LINEAR
        return best

    def best_remedy(self) -> str:
        return self._best_against(THRESHOLD)

    def _best_against(self, default: str) -> str:
        """`default`, unless another is clearly better on a measure and worse on none.

        The measures are average precision and that of the aim.
        """
        measures, relative_gains = (RANKING, self.aim.measure), {default: SMALLEST_GAIN}
        if self.n_rare < FEWEST_TO_JUDGE:
            return default
        for name in self.folds:
            if name in (NOTHING, default):
                continue
            if all(self.is_no_worse(name, default, m) for m in measures):
                relative_gains[name] = max(
                    self.gain(name, default, m, SAFE_GAIN)
                    / max(self.mean(default, m), 1e-9)
                    for m in measures
                )
        return max(relative_gains, key=relative_gains.__getitem__)

    def is_no_worse(self, name: str, baseline: str, measure: str) -> bool:
        """Whether it is better, or worse by less than one standard error."""
        return self.gain(baseline, name, measure, n_errors=1) <= 0


def score_selection(models: Evidence, remedies: Evidence) -> pd.DataFrame:
    """Each fold's scores under the choice that the other folds would have made.

    The best candidate's own scores are optimistic, because they were used to select
    it. Here no fold helps to select the candidate that is scored on it.
    """
    rows, model = [], models.best_model()
    for fold in models.folds[model].index:
        chosen = models.without_fold(fold).best_model()
        scores = models.folds[chosen]
        if chosen == model:  # the remedies were tried with this model only
            scores = remedies.folds[remedies.without_fold(fold).best_remedy()]
        rows.append(scores.loc[fold])
    return pd.DataFrame(rows)
