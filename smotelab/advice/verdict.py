"""Choose a remedy from the folds' scores, and say why in plain words.

Two questions are kept apart. Does a remedy *rank* rows better? Only then has the model
learnt more. Does it *decide* better? Mostly that is a moved threshold in disguise.
"""

from dataclasses import dataclass, replace

import pandas as pd

from smotelab.advice.intervals import Interval, paired_interval
from smotelab.advice.measures import LOWER_IS_BETTER
from smotelab.advice.remedies import NOTHING, REMEDIES, THRESHOLD
from smotelab.advice.wording import listed

RANKING = "average_precision"
FEWEST_TO_JUDGE = 10  # rare validation rows; with fewer, folds can agree by chance
SMALLEST_GAIN = 0.01  # of the rival's score; less is not worth a more complex model
SAME_RANKING = "No remedy clearly ranks the rows better."


@dataclass(frozen=True)
class Evidence:
    scores: pd.DataFrame  # a row for each remedy and fold
    test_to_train: float
    n_rare: int
    aim: str

    @property
    def remedies(self) -> list[str]:
        return list(self.scores["remedy"].unique())

    def by_fold(self, remedy: str, measure: str) -> pd.Series:
        chosen = self.scores["remedy"] == remedy
        return self.scores[measure][chosen].reset_index(drop=True)

    def mean(self, remedy: str, measure: str) -> float:
        return float(self.by_fold(remedy, measure).mean())

    def difference(self, remedy: str, rival: str, measure: str) -> Interval:
        return paired_interval(
            self.by_fold(remedy, measure) - self.by_fold(rival, measure),
            n_comparisons=max(len(self.remedies) - 1, 1),
            test_to_train=self.test_to_train,
        )

    def gain(self, remedy: str, rival: str, measure: str) -> Interval:
        """The difference, signed so that above zero is better."""
        if measure in LOWER_IS_BETTER:
            remedy, rival = rival, remedy
        return self.difference(remedy, rival, measure)

    def beats(self, remedy: str, rival: str, measure: str) -> bool:
        gain = self.gain(remedy, rival, measure)
        matters = gain.mean >= SMALLEST_GAIN * self.mean(rival, measure)
        return self.n_rare >= FEWEST_TO_JUDGE and gain.low > 0 and matters

    def threshold_gains_on_average(self) -> bool:
        return (
            THRESHOLD in self.remedies
            and self.gain(THRESHOLD, NOTHING, self.aim).mean > 0
        )

    def threshold_helps(self) -> bool:
        """The one comparison that theory picks in advance, so judged by itself."""
        if THRESHOLD not in self.remedies:
            return False
        pair = self.scores[self.scores["remedy"].isin([NOTHING, THRESHOLD])]
        return replace(self, scores=pair).beats(THRESHOLD, NOTHING, self.aim)

    def winners(self, measure: str) -> list[str]:
        return [r for r in self.remedies if self.beats(r, NOTHING, measure)]

    def best(self, remedies: list[str], measure: str) -> str:
        return max(
            remedies, key=lambda r: round(self.gain(r, NOTHING, measure).mean, 9)
        )

    def simplest(self, remedies: list[str], measure: str) -> str:
        """The first of these that the best of them does not clearly beat."""
        best = self.best(remedies, measure)
        return next(r for r in remedies if not self.beats(best, r, measure))

    def figure(self, value: float, measure: str, sign: str = "") -> str:
        """Three decimals, or fewer for costs in the tens and hundreds."""
        whole_digits = len(str(int(self.scores[measure].max())))
        return f"{value:{sign}z,.{max(4 - whole_digits, 0)}f}"

    def shown(self, remedy: str, measure: str) -> str:
        return self.figure(self.mean(remedy, measure), measure)

    def change(self, remedy: str, measure: str) -> str:
        return (
            f"{measure.replace('_', ' ')} goes from {self.shown(NOTHING, measure)} to "
            f"{self.shown(remedy, measure)}"
        )


@dataclass(frozen=True)
class Verdict:
    remedy: str
    moves_threshold: bool
    headline: str
    reasons: list[str]


def judge(evidence: Evidence) -> Verdict:
    if evidence.n_rare < FEWEST_TO_JUDGE:
        reason = (
            f"With {evidence.n_rare} distinct rare rows to validate on, any difference "
            "below could be luck. Collect more before choosing a remedy."
        )
        return Verdict(NOTHING, False, "Too few rare rows to tell.", [reason])
    if winners := evidence.winners(RANKING):
        verdict = _for_ranking(evidence, winners)
    elif winners := evidence.winners(evidence.aim):
        verdict = _for_decisions(evidence, winners)
    elif evidence.threshold_helps():
        verdict = _for_threshold(evidence, winners=[])
    else:
        verdict = _for_nothing(evidence)
    verdict.reasons.extend(_cautions(evidence, verdict.remedy))
    return verdict


def _for_ranking(evidence: Evidence, winners: list[str]) -> Verdict:
    remedy = evidence.simplest(winners, RANKING)
    reasons = [
        "It ranks the rows better, which no threshold can do: "
        f"{evidence.change(remedy, RANKING)}."
    ]
    if others := [other for other in winners if other != remedy]:
        reasons.append(
            f"There is also a gain from {listed(others)}, but none clearly greater."
        )
    rivals = [r for r in (NOTHING, THRESHOLD) if r in evidence.remedies]
    if any(evidence.gain(remedy, r, evidence.aim).mean < 0 for r in rivals):
        reasons.append(
            "Its default threshold wastes that gain, so the code moves the threshold "
            "too. The two together are not in the table: check them on fresh rows."
        )
        return Verdict(remedy, True, f"Use {remedy}, and tune its threshold.", reasons)
    return Verdict(remedy, False, f"Use {remedy}.", reasons)


def _for_decisions(evidence: Evidence, winners: list[str]) -> Verdict:
    aim = evidence.aim
    if evidence.threshold_gains_on_average():
        ahead = [r for r in winners if evidence.beats(r, THRESHOLD, aim)]
        if not ahead:
            return _for_threshold(evidence, winners)
        winners = ahead
    remedy = evidence.simplest(winners, aim)
    reasons = [SAME_RANKING, f"With {remedy}, {evidence.change(remedy, aim)}."]
    if THRESHOLD in evidence.remedies:
        reasons.append(
            f"A tuned threshold gets only {evidence.shown(THRESHOLD, aim)} from this "
            "model."
        )
    return Verdict(remedy, False, f"Use {remedy}.", reasons)


def _for_threshold(evidence: Evidence, winners: list[str]) -> Verdict:
    aim = evidence.aim
    reasons = [
        SAME_RANKING,
        f"With a tuned threshold, {evidence.change(THRESHOLD, aim)}.",
    ]
    if THRESHOLD not in winners and evidence.threshold_helps():
        reasons.append(
            "That gain is clear as a single comparison, though not after allowing for "
            "all of them."
        )
    elif THRESHOLD not in winners:
        reasons.append(
            f"That gain is not certain by itself, though the gain from "
            f"{listed(winners)} is."
        )
    if others := [r for r in REMEDIES[2:] if r in evidence.remedies]:
        rival = evidence.best(others, aim)
        reasons.append(
            f"The best of the others, {rival}, gets {evidence.shown(rival, aim)}: not "
            "clearly better, and a threshold leaves the model's scores as they were."
        )
    return Verdict(THRESHOLD, True, "Move the threshold, and do not resample.", reasons)


def _for_nothing(evidence: Evidence) -> Verdict:
    reasons = ["No remedy clearly improves the ranking or the decisions."]
    for measure in (RANKING, evidence.aim):
        remedy = evidence.best(evidence.remedies, measure)
        gain = evidence.gain(remedy, NOTHING, measure).mean
        if gain > 5 * SMALLEST_GAIN * evidence.mean(NOTHING, measure):
            name = f"a {remedy}" if remedy == THRESHOLD else remedy
            reasons.append(
                f"With {name}, {evidence.change(remedy, measure)} on average, but "
                "the folds disagree too much to rule out luck."
            )
    if len(reasons) > 1:
        reasons.append("More rare rows might settle it.")
    # The usual cut has no claim to the benefit of the doubt against stated costs.
    moves = evidence.aim == "cost" and evidence.threshold_gains_on_average()
    if moves:
        reasons.append(
            "The usual threshold takes no notice of your costs, so the code moves it "
            "all the same."
        )
    return Verdict(NOTHING, moves, "Nothing beats the baseline.", reasons)


def _cautions(evidence: Evidence, remedy: str) -> list[str]:
    cautions = []
    auc = evidence.by_fold(remedy, "roc_auc")
    if paired_interval(auc - 0.5, test_to_train=evidence.test_to_train).low <= 0:
        cautions.append(
            f"The model is not clearly better than chance (ROC AUC {auc.mean():.3f}), "
            "and no remedy can supply a signal that the columns lack."
        )
    if evidence.mean(remedy, RANKING) > 0.99:
        cautions.append(
            "The ranking is nearly perfect: check that every column is known before "
            "the outcome, and that related rows are named as groups."
        )
    if evidence.mean(remedy, "recall") == 0:
        cautions.append("At this threshold the model finds no positive row at all.")
    if remedy not in (NOTHING, THRESHOLD):
        cautions.append("Do not read its scores as risks until you recalibrate them.")
    return cautions
