"""Speed and memory, beside peers. Run it on Linux with `python -m tests.benchmarks.run`.

Each in-process figure starts with the enumerator's and sympy's caches empty. Work whose memory
is reported runs in a process of its own. icepool takes a minute and 3 GB; `--quick` leaves it out.
"""

import compileall
import platform
import re
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path

from sympy.core.cache import clear_cache
from tabulate import tabulate

from warodds import analyse, depth, formula, load_rules, presets, rounds, seats
from warodds.engine.deals import count_deals

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "rules"
BARE_IMPORT = "import sympy, typer, tabulate; from pydantic import BaseModel"


def timed(work, repeats=1):
    """The best time in seconds, and the result."""
    times = []
    for _ in range(repeats):
        count_deals.cache_clear()
        clear_cache()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def _measured(work, *arguments):
    seconds, result = timed(lambda: work(*arguments))
    # getrusage would start from the parent's peak.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak[1]) // 1024, result


def alone(work, *arguments):
    """The seconds, peak megabytes and result of work in a new process."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(_measured, (work, *arguments))


def ms(seconds):
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def every_figure(rules):
    game = analyse(rules)
    return [game.figures(bet) for bet in game.wagers + ["dealer"] * bool(rules.dealer)]


def beside_icepool(quick):
    from tests import peer
    from tests.support import as_fractions

    # Six decks only: at 1,000, icepool's table of binomials outgrows the machine's memory.
    ours, net = timed(lambda: analyse().bet().net, 200)
    theirs, die = timed(peer.one_round, 10)
    assert as_fractions(net) == peer.chances(die)
    yield "The main bet's distribution", ms(ours), f"icepool {ms(theirs)}: {theirs / ours:,.0f}x"
    if quick:
        return
    ours, table = timed(lambda: seats(analyse(), 7), 10)
    theirs, die = timed(lambda: peer.table_total(7))
    assert as_fractions(table.total) == peer.chances(die)
    yield "Seven seats", ms(ours), f"icepool {ms(theirs)}: {theirs / ours:,.0f}x"
    ours, ahead = timed(lambda: rounds(analyse(), 1000).ahead, 10)
    theirs, megabytes, expected = alone(icepool_ahead, 1000)
    assert ahead == expected
    yield (
        "Ahead after 1,000 rounds",
        ms(ours),
        f"icepool {ms(theirs)}, {megabytes:,} MB: {theirs / ours:,.0f}x",
    )


def icepool_ahead(count):
    from tests import peer

    sys.setrecursionlimit(10 * count)
    return peer.ahead_after(peer.one_round(), count)


def start_up():
    def launch(*arguments):
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    # Taken in turn, so that both meet the same load.
    pairs = [
        (
            timed(lambda: launch("-m", "warodds", "odds"))[0],
            timed(lambda: launch("-c", BARE_IMPORT))[0],
        )
        for _ in range(15)
    ]
    ours, bare = map(min, zip(*pairs, strict=True))
    yield (
        "`warodds odds`, whole command",
        ms(ours),
        f"bare imports {ms(bare)}: {ours / bare:.2f} times",
    )


def games():
    for decks in (6, 1000):
        rules = load_rules(decks=decks)
        yield (
            f"Every figure of `standard`, {decks:,} decks",
            ms(timed(lambda r=rules: every_figure(r), 200)[0]),
            "",
        )
    every = [load_rules(source) for source in (*presets(), *sorted(EXAMPLES.glob("*.toml")))]
    seconds, label = max((timed(lambda r=r: every_figure(r), 5)[0], r.label) for r in every)
    yield "Every figure of the slowest preset or example", ms(seconds), f"`{label}`"
    names = [
        (rules, f"{bet}.{name}")
        for rules in every
        for bet in analyse(rules).wagers
        for name in analyse(rules).figures(bet)
    ]
    seconds, label = max(
        (timed(lambda r=r, n=n: formula(analyse(r), n))[0], f"`{r.label}`, `{n}`") for r, n in names
    )
    yield f"The slowest of their {len(names)} formulas", ms(seconds), label


def all_of_rounds(count, bet):
    result = rounds(analyse(), count, bet=bet, digits=7)
    _ = result.quantiles, result.histogram, result.ahead, result.level, result.behind
    return "exact" if result.is_exact else "bounded"


def at_scale():
    for count, bet in ((10**4, "main"), (10**9, "main"), (10**3, "dealer"), (10**9, "dealer")):
        seconds, megabytes, method = alone(all_of_rounds, count, bet)
        yield f"All of `rounds {count} --bet {bet}`", ms(seconds), f"{megabytes} MB, {method}"
    yield "Every depth of six decks", ms(timed(lambda: depth(analyse(), range(2, 313)))[0]), ""


if __name__ == "__main__":
    from tests.benchmarks import audit, session, tables, verify

    compileall.compile_dir(ROOT / "warodds", quiet=1)  # as an install does
    results = [
        *audit.rows(),
        *verify.rows(),
        *at_scale(),
        *session.rows(),
        *tables.rows(),
        *start_up(),
        *games(),
        *beside_icepool("--quick" in sys.argv),
    ]
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    print(tabulate(results, ["work", "time", "beside"], "pipe", disable_numparse=True))
