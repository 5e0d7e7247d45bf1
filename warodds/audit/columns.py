"""What the name of a column means. A name is known whole, or declared, or it is open."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from warodds.amounts import CODES
from warodds.audit.results import Request
from warodds.errors import InputError, listed, quoted, word
from warodds.game.rules import MAIN, Rules
from warodds.meanings import IGNORE


class Column(NamedTuple):
    """A kind of column. Money may be of one `bet`; a card is of a `pair` and a `side`."""

    kind: str
    bet: str = ""
    pair: int = 0
    side: int = 0  # 0 for the player, 1 for the dealer


CARD, SUIT, STAKE, RAISED, WAGERED = "card", "suit", "stake", "raised", "wagered"
UNKNOWN, VAGUE, ALL_BETS = "unknown", "vague", "total"
NET, PAID, HOUSE, WINNINGS = MONEY = ("net", "paid", "house", "winnings")
LABELS = ("table", "shoe", "seat", "dealer", "player", "session", "day", "label")
IDS = ("round", "entry", *LABELS)  # these are kept as text
MAIN_STAKE, SIDE, WINNER, COUNT = Column(STAKE, MAIN), *map(Column, ("side", "winner", "count"))
GAME, CURRENCY, FACTOR, DRAWN_SUIT = map(Column, ("game", "currency", "factor", "drawn"))

_FILLER = {"of", "the", "s", "in", "amount", "amt", "value", "played", *map(str.lower, CODES)}
_ID_WORDS = {"id", "no", "nr", "num", "number", "ref", "reference", "code", "name", "uuid"}


def words_of(name: str) -> list[str]:
    """The words of a name that bear on its meaning."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("PnL", "pnl").replace("#", " no "))
    words = re.findall(r"[^\W\d_]+|\d+|%", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", spaced.lower()))
    return [each for each in words if each not in _FILLER]


def _names(**kinds: str) -> dict[str, str]:
    return {" ".join(words_of(x)): kind for kind, names in kinds.items() for x in names.split(",")}


# Any of these may be followed by "id", "name" and the like.
_LABELS = _names(
    table="table",
    shoe="shoe",
    seat="seat, box, spot, position",
    dealer="dealer, croupier",
    player="player, user, username, account, customer, patron",
    session="session",
    day="date, day, time, timestamp, datetime, date time, time stamp, ts, gaming day, gaming date, "
    "game date, game time, round time, start time, end time, started at, ended at, created at, "
    "settled at, at, time utc, timestamp utc, date utc",
    label="label, month, week, quarter, year, period, shift, channel, platform, device, site, "
    "operator, brand, casino, venue, studio, region, country",
    game="game, product, game type",
    currency="currency, ccy",
)
_ROUNDS = _names(round="round, game round, coup")
_NUMBERED = _names(round="hand, deal, game", entry="bet, wager, txn, transaction, ticket, entry")
_BOTH = _names(
    net="net, net win, net result, net payout, net profit, profit, profit loss, win loss, pnl, "
    "p l, pl, net pl, net winnings, net gain",
    paid="paid, paid out, returned, return, handed back",
    house="house net, house win, house profit, casino win, ggr, ggy, gross gaming revenue, "
    "gross gaming yield",
    stake="stake, stake level, stake size, bet size, bet level, denomination",
)
_LOG = _BOTH | _names(
    stake="bet, wager, ante, staked",
    vague="win, won, winnings, payout, pay out, payoff, prize, result, outcome",
    winnings="winnings only",
    raised="raise, raised, war raise, raise bet, raise stake, war bet, war stake, war wager",
    wagered="wagered, turnover, total stake, total bet, total wager, total staked",
    choice="choice, decision, action, tie choice, tie decision, tie action, on tie, war decision",
    went="war, went to war, go to war, at war, is war",
    gave_up="surrender, surrendered, fold, folded, is surrender",
    side="side, backed, side backed, bet on, bet type, wager type, bet side, selection, pick",
    winner="winner, winning side, who won",
    status="status, state, round status, round state, bet status, game status",
    void="void, voided, is void, is voided, cancelled, canceled, is cancelled",
    count="count",
)
_DRAW = _names(factor="multiplier", drawn="multiplier suit, lightning suit, drawn suit")
_TOTALS = _BOTH | _names(
    count="rounds, games, hands, plays, count, game rounds, game count, round count, hand count, "
    "number of rounds, number of games, number of hands, no of rounds, no of games",
    wagered="turnover, handle, wagered, wagers, staked, stakes, coin in, total bet, total bets, "
    "total stake, total wager",
    vague="win, wins, won, winnings, payout, payouts, prizes, coin out",
    side="bet, wager, bet type, wager type, bet name",
    rtp="rtp, rtp %, actual rtp, actual rtp %, payout %, return %, return to player",
    hold="hold, hold %, actual hold, actual hold %, margin, margin %",
)
_MAIN_WORDS = ("main", "initial", "base", "original", "opening", "ante")
_PAIR_WORDS = {"first": 1, "initial": 1, "second": 2, "third": 3, "fourth": 4}
# What a short name means if another column has its first meaning: beside "player card", "player"
# is a person; beside "stake", "bet" is what it is on; beside "round", "hand" is one of a round's.
_OTHERWISE = {"player": "player", "dealer": "dealer", "croupier": "dealer", "game": "game"}
_OTHERWISE |= {"bet": "side", "wager": "side", "hand": "seat"}
_FULL, _SHORT, _GENERIC = range(3)  # names of one column: "tiger card", "tiger" and "dealer"


def read_header(header: Sequence[str], request: Request) -> list[Column]:
    """The meaning of each column of a log, or of totals if no column is a card."""
    names, rules = [request.readings.get(word(name), name) for name in header], request.game.rules
    cards = [card for name in names if (card := _card(words_of(name), rules))]
    is_log = any(rank == _FULL for _, rank in cards) or len({column for column, _ in cards}) > 1
    found = [_meaning(name, rules, is_log) for name in names]
    has_money = any(
        column.kind in (*MONEY, VAGUE) and not {"result", "outcome"} >= set(words_of(name))
        for name, (column, _) in zip(names, found, strict=True)
    )
    columns, problems = [], []
    for name, meant, (column, rank) in zip(header, names, found, strict=True):
        if not (words_of(meant) or has_money):  # alone, "amount" may be what was paid
            column = Column(UNKNOWN)
        elif any(other == column and better < rank for other, better in found):
            column = Column(_OTHERWISE.get(words_of(meant)[0], UNKNOWN))
        if column.kind == UNKNOWN and meant != name:
            problems.append(
                f"{quoted(meant)} is no column of {'a hand log' if is_log else 'totals'} under "
                f"{rules.label}. Use one such as {examples(is_log)}, or {IGNORE}."
            )
        is_label = column.kind == UNKNOWN and word(name) == request.by
        columns.append(Column("label") if is_label else column)
    for column in dict.fromkeys(columns):
        same = [quoted(name) for name, own in zip(header, columns, strict=True) if own == column]
        if len(same) > 1 and column.kind not in (*IDS, IGNORE, UNKNOWN, VAGUE):
            problems.append(f'{listed(same)} mean the same: give --read "NAME={IGNORE}" for one.')
    if missing := _missing(columns, is_log):
        problems.append(
            f"{'a hand log needs' if is_log else 'no column is a card, and totals need'} a column "
            f'for {listed(map(quoted, missing))}: name it with --read "NAME={missing[0]}". '
            "For a file of another shape, give --query."
        )
    if problems:
        raise InputError(*problems)
    return columns


def examples(is_log: bool) -> str:
    """Some of the meanings that a column can be given."""
    return "stake, net, paid, choice or label" if is_log else "rounds, turnover, paid or label"


def header_scorer(request: Request) -> Callable[[Sequence[str]], int]:
    """A function that counts how many of some texts could name a column."""

    @cache
    def meaning(name: str, is_log: bool) -> Column:
        return _meaning(name, request.game.rules, is_log)[0]

    def score(names: Sequence[str]) -> int:
        # Most rows are data, whose cells differ mainly in their numbers.
        texts = {re.sub(r"\d+", "1", request.readings.get(word(name), name)) for name in names}
        found = ({meaning(text, is_log) for text in texts} for is_log in (True, False))
        return max(len(each - {Column(UNKNOWN)}) for each in found)

    return score


def _missing(columns: list[Column], is_log: bool) -> list[str]:
    if not is_log:
        kinds = {column.kind for column in columns}
        needed = {"rounds": {COUNT.kind}, "turnover": {WAGERED}, "win": {VAGUE, *MONEY}}
        return [name for name, any_of in needed.items() if not any_of & kinds]
    last = max(column.pair for column in columns)
    names = ["card", "war card", *(f"war card {pair}" for pair in range(2, last + 1))]
    return [
        f"{who} {names[pair]}"
        for pair in range(last + 1)
        for side, who in enumerate(("player", "dealer"))
        if Column(CARD, "", pair, side) not in columns
    ]


def _meaning(name: str, rules: Rules, is_log: bool) -> tuple[Column, int]:
    """The column, and the name's rank: it gives way to a fuller name for the same."""
    words = words_of(name)
    phrase, named = " ".join(words), " ".join(each for each in words if each not in _ID_WORDS)
    if phrase == IGNORE:
        return Column(IGNORE), _FULL
    if is_log:
        if card := _card(words, rules):
            return card
        if named in _NUMBERED and (named != phrase or named in ("hand", "deal")):
            return Column(_NUMBERED[named]), _SHORT if _NUMBERED[named] == "round" else _FULL
        if kind := _ROUNDS.get(named) or (rules.multiplier and _DRAW.get(phrase)):
            return Column(kind), _FULL
        if not words and re.search("amount|amt", name, re.I):
            return MAIN_STAKE, _FULL
    if named in _LABELS:
        return Column(_LABELS[named]), _FULL
    known = _LOG if is_log else _TOTALS
    kind = known.get(phrase) or known.get(re.sub("^(total )?(players? )?| total$", "", phrase))
    if kind == STAKE and "total" not in words:
        return MAIN_STAKE, _SHORT if phrase in ("bet", "wager") else _FULL
    if kind and kind != STAKE:
        is_of_all = is_log and "total" in words and kind in (*MONEY, VAGUE)
        return Column(kind, ALL_BETS if is_of_all else ""), _FULL
    return _of_one_bet(phrase, rules, is_log), _FULL


def _of_one_bet(phrase: str, rules: Rules, is_log: bool) -> Column:
    names = dict.fromkeys(_MAIN_WORDS, MAIN)
    if len(rules.side_bets) == 1:
        names |= dict.fromkeys(("side", "sidebet"), next(iter(rules.side_bets)))
    for bet, terms in rules.side_bets.items():
        names |= {" ".join(words_of(name)): bet for name in (bet, *terms.also_called)}
    for name in sorted(names, key=len, reverse=True):
        if f" {name} " in f" {phrase} ":
            rest = " ".join(f" {phrase} ".replace(f" {name} ", " ", 1).split())
            rest = rest.removeprefix("side ") or ("bet" if name == "sidebet" else "")
            kind = _LOG.get(rest) or _LOG.get(rest.removeprefix("bet "), "")
            if (kind, names[name]) == (WAGERED, MAIN) or (
                is_log and kind in (STAKE, VAGUE, *MONEY)
            ):
                return Column(kind, names[name])
    return Column(UNKNOWN)


def _card(words: list[str], rules: Rules) -> tuple[Column, int] | None:
    """A card's or a suit's column, and the rank of its name."""
    sides = dict.fromkeys(("player", "players", "p"), 0)
    sides |= dict.fromkeys(("dealer", "dealers", "d", "banker", "house", "croupier"), 1)
    of_rules = {"".join(words_of(name)): side for side, name in enumerate(rules.sides)}
    sides |= of_rules
    words = re.sub(r"(?<=\S)(war|card)", r" \1", " ".join(words)).split()
    named = [sides[each] for each in words if each in sides]
    rest = [each for each in words if each not in sides]
    places = [
        _PAIR_WORDS.get(x) or int(x)
        for x in rest
        if re.fullmatch(r"[1-9]\d?", x, re.A) or x in _PAIR_WORDS
    ]
    own = [each for each in rest if each in ("card", "cards", "rank", "suit", "war", "hand", "up")]
    if len(named) != 1 or len(places) > 1 or len(own) + len(places) < len(rest):
        return None
    pair = (places[0] if places else 1) - ("war" not in own)
    rank = _FULL if rest else _SHORT if words[0] in of_rules else _GENERIC
    return Column(SUIT if "suit" in own else CARD, "", pair, named[0]), rank
