"""Random games for property tests, and small bridges between the package and its twin."""

import json
import shlex
from fractions import Fraction
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st

from tests.brute_force import HIGH, SUIT_NAMES
from warodds import Estimate, Rules, analyse, load_rules, presets
from warodds.cli.app import run
from warodds.errors import visible
from warodds.game.side_bets import Line

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "rules"
TIERED = EXAMPLES / "tiered-tie-bet.toml"
EVERY_GAME = [*presets(), *sorted(EXAMPLES.glob("*.toml"))]
RANKS = ["2", "7", "K", "A"]

# Giving up is best for the main bet alone, but the bonus bet beats the house under war.
BONUS_BET = """\
decks = 8
tie.surrender = "1/4"
war = { raise = 1, win = 1, tie = 1, lose = -2 }
side_bets.bonus.pays = [
  { on = "four of a kind", odds = "200 to 1" },
  { on = "tie", in_a_row = 2, odds = "50 to 1" },
  { on = "suited tie", odds = "25 to 1" },
  { on = "tie", odds = "5 to 1" },
]
"""


def fewer_examples(most):
    """Settings for a costly property: so many in the full profile, and a third in the quick one."""
    return settings(max_examples=min(most, most * settings().max_examples // 60))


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
    return {HIGH[x] if isinstance(x, int) else tuple(map(str, x)) for x in analysis.given_up}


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
def side_bets(draw, has_war):
    pays = st.lists(
        lines(), min_size=1, max_size=3, unique_by=lambda x: Line.model_validate(x).name
    )
    timings = [{}, {"placed": "on going to war"}, {"dealt_after_surrender": True}]
    timing = draw(st.sampled_from(timings)) if has_war else {}
    return {"pays": draw(pays), **timing}


@st.composite
def rules_with_side_bet(draw, max_ties=3):
    rules = draw(main_rules(max_ties))
    return {**rules, "side_bets": {"side": draw(side_bets("war" in rules))}}


@st.composite
def full_rules(draw, max_ties=3):
    """Rules with the bets "side" and "other", a player-dealer, and any of fees, caps and suits."""
    rules = draw(rules_with_side_bet(max_ties))
    rules["side_bets"]["other"] = draw(side_bets("war" in rules))
    for bet in rules["side_bets"].values():
        bet |= draw(st.fixed_dictionaries({}, optional={"max_win": st.integers(1, 30)}))
    if "war" not in rules and draw(st.booleans()):
        rules["suit_order"] = draw(st.permutations(list(SUIT_NAMES.values())))
    base = draw(st.sampled_from(["total", "initial"]))
    rate, fee = {"commission": Fraction(1, 50), "commission_on": base}, {"fee": Fraction(1, 4)}
    rules["dealer"] = draw(st.sampled_from([rate, fee, rate | fee]))
    return rules | draw(st.sampled_from([{}, {"fee": Fraction(1, 2)}]))


def strategies_for(rules):
    return st.sampled_from(["best", *["war"] * ("war" in rules), *["surrender"] * ("tie" in rules)])


@st.composite
def wider_lines(draw, prizes):
    """Lines on both cards too, which may push, lose a share or pay a prize."""
    line = draw(lines())
    if draw(st.booleans()):
        line = {key: x for key, x in line.items() if key != "in_a_row"}
        line["on"] = draw(st.sampled_from(["player higher", "dealer higher", "both cards"]))
        if line["on"] != "both cards":
            line["margin"] = draw(st.sampled_from(["1", "1-6", "6-12", "1-12"]))
    if line["on"] in ("tie", "player higher", "both cards") and draw(st.booleans()):
        line["same"] = draw(st.sampled_from(["suit", "colour"]))
    odds = line.pop("odds")
    pays = [{"odds": x} for x in (odds, odds, "push", "lose 1/2")] + [{"prize": 12}] * prizes
    return line | draw(st.sampled_from(pays))


@st.composite
def wider_rules(draw):
    """Rules with the bets "side" and "other" on such lines, and any of the rarer rules."""
    rules = draw(main_rules(max_ties=3))
    if draw(st.booleans()):
        rules = {"aces": rules["aces"], "win": rules["win"], "tie": {"surrender": Fraction(1, 2)}}
        rules["multiplier"] = {"on": "suit", "weights": {2: 3, draw(st.integers(3, 5)): 1}}
    pays = st.lists(
        wider_lines(prizes="multiplier" not in rules),
        min_size=1,
        max_size=3,
        unique_by=lambda x: Line.model_validate(x).name,
    )
    rules["side_bets"] = {
        name: draw(side_bets("war" in rules)) | {"pays": draw(pays)} for name in ("side", "other")
    }
    dealer = {"dealer": {"commission": Fraction(1, 50), "commission_on": "total"}}
    return rules | draw(st.sampled_from([dealer, {"surcharge": Fraction(1, 5)}]))
