"""Say what to use, how sure that is, and how much each choice mattered."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from smotelab.advice.aims import HEADINGS, LOWER_IS_BETTER, RANKING, Counts, DecisionAim
from smotelab.advice.evidence import FEWEST_TO_JUDGE, Evidence, score_selection
from smotelab.advice.intervals import paired_interval
from smotelab.advice.models import AVERAGE, LINEAR, Shares
from smotelab.advice.remedies import NOTHING, THRESHOLD
from smotelab.advice.wording import figure, in_words, listed

THE_MODEL = "the model"


@dataclass(frozen=True, repr=False, eq=False)
class Recommendation:
    """The base of `Comparison`: all that is computed from the folds' measures."""

    by_model: Evidence
    by_remedy: Evidence
    shares: Shares  # empty if no average was tried

    @property
    def aim(self) -> DecisionAim:
        return self.by_remedy.aim

    @cached_property
    def model_name(self) -> str:
        return self.by_model.best_model()

    @cached_property
    def recommended(self) -> str:
        # If the model is no better than chance, any gain from a remedy is noise.
        return self.by_remedy.best_remedy() if self._beats_chance else THRESHOLD

    @property
    def expected(self) -> pd.Series:
        """The measures to expect on new rows, corrected for selection bias."""
        means = self._expected_by_fold[list(HEADINGS)].mean()
        return means.rename("expected (cost is per 1,000 rows)")

    @cached_property
    def policies(self) -> pd.DataFrame:
        """Counts and measures of the decisions, with the model and without one."""
        total = Counts(*self._expected_by_fold[list(Counts._fields)].sum())
        sizes = [total.passed + total.false_alarms, total.missed + total.found]
        counts = self.aim.without_model(np.array(sizes)) | {THE_MODEL: total}
        rows = {k: c._asdict() | self.aim.score_decisions(c) for k, c in counts.items()}
        return pd.DataFrame(rows).T

    @property
    def is_useful(self) -> bool:
        """Whether the evidence supports using the model at all."""
        return self._why_not_useful() is None

    @property
    def headline(self) -> str:
        remedy = f"with {self.recommended}"
        if self.recommended == THRESHOLD:
            remedy = "and do not resample"
        advice = f"Use {in_words(self.model_name)} at a tuned threshold, {remedy}."
        return self._why_not_useful() or advice

    @property
    def better_ranking(self) -> list[str]:
        """The remedies that clearly raise average precision."""
        return self.clear_gains(NOTHING, RANKING)

    @property
    def better_decisions(self) -> list[str]:
        """The remedies that clearly beat doing nothing, on the measure of the aim."""
        return self.clear_gains(NOTHING, self.aim.measure)

    def clear_gains(self, baseline: str, *measures: str) -> list[str]:
        """The remedies that clearly beat the baseline on any of these measures."""
        return [
            remedy
            for remedy in self.by_remedy.folds
            if self._beats_chance
            and any(self.by_remedy.beats(remedy, baseline, m) for m in measures)
        ]

    @property
    def choices(self) -> list[str]:
        """How much the model, the threshold and the remedy each mattered."""
        parts = {
            "model": self._about_the_model(),
            "threshold": self._about_the_threshold(),
            "remedy": self._about_the_remedy(),
        }
        texts = {choice: " ".join(sentences) for choice, sentences in parts.items()}
        return [f"The {choice}: {words}" for choice, words in texts.items() if words]

    @property
    def cautions(self) -> list[str]:
        cautions = []
        if self.expected[RANKING] > 0.99:
            cautions.append(
                "The ranking is nearly perfect: check that every feature is known "
                "before the outcome, and that related rows are named as groups."
            )
        if self.recommended != THRESHOLD:
            cautions.append(
                f"After {self.recommended}, the scores are too high to be read as "
                "probabilities. Recalibrate them if you need that."
            )
        return cautions

    @cached_property
    def _expected_by_fold(self) -> pd.DataFrame:
        return score_selection(self.by_model, self.by_remedy)

    @cached_property
    def _beats_chance(self) -> bool:
        above_chance = self._expected_by_fold["roc_auc"] - 0.5
        test_to_train = self.by_remedy.test_to_train
        return paired_interval(above_chance, test_to_train=test_to_train).low > 0

    def _why_not_useful(self) -> str | None:
        """Why no model can be recommended, or None if one can."""
        aim = self.aim
        if self.by_remedy.n_rare < FEWEST_TO_JUDGE:
            return "Too few rare rows to tell."
        if not self._beats_chance:
            return "The model is not clearly better than chance."
        if aim.name == "min_precision":
            found, precision = self.policies.loc[THE_MODEL, ["found", "precision"]]
            standard_error = np.sqrt(aim.limit * (1 - aim.limit) / max(found, 1))
            if not found or precision < aim.limit - standard_error:
                return f"The model does not reach a precision of {100 * aim.limit:g}%."
        # The model is the last row, so a policy with no model wins a tie.
        scores = self.policies[aim.measure].round(9)
        best = scores.idxmin() if aim.measure in LOWER_IS_BETTER else scores.idxmax()
        if best != THE_MODEL:
            return f"The model does not beat the policy '{best}'."
        return None

    def _what_to_expect(self) -> Iterator[str]:
        means, row = self.expected, self.policies.loc[THE_MODEL]
        if self.by_remedy.n_rare < FEWEST_TO_JUDGE:
            yield (
                f"With {self.by_remedy.n_rare} distinct rare rows to validate on, any "
                "figure below could be luck. Collect more before you rely on a model."
            )
        elif not self._beats_chance:
            yield (
                f"Its ROC AUC is {means['roc_auc']:.3f}, where chance gives 0.5. More "
                "rare rows, better features or another kind of model might help."
            )
        yield (
            f"The aim is {self.aim}. On new rows, expect {row['recall']:.0%} recall "
            f"at {row['precision']:.0%} precision, with {row['flagged']:.1%} of rows "
            f"flagged, and an average precision of {means[RANKING]:.3f}."
        )
        if self.aim.name == "cost":
            yield f"Expect a cost of {figure(means['cost'], 'cost')} per 1,000 rows."

    def _about_the_model(self) -> Iterator[str]:
        models, weights = self.by_model, "the average gives a weight of"
        if len(models.folds) > 1:
            worst, *_, best = sorted(
                models.folds, key=lambda name: models.gain(name, AVERAGE, RANKING)
            )
            low, high = (models.mean(name, RANKING) for name in (worst, best))
            yield (
                f"average precision runs from {low:.3f} for {in_words(worst)} to "
                f"{high:.3f} for {in_words(best)}."
            )
            yield _significance(
                self._beats_chance and models.beats(best, worst, RANKING)
            )
            chosen = in_words(self.model_name).capitalize()
            yield f"{chosen} is chosen because {self._why_this_model(best)}."
            weights = "It gives a weight of"
        if self.model_name == AVERAGE:
            parts = (f"{s:.0%} to {in_words(m)}" for m, s in self.shares.items())
            yield f"{weights} {listed(parts)}."

    def _why_this_model(self, best_at_ranking: str) -> str:
        if self.model_name == LINEAR:
            return "it is the simplest, and does as well as the average"
        if self.model_name != AVERAGE:
            return "it leads the average by more than two standard errors"
        if best_at_ranking == AVERAGE:
            return "it ranks best"
        rival = in_words(best_at_ranking)
        if self.by_model.is_no_worse(best_at_ranking, AVERAGE, self.aim.measure):
            return f"an average is steadier, and the lead of {rival} could be luck"
        return f"it serves the aim better than {rival}"

    def _about_the_threshold(self) -> Iterator[str]:
        measure = self.aim.measure
        yield f"tuning it takes {self._change(NOTHING, THRESHOLD, measure)}."
        if measure == "recall":  # the default threshold may break the aim's limit
            limited = "flagged" if self.aim.name == "budget" else "precision"
            yield f"It takes {self._change(NOTHING, THRESHOLD, limited)}."
        else:
            yield _significance(THRESHOLD in self.better_decisions)

    def _about_the_remedy(self) -> Iterator[str]:
        remedies, measure = self.by_remedy, self.aim.measure
        others = [name for name in remedies.folds if name not in (NOTHING, THRESHOLD)]
        if not others:
            return
        best, which = self.recommended, "the chosen one"
        if best == THRESHOLD:
            best = max(others, key=lambda name: remedies.gain(name, THRESHOLD, measure))
            which = f"the best of {len(others)} for the aim"
        yield (
            f"with the threshold tuned, adding {best} ({which}) takes "
            f"{self._change(THRESHOLD, best, measure)}, and "
            f"{self._change(THRESHOLD, best, RANKING)}."
        )
        clear = [
            r for r in self.clear_gains(THRESHOLD, measure, RANKING) if r in others
        ]
        if clear:
            yield f"There is a clear gain from {listed(clear)}."
        else:
            yield "No remedy adds a clear gain."

    def _change(self, before: str, after: str, measure: str) -> str:
        start, end = (self.by_remedy.mean(name, measure) for name in (before, after))
        ends = f"from {figure(start, measure)} to {figure(end, measure)}"
        return f"{in_words(measure)} {ends}"


def _significance(is_clear: bool) -> str:
    return f"That difference {'is clear' if is_clear else 'could be luck'}."
