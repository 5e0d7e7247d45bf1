"""Every command on every kind of game: it agrees with `analyse`, or refuses as the manual says."""

import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from sympy import Rational, sympify

from tests.support import EVERY_GAME, ROOT, flat
from warodds import analyse, load_rules, to_toml
from warodds.cli.app import GROUPS, run
from warodds.exact import percent

STAKE = 10
RED_WAR_TIE = {"placed": "on going to war", "pays": [{"on": "tie", "colour": "red", "odds": 18}]}
DOUBLE_TIE = {"dealt_after_surrender": True, "pays": [{"on": "tie", "in_a_row": 2, "odds": 150}]}


class Kind(NamedTuple):
    settings: dict
    sides: dict | None = None
    strategy: str = "best"
    rules: object = "standard"


def small(settings, sides=None, strategy="best"):
    deck = [rank + suit for rank in "23KA" for suit in "shdc"]
    return Kind({"deck": deck, "war.burn": None, **settings}, sides, strategy)


KINDS = {
    **{Path(rules).stem: Kind({}, rules=rules) for rules in EVERY_GAME},
    "fee": small({"fee": "0.5", "dealer.fee": "0.25"}),
    "cap": small({"side_bets.tie.max_win": 70}),
    "surcharge": small({"dealer": None, "surcharge": "5%"}),
    "suit-order": small({"war": None, "suit_order": "spades hearts clubs diamonds"}),
    "uneven-shoe": small({"remove": "3x3 K"}),
    "infinite-shoe": small({"decks": "inf"}),
    "play-by-rank": small({"remove": "3x2", "tie.surrender": "0.15"}),
    "play-by-suit": small({"side_bets.red": RED_WAR_TIE}, {"red": 10}),
    "dealt-after-surrender": small({"side_bets.double": DOUBLE_TIE}, {"double": 1}, "surrender"),
    "side-stakes": small({}, {"tie": 3}),
    "paytables": small({"paytables": {"B": {"side_bets.tie.pays.1.odds": 11}}}),
}


class Refusal(NamedTuple):
    commands: str
    kinds: str
    message: str
    manual: str  # its words in docs/limits.md


STAKED = "play-by-suit dealt-after-surrender side-stakes"
# fmt: off
REFUSALS = [
    Refusal("shoe removal depth", "infinite-shoe", "an infinite shoe",
            "`shoe`, `removal` | An infinite shoe"),
    Refusal("shoe", "play-by-rank play-by-suit", "the same play on every tie",
            "`shoe` | A play that depends on the tied cards"),
    Refusal("depth", "online-fold player-dealer repeated-war battle-royale tiered-tie-bet",
            "no side bet that can be counted",
            "`removal --left` | A game with no side bet that can be counted"),
    Refusal("solve formula", STAKED, "leave out the side stakes",
            "`solve`, `formula` | Side stakes"),
    Refusal("system", STAKED, "the size of one bet", "`bankroll --system` | Several bets together"),
    Refusal("system", "fee", "the same at every stake", "a bet with a fee, a cap or a prize"),
    Refusal("seats", "repeated-war", "repeated wars", "`seats`, `dealer --seats` | Repeated wars"),
    Refusal("seats", "lightning-dragon-tiger", "all the seats share it", "given up; a multiplier"),
    Refusal("seats", "play-by-suit", "depends on suits", "; a play that depends on suits"),
    Refusal("dealer", "lightning-dragon-tiger surcharge", "cannot be combined",
            "`surcharge` with a player-dealer"),
]
# fmt: on


class RefusedError(Exception):
    pass


def quote(path):
    return shlex.quote(str(path))


class Table:
    """One kind of game as a rules file, as options, and as the library analyses it."""

    def __init__(self, kind, folder):
        rules = load_rules(kind.rules, settings={"decks": 1, **kind.settings})
        game = analyse(rules, strategy=kind.strategy, stake=STAKE, side_stakes=kind.sides)
        (folder / "rules.toml").write_text(to_toml(rules), encoding="utf-8")
        self.game, self.folder, self.file = game, folder, quote(folder / "rules.toml")
        self.edge = game.figure(f"{game.whole_bet}.house_edge")
        self.win = next(x.net for x in game.bet().outcomes if x.name == "win") * STAKE
        sides = (f"--side {bet}={stake}" for bet, stake in game.side_stakes.items())
        self.rules, self.stakes = f"--rules {self.file}", " ".join([f"--stake {STAKE}", *sides])
        self.options = f"{self.rules} {self.stakes} --strategy {kind.strategy}"

    def run(self, line, code=0):
        reply = run(shlex.split(line))
        if reply.code == 2:
            raise RefusedError(*reply.problems)
        assert reply.code == code, reply.output
        return reply.output

    def ask(self, command, options=None, code=0):
        line = f"{command} {self.options if options is None else options} --format json"
        return json.loads(self.run(line, code), object_hook=exactly)


def exactly(node):
    return Rational(node["exact"]) if isinstance(node.get("exact"), str) else node


def odds(table):
    figures = table.ask("odds")["figures"]
    return figures["house_edge"], table.game.figure("house_edge")


def rounds(table):
    return table.ask("rounds 2")["mean"], -2 * STAKE * table.edge


def bankroll(table):
    return table.ask("bankroll 100 --rounds 1")["mean_per_bet"], -table.edge


def system(table):
    found = table.ask("bankroll 100 --rounds 1 --system martingale")
    return found["mean"], -STAKE * table.edge


def shoe(table):
    return table.ask("shoe")["shuffled"][table.game.whole_bet], table.edge


def removal(table):
    *_, effect = table.ask("removal")["effects"]
    rank = effect["ranks"].replace("-", " ").split()[0]
    gone = " ".join(f"{rank}{suit}" for suit in "shdc")
    if effect["removed"] != 4:
        gone = f"{rank}x{effect['removed']}"
    rules, bet = table.game.rules, table.game.whole_bet
    after = table.game.vary({"remove": f"{rules.to_dict().get('remove', '')} {gone}"})
    return effect["edges"][bet], after.figure(f"{bet}.house_edge")


def depth(table):
    """With all the cards left, a counter gains whatever edge the player has."""
    rows = table.ask(f"removal --left {table.game.shoe.size}")["rows"]
    edges = [table.game.figure(f"{row['bet']}.house_edge") for row in rows]
    return [row["gain"] for row in rows], [max(-edge, 0) for edge in edges]


def dealer(table):
    fee = table.game.rules.fee / STAKE
    return table.ask("dealer --commission 1% --commission-on total")[
        "edge_before_commission"
    ], table.edge - fee


def seats(table):
    return table.ask("seats 2")["every_bet"]["mean"], -2 * table.edge


def rules(table):
    found = table.ask("rules", table.file)["rules"]
    return found | {"label": ""}, table.game.rules.to_dict() | {"label": ""}


def verify(table):
    edge = table.game.figure("house_edge")
    (verdict,) = table.ask(f"verify --claim house_edge={percent(edge, 4)}")["verdicts"]
    return verdict["value"], edge


def report(table):
    main, *_ = table.ask("report --brief")["summary"]
    return main["maximum_rtp"], table.game.figure("maximum_rtp")


def diff(table):
    options = table.options.removeprefix("--rules ")
    edge = table.ask("diff --set win=2", options)["figures"]["house_edge"]
    expected = (game.figure("house_edge") for game in (table.game, table.game.vary({"win": 2})))
    return [edge["old"], edge["new"]], list(expected)


def review(table):
    """The hint for a number in an unknown sentence is the figure that it equals."""
    claims, decisions = table.folder / "claims.md", table.folder / "review.toml"
    edge = percent(table.game.figure("house_edge"), 4)
    claims.write_text(f"On Tuesdays the house keeps {edge}.", encoding="utf-8")
    table.run(f"review {quote(claims)} --output {quote(decisions)} {table.options}")
    return f"house edge={edge}" in decisions.read_text(encoding="utf-8"), True


def settle(table):
    draw = "--multiplier '2 clubs'" if table.game.rules.multiplier else ""
    found = table.ask(f"settle Kh 2s {draw}", f"{table.rules} {table.stakes}")
    return found["wagers"]["main"]["net"], table.win


def audit(table):
    """Of two hands that win, the second is paid short."""
    titles, draw = "player card,dealer card,main net", ""
    if table.game.rules.multiplier:
        titles, draw = f"{titles},multiplier,multiplier suit", ",2,clubs"
    log = table.folder / "hands.csv"
    log.write_text(f"{titles}\nKh,2s,{float(table.win)}{draw}\nKs,2h,1{draw}\n", encoding="utf-8")
    found = table.ask(f"audit {quote(log)}", f"{table.rules} {table.stakes}", code=1)
    (section,) = found["sections"]
    return [*(each["expected"] for each in section["mispays"]), *section["breaches"]], [table.win]


def compare(table):
    name = f"{table.game.whole_bet}.house_edge"
    (found,) = table.ask(f"compare {name}")["games"]
    return list(found["figures"].values()), [table.edge]


def solve(table):
    solutions = table.ask(f"solve win house_edge={table.game.figure('house_edge')}")["solutions"]
    return [solution["value"] for solution in solutions], [table.game.rules.win]


def formula(table):
    found = table.ask("formula house_edge")
    decks = table.game.shoe.decks
    value = sympify(found["expression" if decks else "limit"]["text"]).subs("d", decks or 0)
    return value, table.game.figure("house_edge")


def explain(table):
    lines = [line for step in table.ask("explain")["steps"] for line in step["calculations"]]
    found = [line["value"] for line in lines if line["label"] == "House edge"]
    edges = (table.game.figure(f"{bet}.house_edge") for bet in table.game.wagers)
    return found, [edge for edge in edges if edge is not None]


COMMANDS = [*(name for names in GROUPS.values() for name in names), "depth", "system"]


@pytest.fixture(scope="module", params=KINDS)
def kind(request, tmp_path_factory):
    return request.param, Table(KINDS[request.param], tmp_path_factory.mktemp("game"))


def test_the_plays_that_are_named_depend_on_ranks_and_on_suits(tmp_path):
    by_rank, by_suit = (
        Table(KINDS[x], tmp_path).game.play for x in ("play-by-rank", "play-by-suit")
    )
    assert by_rank == "surrender on 2 K A, else war"
    assert "a red and a black card" in by_suit


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_agrees_with_analyse_or_refuses_as_the_manual_says(command, kind):
    name, table = kind
    check = globals()[command]
    refusals = [x for x in REFUSALS if command in x.commands.split() and name in x.kinds.split()]
    for refusal in refusals:
        assert refusal.manual in flat((ROOT / "docs" / "limits.md").read_text(encoding="utf-8"))
        with pytest.raises(RefusedError, match=refusal.message):
            check(table)
    if not refusals:
        found, expected = check(table)
        assert found == expected
