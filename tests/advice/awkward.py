"""Small made-up tables, each awkward in one way. The target is always "y"."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

QUICK = LogisticRegression()  # for tests in which the model does not matter


def _table(seed, n_rows, chance, **columns):
    """`chance` turns the columns into each row's probability of being positive."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({name: draw(rng, n_rows) for name, draw in columns.items()})
    return table.assign(y=(rng.random(n_rows) < chance(table)).astype(int))


def _normal(rng, n):
    return rng.normal(size=n).round(4)


def _logistic(z):
    return 1 / (1 + np.exp(-z))


def ordinary(n_rows=600, seed=0):
    return _table(
        seed, n_rows, lambda t: _logistic(2 * t.a + t.b - 4), a=_normal, b=_normal
    )


def noise(n_rows=400, seed=0):
    return _table(seed, n_rows, lambda t: 0.12, a=_normal, b=_normal, c=_normal)


def few_rare():
    table = ordinary()
    return pd.concat([table[table.y == 0], table[table.y == 1].nlargest(9, "a")])


def u_shape():
    return _table(
        0, 600, lambda t: np.where(abs(t.a) > 1.6, 0.8, 0.02), a=_normal, b=_normal
    )


def telling_gaps():
    table = _table(
        0,
        600,
        lambda t: np.where(t.a > 1.2, 0.7, 0.02),
        a=_normal,
        b=_normal,
        c=_normal,
    )
    return table.assign(b=table.b.mask(table.a > 1.2)).drop(columns="a")


def numeric_codes():
    return _table(
        0,
        600,
        lambda t: np.where(t.branch == 5, 0.7, 0.02),
        branch=lambda rng, n: rng.integers(1, 10, n),
        a=_normal,
    )


def exact_rule():
    """No noise at all: the label is arithmetic on four features."""
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 5, (600, 5)))
    table.columns = list("abcde")
    return table.assign(y=(table.a + table.b - table.c == table.d + 2).astype(int))


def near_leak():
    table = noise(800)
    is_wrong = table.groupby("y").cumcount() < 4
    return table.assign(letter=np.where((table.y == 1) != is_wrong, "sent", "none"))


def patients(seed=0):
    """Fifteen visits each. The label belongs to the patient, and `a` is noise."""
    rng, who = np.random.default_rng(seed), np.arange(450) // 15
    chance = np.where(rng.permutation(30) < 7, 0.9, 0.02)[who]
    return pd.DataFrame(
        {"who": who, "a": _normal(rng, 450), "y": rng.random(450) < chance}
    )


def yes_no():
    def answer(rng, n):
        return rng.choice(["no", "yes"], n, p=[0.75, 0.25])

    def chance(table):
        return _logistic(2 * (table[["a", "b", "c"]] == "yes").sum(axis=1) - 5)

    return _table(0, 1500, chance, a=answer, b=answer, c=answer, d=answer)


def by_year(n_years=3):
    return ordinary(900).assign(year=2022 + np.arange(900) % n_years)


def panel():
    """The same forty machines, month after month."""
    return ordinary(800).assign(machine=np.arange(800) // 20, month=np.arange(800) % 20)


def exported_twice():
    table = pd.concat([ordinary(400)] * 2, ignore_index=True)
    return table.assign(ticket=[f"T{number}" for number in range(800)])


def some_unlabelled():
    table = ordinary()
    return table.assign(y=table.y.map({0: "no", 1: "yes"}).mask(table.index % 10 == 3))


def parts(table):
    return table.drop(columns="y"), table["y"]
