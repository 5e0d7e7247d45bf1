"""Each distinct deal of a log, settled once. Deals that end alike share a case."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from sympy import Rational

from warodds.audit.cells import FLAGS, LOST, WON
from warodds.audit.columns import CARD, Column
from warodds.audit.loading import Field, Log
from warodds.engine import hands
from warodds.engine.deals import HIGHER, LEVEL, LOWER, deal_of
from warodds.engine.hands import Pair, TooFewCardsError
from warodds.engine.settlement import pairs_read, paytable
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, quoted
from warodds.game.cards import Card
from warodds.game.rules import MAIN, Rules

UNREAD, IMPOSSIBLE, OPEN = "unread", "impossible deals", "result"
_NO_WAR = ", which these rules do not have"
SIDE, WINNER = Column("side"), Column("winner")
_CHOICES = [Column(kind) for kind in ("choice", *FLAGS)]


class Fault(NamedTuple):
    """Why a row is not settled: it is UNREAD, IMPOSSIBLE, or left OPEN by the log's columns."""

    kind: str
    words: str


@dataclass(frozen=True)
class Case:
    """All that the cards and words of a row bear on its money."""

    fault: Fault | None = None
    backed: str = MAIN  # the bet that the plain stake is on
    outcomes: tuple[str | Fault | None, ...] = ()  # of each bet in turn; None if it is not placed
    tied_rank: int | None = None
    gave_up: bool = False
    is_inferred: bool = False  # the tie has no war cards and no choice
    has_wrong_winner: bool = False
    lacks_winner: bool = False


def settle_deals(log: Log, bets: list[str]) -> tuple[list[Case], str]:
    """The cases, and SQL for `hands` with the number of each row's case as `kind`."""
    rules = log.request.game.rules
    words = (SIDE, WINNER, *_CHOICES)
    suited = {hands.suits_read(rules, bet) for bet in bets}
    fields = {c: field for c, field in sorted(log.fields.items()) if c.kind == CARD or c in words}
    # Suits that no bet reads would make some hundred times as many deals.
    keys = [
        field.merged(_rank) if column.kind == CARD and column.pair not in suited else field.sql
        for column, field in fields.items()
    ]
    names = [f"k{number}" for number in range(len(keys))]
    keyed = f"SELECT *, {', '.join(map(' AS '.join, zip(keys, names, strict=True)))} FROM hands"
    cases: dict[Case, int] = {}
    rows = [
        (*codes, cases.setdefault(_case(log, bets, fields, codes), len(cases)))
        for codes in log.db.rows(f"SELECT DISTINCT {', '.join(names)} FROM ({keyed})")
    ]
    log.db.put("deals", dict.fromkeys([*names, "kind"], "INT"), rows)
    return list(cases), f"FROM ({keyed}) JOIN deals USING ({', '.join(names)})"


def _rank(value: object) -> object:
    return (value.rank, value.suit is None) if isinstance(value, Card) else value


def _case(
    log: Log, bets: list[str], fields: Mapping[Column, Field], codes: tuple[int, ...]
) -> Case:
    game, rules = log.request.game, log.request.game.rules
    try:
        row = {c: field.value(code) for (c, field), code in zip(fields.items(), codes, strict=True)}
        pairs = _pairs([card for column, card in row.items() if column.kind == CARD], log)
        if SIDE in row and row[SIDE] is None:
            raise InputError(f"{quoted(fields[SIDE].header)} is blank.")
        choice, *others = {row.get(column) for column in _CHOICES} - {None} or [None]
        if others:
            raise InputError("it has both a war and a surrender.")
    except InputError as error:
        return Case(Fault(UNREAD, str(error)))
    is_dealt_on = any(bet.dealt_after_surrender for bet in rules.side_bets.values())
    if choice == SURRENDER and log.shares_hand and not is_dealt_on:
        pairs = pairs[:1]  # the war was that of the others who bet on this hand
    backed, is_swapped = row.get(SIDE, (MAIN, False))
    own = [(dealer, player) for player, dealer in pairs] if is_swapped else pairs
    is_tie = pairs[0][0].rank == pairs[0][1].rank
    if choice == WAR and not (is_tie and rules.war):
        why = " without a tie: the first two cards decide the round" if rules.war else _NO_WAR
        return Case(Fault(IMPOSSIBLE, f"a war{why}."))
    is_silent = is_tie and not choice and len(pairs) == 1 and rules.tie.surrender is not None
    shows_wars = len(log.cards) > 2 or game.strategy == SURRENDER
    is_inferred = bool(is_silent and rules.war and shows_wars)
    gave_up = choice == SURRENDER or is_inferred

    def outcome(bet: str) -> str | Fault | None:
        try:
            hands.check_round(rules, own, gave_up, [bet])
        except TooFewCardsError as error:
            if 2 * len(own) < len(log.cards):
                return Fault(IMPOSSIBLE, str(error))
            if pairs_read(rules, bet) > len(own):
                return Fault(OPEN, "the log has no column for the war cards that decide it.")
        except InputError as error:
            return Fault(IMPOSSIBLE, str(error))
        try:
            hands.check_suits(rules, own, bet)
        except InputError:
            return Fault(UNREAD, f"the {bet} bet reads suits, and a card has none.")
        return hands.outcome_of(rules, bet, own, gave_up)

    outcomes = tuple(map(outcome, bets))
    if isinstance(main := outcomes[0], Fault) and main.kind == IMPOSSIBLE:
        return Case(main)
    ended, wrong = outcomes[bets.index(backed)], False
    if row.get(WINNER) is not None and isinstance(main, str) and isinstance(ended, str):
        gain = paytable(rules, backed)[ended].pays
        wrong = row[WINNER] not in _winners(rules, pairs, gave_up, gain)
    tied = pairs[0][0].rank if is_tie else None
    is_blank = WINNER in row and row[WINNER] is None
    return Case(
        None, backed, outcomes, tied, gave_up or not rules.war, is_inferred, wrong, is_blank
    )


def _pairs(cards: list[Any], log: Log) -> list[Pair]:
    pairs = list(zip(cards[::2], cards[1::2], strict=True))
    whole = list(takewhile(all, pairs))
    if not whole:
        raise InputError("it lacks one of the first two cards.")
    for player, dealer in pairs[len(whole) :]:
        # The dealer's war card may stand on the row of every seat, at war or not.
        if player or (dealer and "seat" not in log.ids):
            raise InputError("it has a war card without the cards that go with it.")
    return whole


def _winners(rules: Rules, pairs: list[Pair], gave_up: bool, gain: Rational) -> set[object]:
    """What a row may call its winner. Logs name a war by its tie, or by how it ended."""
    first, last = (deal_of([pair], rules.ranking, ()).last_pair for pair in (pairs[0], pairs[-1]))
    names: set[object] = {first, SURRENDER if gave_up else last}
    names |= {WON} if gain > 0 else {LOST} if gain < 0 else set()
    if gain and (gave_up or last == LEVEL) and rules.war:
        names.add(HIGHER if gain > 0 else LOWER)
    return names
