"""Ids and dates, which are compared by their value and not by how a program wrote them."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

_DATES = ["%Y %m %d", "%Y%m%d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"]
_DATES += ["%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y"]


def id_sql(cell: str) -> str:
    """SQL that makes one id of 1251, 1251.0 and 01251. Patterns are slow, and seldom needed."""
    is_odd = f"{cell} < '1' OR suffix({cell}, ' ') OR contains({cell}, '.')"
    return rf"if({is_odd}, regexp_replace(trim({cell}), '^0*(\d+)(\.0*)?$', '\1'), {cell})"


def day_sql(cell: str) -> str:
    """SQL for the day of a date, a timestamp, or a count of seconds or milliseconds since 1970."""
    return (
        f"CASE WHEN {cell} LIKE '____-__-__%' THEN left({cell}, 10) "
        rf"WHEN regexp_full_match({cell}, '1\d{{9}}(\d{{3}})*(\.\d+)?') "
        f"THEN epoch_ms(1000 * left({cell}, 10)::BIGINT)::DATE::VARCHAR "
        rf"ELSE trim(regexp_replace({cell}, '[T ,]*\d+:\d\d.*', '')) END"
    )


def iso_dates(days: Collection[str]) -> dict[str, str]:
    """Each day as 2027-03-01, if all of them have one reading. Otherwise nothing."""
    spaced = {day: " ".join(day.translate(str.maketrans("-/.,", "    ")).split()) for day in days}
    readings = []
    for form in _DATES:
        with suppress(ValueError):
            dates = {day: datetime.strptime(x, form).date() for day, x in spaced.items() if x}
            readings.append({day: date.isoformat() for day, date in dates.items()})
    return readings[0] if readings and all(each == readings[0] for each in readings) else {}
