"""Score the candidates fold by fold, and choose among them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from smotelab.advice.aims import (
    HEADINGS,
    LOWER_IS_BETTER,
    RANKING,
    Aim,
    Counts,
    score_ranking,
)
from smotelab.advice.builder import NOTHING, THRESHOLD
from smotelab.advice.intervals import Interval, paired_interval
from smotelab.advice.models import AVERAGE, LINEAR

FEWEST_TO_JUDGE = 10  # rare validation rows; with fewer, folds can agree by chance
SMALLEST_GAIN = 0.01  # of the rival's score; less is not worth a more complex model
SAFE_LEAD = (
    2  # standard errors, since the best of several tries looks better than it is
)


def other_folds(by_fold: list[np.ndarray], fold: int) -> np.ndarray:
    return np.concatenate(by_fold[:fold] + by_fold[fold + 1 :])


def score_folds(
    actual: list[np.ndarray],
    scores: list[np.ndarray],
    aim: Aim,
    is_probability: bool,
) -> pd.DataFrame:
    """Measures and counts for each fold, at a threshold chosen on the other folds."""
    rows = []
    for fold, (y, score) in enumerate(zip(actual, scores, strict=True)):
        threshold = aim.threshold(other_folds(actual, fold), other_folds(scores, fold))
        decisions = score_flags(y, score >= threshold, aim)
        rows.append(score_ranking(y, score, is_probability) | decisions)
    return pd.DataFrame(rows)[[*HEADINGS, *Counts._fields]]


def score_flags(y: np.ndarray, is_flagged: np.ndarray, aim: Aim) -> dict[str, float]:
    counts = Counts.of(y, is_flagged)
    return aim.score_decisions(counts) | counts._asdict()


@dataclass(frozen=True)
class Evidence:
    """Rivals that were scored on the same folds: the models, or the remedies."""

    folds: dict[str, pd.DataFrame]  # by rival, with a row for each fold
    test_to_train: float
    n_rare: int
    aim: Aim

    def without_fold(self, fold: int) -> "Evidence":
        return replace(self, folds={k: v.drop(fold) for k, v in self.folds.items()})

    def mean(self, name: str, measure: str) -> float:
        return float(self.folds[name][measure].to_numpy().mean())

    def difference(self, name: str, rival: str, measure: str) -> Interval:
        return paired_interval(
            self.folds[name][measure] - self.folds[rival][measure],
            n_comparisons=max(len(self.folds) - 1, 1),
            test_to_train=self.test_to_train,
        )

    def beats(self, name: str, rival: str, measure: str) -> bool:
        """Whether the gain is clear: beyond luck, and large enough to matter."""
        pair = (rival, name) if measure in LOWER_IS_BETTER else (name, rival)
        gain = self.difference(*pair, measure)
        matters = gain.mean >= SMALLEST_GAIN * self.mean(rival, measure)
        return self.n_rare >= FEWEST_TO_JUDGE and gain.low > 0 and matters

    def lead(self, name: str, rival: str, measure: str, doubt: float = 0) -> float:
        """The mean gain less `doubt` standard errors. Above zero is better."""
        gains = (
            self.folds[name][measure].to_numpy() - self.folds[rival][measure].to_numpy()
        )
        if measure in LOWER_IS_BETTER:
            gains = -gains
        spread = gains.std(ddof=1) if len(gains) > 1 else abs(gains[0])
        error = spread * np.sqrt(1 / len(gains) + self.test_to_train)
        return round(float(gains.mean() - doubt * error), 9)

    def best_model(self) -> str:
        """The linear model if it loses nothing, or else usually the average."""
        if len(self.folds) == 1:
            return next(iter(self.folds))
        best = self._best_against(AVERAGE)
        ranks_as_well = self.lead(LINEAR, best, RANKING) >= -0.001
        if ranks_as_well and self.loses_nothing(LINEAR, best, self.aim.measure):
            return LINEAR
        return best

    def best_remedy(self) -> str:
        return self._best_against(THRESHOLD)

    def _best_against(self, usual: str) -> str:
        """The usual choice, unless a rival leads on a measure and loses on none."""
        measures, leads = (RANKING, self.aim.measure), {usual: SMALLEST_GAIN}
        if self.n_rare < FEWEST_TO_JUDGE:
            return usual
        for name in self.folds:
            if name in (NOTHING, usual):
                continue
            if all(self.loses_nothing(name, usual, m) for m in measures):
                leads[name] = max(
                    self.lead(name, usual, m, SAFE_LEAD)
                    / max(self.mean(usual, m), 1e-9)
                    for m in measures
                )
        return max(leads, key=leads.__getitem__)

    def loses_nothing(self, name: str, rival: str, measure: str) -> bool:
        """Whether it is ahead, or behind by less than one standard error."""
        return self.lead(rival, name, measure, doubt=1) <= 0


def score_the_choosing(models: Evidence, remedies: Evidence) -> pd.DataFrame:
    """Each fold's scores under the choice that the other folds would have made.

    The winner's own scores are too high, since it won partly by luck. These are not.
    """
    rows, model = [], models.best_model()
    for fold in models.folds[model].index:
        chosen = models.without_fold(fold).best_model()
        scores = models.folds[chosen]
        if chosen == model:  # the remedies were tried with this model only
            scores = remedies.folds[remedies.without_fold(fold).best_remedy()]
        rows.append(scores.loc[fold])
    return pd.DataFrame(rows)
