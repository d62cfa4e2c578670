"""The names of the remedies for imbalance that `compare` tries."""

REMEDIES = (
    NOTHING := "nothing",
    THRESHOLD := "tuned threshold",
    WEIGHTS := "class weights",
    UNDER := "undersampling",
    OVER := "oversampling",
    SMOTE_ALONE := "SMOTE",
    SMOTE_UNDER := "SMOTE + undersampling",
)
