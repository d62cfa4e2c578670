"""Dates as people write them: 2024-03-05, 5.3.2024, 3/5/24 2:30 PM, 5 March 2024."""

import re

import pandas as pd

from smotelab.files.errors import AmbiguousFileError

_MONTH_NAMES = (
    "january february march april may june july august september october november "
    "december"
)
_MONTHS = {
    name[:length]: str(number)
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for length in (3, 4, None)
}
_PART = rf"\d{{1,2}}|{'|'.join(_MONTHS)}"
DATE = re.compile(
    rf"""(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$|\d+\ \d+\ )  # not a version or a phone number
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?P<first>\d{{4}}|{_PART}) (?:st|nd|rd|th)? (?P<mark>[-/.\ ])\ ?
    (?P<second>{_PART}) (?:st|nd|rd|th)? (?:(?P=mark)\ ?|[,.]\ )
    (?P<third>\d{{4}}|\d{{1,2}})
    (?:(?:T|,?\ ) (?P<hour>\d{{1,2}}) (?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)
       \ ?(?P<half>[ap]m)? \ ?(?:utc|gmt)? (?P<zone>z|[-+]\d\d:?\d\d)?)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def to_dates(texts: pd.Series, day_first: bool | None) -> pd.Series:
    """Read texts that all match DATE. The index is the row number in the file."""
    dates = list(filter(None, map(DATE.fullmatch, texts)))
    if day_first is None:
        day_first = _day_comes_first(dict(zip(texts.index, dates, strict=True)))
    standard = pd.Series([_iso(date, day_first) for date in dates], index=texts.index)
    moments = pd.to_datetime(standard, format="ISO8601", utc=True, errors="coerce")
    if moments.hasnans:
        row = moments.isna().idxmax()
        raise ValueError(f"row {row} has {texts[row]!r}, which is no date; correct it.")
    return moments.dt.tz_localize(None)


def _order_is_ambiguous(date: re.Match[str]) -> bool:
    first, second = date["first"], date["second"]
    return len(first) <= 2 and first.isdigit() and second.isdigit()


def _day_comes_first(dates: dict[int, re.Match[str]]) -> bool:
    pairs = {
        row: (int(date["first"]), int(date["second"]))
        for row, date in dates.items()
        if _order_is_ambiguous(date)
    }
    day_first = [row for row, (first, _) in pairs.items() if first > 12]
    month_first = [row for row, (_, second) in pairs.items() if second > 12]
    if day_first and month_first:
        one, other = day_first[0], month_first[0]
        raise ValueError(
            f"row {one} has the day first ({dates[one][0]!r}) but row {other} has the "
            f"month first ({dates[other][0]!r}); write the dates as 2024-12-31."
        )
    if not day_first and not month_first:
        for row, (first, second) in pairs.items():
            # A date with dots, such as 5.3.2024, has the day first.
            if first != second and dates[row]["mark"] != ".":
                raise AmbiguousFileError(
                    f"row {row} has {dates[row][0]!r}, and no date shows whether the "
                    "day or the month comes first; write the dates as 2024-12-31, or",
                    fix="pass day_first=True or False to read_table.",
                    argument="day_first",
                )
    return not month_first


def _iso(date: re.Match[str], day_first: bool) -> str:
    first, second, third = date.group("first", "second", "third")
    if len(first) == 4 and first.isdigit():
        year, month, day = first, second, third
    elif first.isalpha() or (_order_is_ambiguous(date) and not day_first):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year
    hour = int(date["hour"] or 0)
    if date["half"]:
        hour = hour % 12 + 12 * (date["half"].lower() == "pm")
    month = _MONTHS.get(month.lower(), month)
    time = f"{hour:02}{date['rest'] or ':00'}{(date['zone'] or 'Z').upper()}"
    return f"{year}-{month:0>2}-{day:0>2}T{time}"
