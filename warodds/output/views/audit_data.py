"""An audit's figures, for charts and for JSON."""

from collections import defaultdict
from dataclasses import fields, replace

from sympy import Rational

from warodds.audit.results import Audit, Count, Owed, Return, Section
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

    def record(item: Record, *left_out: str) -> dict[str, object]:
        own = {each.name: getattr(item, each.name) for each in fields(item)}  # type: ignore[arg-type]
        return {
            k: record(x) if isinstance(x, Owed) else x for k, x in own.items() if k not in left_out
        }

    def rough(value: Rational) -> dict[str, object]:
        return {"exact": None, "decimal": numbers.decimal(value)}

    def test(item: Return | Count) -> dict[str, object]:
        chance = {"exact": None, "decimal": str(item.chance)}
        own = record(item, "variance", "lean", "if_surrendered", "surrender_share", "running")
        if isinstance(item, Return):
            low, high = map(rough, item.band(1 - audit.level))
            is_explained = audit.is_unlikely(item) and audit.surrender_explains(item)
            own |= {"actual": item.actual, "low": low, "high": high}
            own["explained_by_surrender_share"] = item.surrender_share if is_explained else None
        return own | {"chance": chance, "is_finding": audit.is_unlikely(item)}

    def section(each: Section) -> dict[str, object]:
        lists = {
            k: list(map(record, getattr(each, k))) for k in ("breaches", "patterns", "mispays")
        }
        tests = {"returns": list(map(test, each.returns)), "counts": list(map(test, each.counts))}
        return record(each) | lists | tests

    return {
        "passed": audit.passed,
        "findings": len(audit.findings),
        "problems": audit.problems,
        "confidence": audit.confidence,
        "level": audit.level,
        "unit": audit.unit,
        "readings": audit.readings,
        "sections": list(map(section, audit.sections)),
        "inputs": [{"file": x.path.name, "sha256": x.sha256} for x in audit.hashed],
    }
