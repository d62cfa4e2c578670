"""Answers that differ from the solutions and known mistakes. See test_exercises.py."""

import numpy as np
import pandas as pd


def by_rank(probability, threshold, budget):
    place = pd.Series(probability).rank(ascending=False, method="first")
    return (place <= budget) & (probability > threshold)


def by_a_loop(probability, threshold, budget):
    booked = [0] * len(probability)
    for row in np.argsort(probability)[::-1]:
        if probability[row] > threshold and sum(booked) < budget:
            booked[row] = 1
    return booked


def by_a_list_of_days(day, y, today, n_days):
    return np.mean(y[np.isin(day, range(today - n_days, today))])


def mean_of_daily_rates(day, y, today, n_days):
    return np.mean([y[day == each].mean() for each in range(today - n_days, today)])


WORKED = {
    "relative-cost-of-a-week": 0.6333,  # (420 × 150 + 36 × 3,000) / (90 × 3,000)
    "when-a-spare-pays": 0.15,  # 600 / (5,000 − 1,000)
}
RIGHT = {
    "write-book-within-budget": [by_rank, by_a_loop],
    "mend-recent-rate": [by_a_list_of_days],
}
WRONG = {
    "write-book-within-budget": [lambda p, threshold, budget: np.argsort(-p)[:budget]],
    "mend-recent-rate": [mean_of_daily_rates],
}
