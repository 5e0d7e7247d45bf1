"""What the name of a column means. A name that bears on the game is understood, or refused."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from warodds.audit.results import Request
from warodds.errors import InputError, listed, quoted, word
from warodds.game.rules import MAIN, Rules


class Column(NamedTuple):
    """A kind of column. Money may be of one `bet`; a card is of a `pair` and a `side`."""

    kind: str
    bet: str = ""
    pair: int = 0
    side: int = 0  # 0 for the player, 1 for the dealer


def _names(**kinds: str) -> dict[str, str]:
    return {name.strip(): kind for kind, names in kinds.items() for name in names.split(",")}


CARD, SUIT, STAKE, IGNORE = "card", "suit", "stake", "ignore"
NET, PAID, HOUSE, VAGUE = MONEY = ("net", "paid", "house", "vague")
IDS = ("table", "shoe", "round", "seat")
FIRST_CARDS = (Column(CARD), Column(CARD, side=1))
# Beside "player card", "player" is a person; beside "stake", "bet" is what it is on; beside
# "round", "hand" is one of a round's.
_OTHERWISE = {FIRST_CARDS[0]: Column("seat"), Column(STAKE, MAIN): Column("side")}
_OTHERWISE[Column("round")] = Column("seat")

_IDS = _names(round="round, game round, coup", shoe="shoe", table="table", seat="seat, box, spot")
_WEAK_IDS = _names(round="hand, game, deal", seat="player, user, account, customer, position")
_BOTH = _names(
    net="net, net win, net result, net payout, net profit, profit, profit loss, win loss, pnl, "
    "p l, pl, net pl, net winnings, net gain",
    paid="paid, paid out, returned, return, handed back",
    house="house net, house win, house profit, casino win, ggr, ggy, gross gaming revenue, "
    "gross gaming yield",
    stake="stake, stake level, stake size, bet size, bet level, denomination",
    currency="currency, ccy",
)
_LOG = _BOTH | _names(
    stake="bet, wager, ante, staked",
    vague="win, won, winnings, payout, pay out, payoff, prize, result, outcome",
    raised="raise, raised, war raise, raise bet, raise stake, war bet, war stake, war wager",
    wagered="wagered, turnover, total stake, total bet, total wager, total staked",
    choice="choice, decision, action, tie choice, tie decision, tie action, on tie, war decision",
    went="war, went to war, go to war, at war, is war",
    gave_up="surrender, surrendered, fold, folded, is surrender",
    side="side, backed, side backed, bet on, bet type, bet side, selection, pick",
    winner="winner, winning side, who won",
    count="count, n, hands, rounds, frequency",
)
_TOTALS = _BOTH | _names(
    count="rounds, games, hands, plays, count, game rounds, game count, round count, hand count",
    wagered="turnover, handle, wagered, wagers, staked, stakes, coin in, total bet, total bets, "
    "total stake, total wager",
    win="win, wins, won, winnings, payout, payouts, prizes, coin out",
    bet="bet, wager, bet type, wager type, bet name",
    label="label",
)
_EXAMPLES = ("rounds, turnover, win, stake, label", "player card, choice, stake, net, paid")
_FILLER = {"of", "the", "s", "in", "amount", "amt", "value", "played", "usd", "eur", "gbp"}
_ID_WORDS = {"id", "no", "nr", "num", "number", "ref", "reference", "code", "name", "uuid"}
_ASIDE = {"time", "date", "timestamp", "burn", "burnt", "burned", "balance"}
_STATED = {"rtp", "hold", "margin", "edge", "%"}  # figures that are worked out afresh
_MAIN_WORDS = ("main", "initial", "base", "original", "opening")
_PAIR_WORDS = {"first": 1, "initial": 1, "second": 2, "third": 3, "fourth": 4}
_GAME_WORDS = re.compile(
    r"\b(card|rank|suit|war|tie|draw|stake|bet|wager|ante|raise|win|winning|won|net|paid|pay|payout"
    r"|return|turnover|bonus|jackpot|commission|fee|surrender|fold|deck|strategy|paytable|result)"
    r"(s|ed|d)?\b"
)


def read_header(header: Sequence[str], request: Request) -> list[Column]:
    """The meaning of each column of a log, or of totals if no column is a card."""
    names = [request.readings.get(word(name), name) for name in header]
    rules = request.game.rules
    is_log = any((card := _card(_words(name), rules)) and not card[1] for name in names) or all(
        any((card := _card(_words(name), rules)) and card[0] == first for name in names)
        for first in FIRST_CARDS
    )
    found = [_meaning(name, rules, is_log) for name in names]
    firm = {column for column, is_weak in found if not is_weak}
    columns, problems = [], []
    for name, typed, (column, is_weak) in zip(header, names, found, strict=True):
        if is_weak and column in firm:
            is_of_a_game = column == Column("round") and "hand" not in _words(name)
            other = None if is_of_a_game else _OTHERWISE.get(column or Column(IGNORE))
            column = other if other and other not in firm else Column(IGNORE)
        if column is None and (typed != name or _GAME_WORDS.search(" ".join(_words(name)))):
            problems.append(
                f"the column {quoted(typed)} is not understood under {rules.label}: give --read "
                f'"{name}=ignore", or its meaning there: {_EXAMPLES[is_log]} and so on.'
            )
        columns.append(column or Column(IGNORE if is_log else "label"))
    for column in dict.fromkeys(columns):
        same = [quoted(name) for name, own in zip(header, columns, strict=True) if own == column]
        if len(same) > 1 and column.kind not in (*IDS, IGNORE, "label", VAGUE):
            problems.append(f'{listed(same)} mean the same: give --read "NAME=ignore" for one.')
    if problems:
        raise InputError(*problems)
    _check_complete(columns, is_log)
    return columns


def count_known(names: Collection[str], request: Request) -> int:
    """How many of these could name a column."""
    meant = [request.readings.get(word(name), name) for name in names]
    rules = request.game.rules
    return max(
        len({_meaning(name, rules, is_log)[0] for name in meant} - {None, Column(IGNORE)})
        for is_log in (True, False)
    )


def _check_complete(columns: list[Column], is_log: bool) -> None:
    kinds = {column.kind for column in columns}
    cards = [column for column in columns if column.kind in (CARD, SUIT)]
    pairs = range(max((card.pair for card in cards), default=0) + 1) if is_log else ()
    missing = [
        f"{who}{' war' * bool(pair)} card" + f" {pair}" * (pair > 1)
        for pair in pairs
        for side, who in enumerate(("player", "dealer"))
        if Column(CARD, "", pair, side) not in cards
    ]
    if not is_log:
        needed = {"rounds": {"count"}, "turnover": {"wagered"}, "win": {"win", *MONEY}}
        missing = [name for name, any_of in needed.items() if not any_of & kinds]
    if missing:
        raise InputError(
            f"{'a hand log needs' if is_log else 'no column is a card, and totals need'} a column "
            f'for {listed(map(quoted, missing))}: name it with --read "NAME={missing[0]}".'
        )


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace("PnL", "pnl").replace("#", " no "))
    words = re.findall(r"[^\W\d_]+|\d+|%", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", spaced.lower()))
    return [each for each in words if each not in _FILLER]


def _meaning(name: str, rules: Rules, is_log: bool) -> tuple[Column | None, bool]:
    """The column, and whether it gives way to a plainer name for the same."""
    words = _words(name)
    plain = " ".join(each for each in words if each not in _ID_WORDS)
    has_id = plain != " ".join(words)
    if words == [IGNORE] or (_ASIDE if is_log else _STATED).intersection(words):
        return Column(IGNORE), False
    if not is_log:
        kind = _kind(" ".join(words), _TOTALS) or _kind(plain, _TOTALS)
        return (Column(kind, MAIN * (kind == STAKE)) if kind else None), False
    if not has_id and (card := _card(words, rules)):
        return card
    if plain in _IDS or (plain in _WEAK_IDS and (has_id or plain != "game")):
        return Column((_IDS | _WEAK_IDS)[plain]), plain not in _IDS
    if has_id and plain != "currency":
        return Column(IGNORE), False
    if not words and re.search("amount|amt", name, re.I):
        return Column(STAKE, MAIN), False
    if kind := _kind(plain, _LOG):
        is_total = kind in MONEY and "total" in words
        is_bare = name.strip().lower() in ("bet", "wager")
        return Column(kind, MAIN if kind == STAKE else "total" * is_total), is_bare
    return _of_one_bet(plain, rules), False


def _kind(phrase: str, names: dict[str, str]) -> str | None:
    bare = re.sub("^(total )?(players? )?|( total)?( to players?)?$", "", phrase)
    kind = names.get(phrase) or names.get(bare)
    return None if kind == STAKE and "total" in phrase else kind


def _of_one_bet(phrase: str, rules: Rules) -> Column | None:
    names = dict.fromkeys(_MAIN_WORDS, MAIN)
    if len(rules.side_bets) == 1:
        names |= dict.fromkeys(("side", "sidebet"), next(iter(rules.side_bets)))
    for bet, terms in rules.side_bets.items():
        names |= {" ".join(_words(name)): bet for name in (bet, *terms.also_called)}
    for name in sorted(names, key=len, reverse=True):
        if f" {name} " in f" {phrase} ":
            rest = " ".join(f" {phrase} ".replace(f" {name} ", " ", 1).split())
            rest = rest.removeprefix("side ") or "bet" * (name == "sidebet")
            kind = _LOG.get(rest) or _LOG.get(rest.removeprefix("bet "))
            if kind in (STAKE, *MONEY):
                return Column(kind, names[name])
    return None


def _card(words: list[str], rules: Rules) -> tuple[Column, bool] | None:
    """A card's or a suit's column, and whether it has only the name of a side."""
    sides = dict.fromkeys(("player", "players", "p"), 0)
    sides |= dict.fromkeys(("dealer", "dealers", "d", "banker", "house", "croupier"), 1)
    sides |= {"".join(_words(name)): side for side, name in enumerate(rules.sides)}
    text = re.sub(r"(?<=\S)(war|card)", r" \1", " ".join(words))
    named = [sides[each] for each in text.split() if each in sides]
    rest = [each for each in text.split() if each not in sides]
    places = [
        _PAIR_WORDS.get(x) or int(x)
        for x in rest
        if re.fullmatch(r"[1-9]\d?", x, re.A) or x in _PAIR_WORDS
    ]
    own = [each for each in rest if each in ("card", "cards", "rank", "suit", "war", "hand", "up")]
    if len(named) != 1 or len(places) > 1 or len(own) + len(places) < len(rest):
        return None
    pair = (places[0] if places else 1) - ("war" not in own)
    return Column(SUIT if "suit" in own else CARD, "", pair, named[0]), not rest
