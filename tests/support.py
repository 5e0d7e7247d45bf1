"""Random games for property tests, and small bridges between the package and its twin."""

import json
import shlex
from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from tests.brute_force import HIGH
from warodds import Estimate, Rules, analyse, load_rules, presets
from warodds.cli.app import run
from warodds.errors import visible
from warodds.game.side_bets import Line

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "rules"
TIERED = EXAMPLES / "tiered-tie-bet.toml"
EVERY_GAME = [*presets(), *sorted(EXAMPLES.glob("*.toml"))]
RANKS = ["2", "7", "K", "A"]


def game(rules="standard", strategy="best", stake=None, **changes):
    return analyse(load_rules(rules, **changes), strategy=strategy, stake=stake)


def build(rules, cards, decks=1):
    """The package's rules for the twin's rules and cards."""
    return Rules.model_validate({"name": "test", "decks": decks, "deck": list(cards), **rules})


def as_fractions(distribution):
    return {Fraction(v.p, v.q): Fraction(p.p, p.q) for v, p in distribution.probabilities().items()}


def holds(found, value):
    """Whether a result is that value, or an estimate around it."""
    low, high = (found.low, found.high) if isinstance(found, Estimate) else (found, found)
    return Fraction(low) <= Fraction(value) <= Fraction(high)


def given_up(analysis):
    return {HIGH[rank] for rank in analysis.surrendered}


def cli(command, code=0):
    """What a command prints; for bad input, its faults."""
    reply = run(shlex.split(command))
    assert reply.code == code, reply.problems or reply.output
    assert command.startswith(("verify", "report", "audit")) or not (
        reply.problems and reply.output
    )
    return "\n".join(map(visible, reply.problems)) or reply.output


def cli_json(command, code=0):
    return json.loads(cli(f"{command} --format json", code))


def flat(text):
    return " ".join(text.split())


def quarters(low, high):
    return st.integers(4 * low, 4 * high).map(lambda n: Fraction(n, 4))


def shoes(least, most, ranks=RANKS, suits="s"):
    cards = [rank + suit for rank in ranks for suit in suits]
    return st.lists(st.sampled_from(cards), min_size=least, max_size=most)


@st.composite
def main_rules(draw, max_ties=3, burns=0):
    rules = {"aces": draw(st.sampled_from(["high", "low"])), "win": draw(quarters(1, 2))}
    choices = draw(st.sampled_from(["both", "both", "both", "war", "surrender"]))
    if choices != "war":
        rules["tie"] = {"surrender": Fraction(draw(st.integers(1, 4)), 4)}
    if choices != "surrender":
        raised = draw(st.integers(0, 2))
        rules["war"] = {
            "raise": raised,
            "max_ties": draw(st.integers(2, max_ties)),
            "burn": {
                side: draw(st.integers(0, burns)) for side in ("before_player", "before_dealer")
            },
            "win": draw(quarters(0, 2)),
            "tie": draw(quarters(-1, 3)),
            "lose": -1 - raised,
        }
    return rules


@st.composite
def lines(draw):
    on = draw(
        st.sampled_from(
            ["tie", "tie", "suited tie", "four of a kind", "player card", "dealer card"]
        )
    )
    ranks = st.lists(st.sampled_from(RANKS), min_size=1, max_size=3)
    optional = {"ranks": ranks, "losing_ranks": ranks.map(lambda each: each[:1])}
    if on != "four of a kind":
        optional |= {
            "suit": st.sampled_from(["spades", "hearts"]),
            "colour": st.sampled_from(["red", "black"]),
        }
    if on.endswith("tie"):
        optional["in_a_row"] = st.integers(1, 3)
    keys = draw(st.lists(st.sampled_from(sorted(optional)), max_size=2, unique=True))
    return {"on": on, "odds": draw(quarters(0, 12)), **{key: draw(optional[key]) for key in keys}}


@st.composite
def rules_with_side_bet(draw, max_ties=3):
    rules = draw(main_rules(max_ties))
    pays = st.lists(
        lines(), min_size=1, max_size=3, unique_by=lambda x: Line.model_validate(x).name
    )
    timings = [{}, {"placed": "on going to war"}, {"dealt_after_surrender": True}]
    timing = draw(st.sampled_from(timings)) if "war" in rules else {}
    return {**rules, "side_bets": {"side": {"pays": draw(pays), **timing}}}


def strategies_for(rules):
    return st.sampled_from(["best", *["war"] * ("war" in rules), *["surrender"] * ("tie" in rules)])
