"""An audit's figures, for charts and for JSON."""

from collections import defaultdict
from dataclasses import fields, replace
from typing import Any

from sympy import Rational

from warodds.audit.results import Audit, Count, Return
from warodds.output.document import Chart
from warodds.output.numbers import Numbers
from warodds.output.views.game import bet_title
from warodds.values import Record

_MOST_CHARTS = 8


def audit_charts(audit: Audit) -> list[Chart]:
    """Each running RTP inside its band."""
    charts = []
    for section in audit.sections:
        is_lone = section.kind == "totals" and not any(each.running for each in section.returns)
        for each in section.returns:
            points = [(each.count, each.actual, each.variance)] if is_lone else each.running
            series = defaultdict(list)
            for _, actual, variance in points:
                lean = each.lean * variance / each.variance if each.variance else each.lean
                low, high = replace(each, variance=variance, lean=lean).band(1 - audit.level)
                own = {
                    "actual": actual,
                    "theory": each.theoretical,
                    "band, top": high,
                    "band, bottom": low,
                }
                for name, value in own.items():
                    series[name].append(value)
            if points:
                title = f"Running RTP of the {bet_title(each.bet)}, in its approximate band"
                counts = [count for count, _, _ in points]
                y_label = "% of the amount wagered"
                charts.append(Chart(title, "bets", y_label, counts, series, percent=True))
    return charts[:_MOST_CHARTS]


def audit_data(audit: Audit, numbers: Numbers) -> dict[str, object]:
    """All of an audit. A chance or the end of a band is never given as exact."""

    def plain(item: object, *left_out: str) -> Any:
        if isinstance(item, Record):
            own = (each.name for each in fields(item) if each.name not in left_out)  # type: ignore[arg-type]
            return {name: written(getattr(item, name)) for name in own}
        return list(map(written, item)) if isinstance(item, tuple) else item

    def rough(value: Rational) -> dict[str, object]:
        return {"exact": None, "decimal": numbers.decimal(value)}

    def written(item: object) -> Any:
        if not isinstance(item, Return | Count):
            return plain(item)
        own = plain(item, "variance", "lean", "running", "doubt")
        if isinstance(item, Return):
            low, high, shortfall = map(rough, (*audit.band(item), audit.shortfall(item)))
            own |= {"actual": item.actual, "low": low, "high": high, "shortfall": shortfall}
        own["chance"] = {"exact": None, "decimal": str(item.chance)}
        return own | {"is_finding": audit.is_unlikely(item), "is_open": audit.is_open(item)}

    return {
        "status": audit.status,
        "passed": audit.passed,
        "findings": len(audit.findings),
        "problems": audit.problems,
        "level": audit.level,
        **plain(audit, "game", "unsettled", "inputs"),
        "inputs": [{"file": x.path.name, "sha256": x.sha256} for x in audit.hashed],
    }
