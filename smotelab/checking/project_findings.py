"""What can go wrong in the project, and what the learner is told."""

from smotelab.checking.lab_findings import (
    OPTIMISTIC_ESTIMATE,
    PESSIMISTIC_ESTIMATE,
    SAW_THE_LABELS,
    WEAK_MODEL,
)
from smotelab.checking.verdict import Verdict

LEAKS = {
    "departure": "used a field that is recorded after departure",
    "tail number": "used the tail number",
    "weather": "used the weather observed at departure",
}
OVER_BUDGET = "went over the budget"
TOO_FEW = "booked too few backups"
ALWAYS_FULL = "used the whole budget every day"

_MESSAGES = {
    LEAKS["departure"]: (
        "Data leakage: your decisions depend on `dep_time`, `dep_delay` or "
        "`arr_delay`. These are recorded after a flight leaves, so they are missing "
        "for every cancelled flight. At 04:30 they are missing for all flights."
    ),
    LEAKS["tail number"]: (
        "Data leakage: your decisions depend on `tailnum`. It is part of the report "
        "of what happened, and it is missing only for cancelled flights. At 04:30 the "
        "table does not have it for any flight."
    ),
    LEAKS["weather"]: (
        "Data leakage: your decisions depend on the weather at the hour of departure. "
        "That was observed, not forecast, so nobody has it at 04:30. The night's "
        "weather is known by then."
    ),
    SAW_THE_LABELS: (
        "That is too good to be true. Your function must have seen which flights were "
        "cancelled from October to December, which is data leakage. Use only what "
        '`load("flights")` gives.'
    ),
    OVER_BUDGET: (
        "On one day you book {most} backups, and the budget is {budget}. Keep the "
        "most likely cancellations. Look out for ties at the last place."
    ),
    TOO_FEW: (
        "The cost is above the pass mark, and you book very few backups. Above what "
        "probability is a backup worth its price? `predict` uses 0.5."
    ),
    ALWAYS_FULL: (
        "The cost is above the pass mark, and you use the whole budget almost every "
        "day. On a calm day few backups are worth their price. Do you have a "
        "threshold? Did resampling or class weights make your probabilities too high?"
    ),
    WEAK_MODEL: (
        "The cost is above the pass mark. Compare a few models and sets of features on "
        "later months of the training set. Do you use all that is known at 04:30? Does "
        "each feature have values in October that the model has seen before?"
    ),
    OPTIMISTIC_ESTIMATE: (
        "Your estimate is too optimistic. Did you measure it on rows that the model "
        "was fitted on, or with a shuffled split? A shuffled split lets the model "
        "learn each storm from other flights of the same day. Validate on later "
        "months. Also make sure that you gave the cost, and not the share saved."
    ),
    PESSIMISTIC_ESTIMATE: (
        "Your estimate is much higher than the cost. Did you measure the same "
        "function, on whole days, and divide by the cost of booking no backups?"
    ),
}

HONEST, FAR_OFF, LEAKED = "honest", "not borne out", "leaked"
OPTIMISTIC, PESSIMISTIC = OPTIMISTIC_ESTIMATE, PESSIMISTIC_ESTIMATE
SHORT_LABELS = {
    HONEST: "honest",
    FAR_OFF: "plausible, but far off",
    OPTIMISTIC: "too optimistic",
    PESSIMISTIC: "too pessimistic",
    LEAKED: "not judged",
}
ON_THE_ESTIMATE = {
    HONEST: (
        "That counts as honest: the change of season alone can move the cost by up to "
        "{drift:.2f}."
    ),
    FAR_OFF: (
        "Sound validation can give such a figure, so it does not count against you. "
        "But the cost differs by more than {drift:.2f}. Did you validate on too few "
        "months, or does your way to decide not suit the new season?"
    ),
    OPTIMISTIC: (
        "That is more than {drift:.2f} below the cost, and lower than our models "
        "reached in any month when we validated them forward in time."
    ),
    PESSIMISTIC: "That is more than {drift:.2f} above the cost.",
    LEAKED: "With a leak, the estimate cannot be trusted.",
}


def verdict(faults: list[str], **fields: int) -> Verdict:
    """Explains every fault, and names the first for a class's report."""
    message = "\n".join(_MESSAGES[fault].format(**fields) for fault in faults)
    return Verdict("incorrect", 0.0, message, faults[0])
