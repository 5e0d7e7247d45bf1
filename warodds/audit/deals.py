"""Each distinct deal of a log, read once. Deals that end alike share a case."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from warodds.audit.cells import LOST, VOID, WON, WORDS, Backed
from warodds.audit.coded import Log
from warodds.audit.columns import CARD, DRAWN_SUIT, FACTOR, GAME, SIDE, WINNER
from warodds.audit.raises import has_raise_rows, of_raise
from warodds.audit.seating import IMPOSSIBLE
from warodds.engine import hands, settlement
from warodds.engine.deals import HIGHER, LEVEL, LOWER, Deal, deal_of
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, quoted
from warodds.game.cards import Card, Pair, is_tie
from warodds.game.multiplier import Draw
from warodds.game.rules import MAIN, Rules

UNREAD, OPEN = "unread", "result"
VOID_AT_WAR = "void at war"  # the raise is refunded too


class Fault(NamedTuple):
    """Why a row is not settled: it is UNREAD, IMPOSSIBLE, or left OPEN by the log's columns."""

    kind: str
    words: str


Ending = Deal | Fault | str  # how the cards end for one bet; a text if it was voided


@dataclass(frozen=True)
class Case:
    """All that the cards and words of a row bear on its money."""

    fault: Fault | None = None
    backed: Backed = Backed(MAIN)  # noqa: RUF009
    readings: tuple[tuple[Ending, ...], ...] = ()  # for each way to read the cards, each bet's end
    is_void: bool = False
    tie: Pair | None = None
    gave_up: bool = False
    draw: Draw | None = None
    is_inferred: bool = False  # the tie has no war cards and no choice
    wrong_winner: object = None  # what the row names, if the cards do not give it
    lacks_winner: bool = False


def read_deals(log: Log, bets: list[str], has_seats: bool) -> tuple[list[Case], str]:
    """The cases, and SQL for `hands` with the number of each row's case as `kind`."""
    rules = log.request.game.rules
    suited = max((x for bet in bets if (x := hands.suits_read(rules, bet)) is not None), default=-1)
    kinds = (CARD, *WORDS, FACTOR.kind, DRAWN_SUIT.kind)
    fields = {c: field for c, field in sorted(log.fields.items()) if c.kind in kinds}
    # Suits that no bet reads would make some hundred times as many deals.
    keys = [
        field.merged(_rank) if c.kind == CARD and c.pair > suited else field.sql
        for c, field in fields.items()
    ]
    keys.append(f"({of_raise(log.fields[SIDE])} >= 0)::INT" if has_raise_rows(log) else "0")
    names = [f"k{number}" for number in range(len(keys))]
    keyed = f"SELECT *, {', '.join(map(' AS '.join, zip(keys, names, strict=True)))} FROM hands"
    cases: dict[Case, int] = {}
    rows = []
    for *codes, has_raised in log.db.rows(f"SELECT DISTINCT {', '.join(names)} FROM ({keyed})"):
        try:
            row = {c: x.value(code) for (c, x), code in zip(fields.items(), codes, strict=True)}
            case = _case(log, bets, row, has_raised, has_seats)
        except InputError as error:
            case = Case(Fault(UNREAD, str(error)))
        rows.append((*codes, has_raised, cases.setdefault(case, len(cases))))
    log.db.put("deals", dict.fromkeys([*names, "kind"], "INT"), rows)
    return list(cases), f"FROM ({keyed}) JOIN deals USING ({', '.join(names)})"


def _rank(value: object) -> object:
    return (value.rank, value.suit is None) if isinstance(value, Card) else value


def whole_pairs(cards: list[Any]) -> list[Pair]:
    """The pairs that a row's cards make, up to the first that is not whole."""
    return list(takewhile(all, zip(cards[::2], cards[1::2], strict=True)))


def _case(log: Log, bets: list[str], row: Mapping[Any, Any], raised: bool, has_seats: bool) -> Case:
    game, rules = log.request.game, log.request.game.rules
    for column in (SIDE, GAME, FACTOR, DRAWN_SUIT):
        if column in row and row[column] is None and VOID not in row.values():
            raise InputError(f"{quoted(log.fields[column].header)} is blank. Mend the file.")
    named = (x for x in (row.get(SIDE), row.get(GAME)) if isinstance(x, Backed))
    backed = next(named, Backed(MAIN))
    choices = {x for column, x in row.items() if column != WINNER and x in (WAR, SURRENDER)}
    choices |= {WAR} if raised else set()
    cards = [card for column, card in row.items() if column.kind == CARD]
    pairs = whole_pairs(cards)
    if VOID in row.values():
        ends = [VOID_AT_WAR] if WAR in choices else [VOID]
        if rules.war and not choices and (not pairs or is_tie(*pairs[0])):
            ends.append(VOID_AT_WAR)
        return Case(None, backed, tuple((x, *[VOID] * len(bets[1:])) for x in ends), is_void=True)
    if not pairs:
        raise InputError(
            'it lacks one of the first two cards. To leave out a row such as "Total", give '
            "--read Total=ignore."
        )
    # The dealer's war card may stand on the row of every seat, at war or not.
    if any(cards[2 * len(pairs) :: 2 if has_seats else 1]):
        raise InputError("it has a war card without the cards that go with it. Mend the file.")
    if len(choices) > 1:
        raise InputError("it has both a war and a surrender. Mend the file.")
    is_tied = is_tie(*pairs[0])
    if WAR in choices and not (is_tied and rules.war):
        why = " without a tie" if rules.war else ", which these rules do not have"
        return Case(Fault(IMPOSSIBLE, f"a war{why}."))
    is_dealt_on = any(bet.dealt_after_surrender for bet in rules.side_bets.values())
    if SURRENDER in choices and has_seats and not is_dealt_on:
        pairs = pairs[:1]  # the war may be that of others who bet on this hand
    is_silent = is_tied and not choices and len(pairs) == 1 and rules.tie.surrender is not None
    is_inferred = bool(is_silent and rules.war and (cards[2:] or game.strategy == SURRENDER))
    draw = Draw(row[DRAWN_SUIT], row[FACTOR]) if FACTOR in row and DRAWN_SUIT in row else None
    if draw and rules.multiplier and draw.factor not in rules.multiplier.by_factor:
        return Case(Fault(IMPOSSIBLE, f"a multiplier of {draw.factor}, which is never drawn."))
    case = Case(backed=backed, gave_up=SURRENDER in choices or is_inferred, draw=draw)
    ways = _suitings(rules, pairs)
    if row.get(WINNER) is not None:
        agreeing = [way for way in ways if row[WINNER] in _winners(rules, case, way)]
        is_whole = not is_tied or case.gave_up or pairs[1:] or not rules.war
        case, ways = (
            replace(case, wrong_winner=row[WINNER] if is_whole and not agreeing else None),
            agreeing or ways,
        )
    readings = tuple(
        tuple(_ending(rules, case, x, way if x == MAIN else pairs, len(cards)) for x in bets)
        for way in ways
    )
    reads_suits = any(hands.suits_read(rules, bet) is not None for bet in bets)
    tie = pairs[0] if reads_suits and rules.war else (Card(pairs[0][0].rank),) * 2
    return replace(
        case,
        readings=readings,
        tie=tie if is_tied else None,
        gave_up=case.gave_up or (is_tied and not rules.war),
        is_inferred=is_inferred,
        lacks_winner=WINNER in row and row[WINNER] is None,
    )


def _suitings(rules: Rules, pairs: list[Pair]) -> list[list[Pair]]:
    """The cards; or, where suits decide equal ranks and are not logged, each way they could be."""
    player, dealer = pairs[0]
    if not (rules.suit_order and is_tie(player, dealer) and None in (player.suit, dealer.suit)):
        return [pairs]
    suits = [(0, 1), (1, 0)] if rules.decks == 1 else [(0, 1), (1, 0), (0, 0)]
    return [[(player._replace(suit=a), dealer._replace(suit=b)), *pairs[1:]] for a, b in suits]


def as_backed(pairs: list[Pair], backed: Backed, bet: str) -> list[Pair]:
    """The pairs with the card that a bet is on first."""
    is_swapped = backed == Backed(bet, is_swapped=True)
    return [(dealer, player) for player, dealer in pairs] if is_swapped else pairs


def _ending(rules: Rules, case: Case, bet: str, pairs: list[Pair], columns: int) -> Ending:
    pairs = as_backed(pairs, case.backed, bet)
    try:
        hands.check_round(rules, pairs, case.gave_up, [bet])
    except hands.TooFewCardsError as error:
        if settlement.pairs_read(rules, bet) > len(pairs):
            if 2 * len(pairs) < columns and bet == case.backed.bet == MAIN:
                return Fault(IMPOSSIBLE, str(error))
            return Fault(OPEN, "the log does not show the war cards that decide it.")
    except InputError as error:
        return Fault(IMPOSSIBLE, str(error))
    if rules.multiplier and not case.draw:
        return Fault(OPEN, 'the log lacks the column "multiplier" or "multiplier suit".')
    try:
        hands.check_suits(rules, pairs, bet)
    except InputError:
        return Fault(UNREAD, f"the {bet} bet reads suits, and a card has none. Add the suits.")
    deal = deal_of(pairs, rules.ranking, settlement.conditions(rules, [bet]))
    if not case.draw:
        return deal
    return deal._replace(
        factors=(case.draw.factor_of(pairs[0][0]), case.draw.factor_of(pairs[0][1]))
    )


def _winners(rules: Rules, case: Case, pairs: list[Pair]) -> set[object]:
    """What a row may call its winner. Logs name a war by its tie, or by how it ended."""
    first, last = (deal_of([pair], rules.ranking, ()).last_pair for pair in (pairs[0], pairs[-1]))
    names: set[object] = {first, SURRENDER if case.gave_up else last}
    ending = _ending(rules, case, case.backed.bet, pairs, 0)
    if not isinstance(ending, Deal):
        return names | {WON, LOST}
    gave_up, stake = case.gave_up or not rules.war, settlement.ONE
    outcome = settlement.outcome(rules, case.backed.bet, ending, gave_up, stake)
    if gain := outcome and settlement.paytable(rules, case.backed.bet, stake)[outcome].pays:
        names.add(WON if gain > 0 else LOST)
        if rules.war and (case.gave_up or last == LEVEL):
            names.add(HIGHER if gain > 0 else LOWER)
    return names
