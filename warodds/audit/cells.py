"""What the cells of a column mean. Each distinct text is read once, beside all the others."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from sympy import Rational

from warodds.amounts import Amount, decimal_mark
from warodds.audit.results import Request
from warodds.engine.deals import HIGHER, LEVEL, LOWER
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, listed, quoted, word
from warodds.exact import read_decimal
from warodds.game.cards import ACE, Card
from warodds.game.rules import MAIN, Rules
from warodds.game.spellings import RANK_OF, SUIT_OF, read_spelt, tidy
from warodds.meanings import IGNORE

FAULTY = "\x1f"  # parts a cell's text from the reason why it cannot be trusted
WON, LOST = "win", "lose"  # for the side that was backed
VOID, SETTLED, RAISE, THIS_GAME = "void", "settled", "raise", "this game"
FLAGS = {"went": WAR, "gave_up": SURRENDER, "void": VOID}  # what a yes means in each column
SCALES = {"cents": 2, "thousandths": 3, "millionths": 6, "thousands": -3}  # decimal places
WORDS = ("choice", "winner", "side", "status", "game", *FLAGS)

_BLANKS = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan", "null", "none", "\\n"}
_COURT = {str(number): RANK_OF[name] for number, name in enumerate("jqka", 11)}
_FLOAT_NOISE = re.compile(r"-?(?=[\d.]{16,}$)\d+\.\d*(0{7}|9{7})\d{1,4}")


def _meaning(meaning: object, names: str) -> dict[str, object]:
    return dict.fromkeys(names.split(", "), meaning)


_GIVEN_UP = _meaning(SURRENDER, "surrender, surrendered, fold, folded, forfeit")
_CHOICES = _meaning(WAR, "war, go to war, went to war, raise, raised") | _GIVEN_UP
_VOIDS = _meaning(VOID, "void, voided, cancelled, canceled, refunded, aborted, misdeal")
_SETTLED = _meaning(SETTLED, "settled, resolved, complete, completed, finished, closed, ok, valid")
_RESULTS = _meaning(WON, "win, won, w, war won, war win")
_RESULTS |= _meaning(LOST, "lose, loss, lost, l, war lost, war loss, war lose")


class Backed(NamedTuple):
    """What a row's stake is on."""

    bet: str
    is_swapped: bool = False  # it is on the second of the rules' sides


class Money(NamedTuple):
    """An amount, with the decimal places and the currency that it is written with."""

    value: Rational
    places: int
    currency: str

    @property
    def is_bare(self) -> bool:
        """Whether it is a whole number with no currency, whose unit may be one of SCALES."""
        return self.value.q == 1 and self.places < 2 and not self.currency


def about_scale(name: str) -> str:
    """The question whether amounts are in one of SCALES."""
    return (
        f'the amounts may be in {name}. If they are, give --read "amount scale={name}". If not, '
        'give --read "amount scale=as written".'
    )


def clean(text: str) -> str:
    """A cell without the padding and quotes that exports leave around it."""
    return " ".join(re.sub(r"""^\s*(=?"(.*)"|'(.*))\s*$""", r"\2\3", text).split())


def read_cell(text: str, read: Callable[[str], object], readings: Mapping[str, str]) -> object:
    """The value of a text: None where it is blank, and an InputError where it has none."""
    text, _, problem = text.partition(FAULTY)
    if problem:
        return InputError(problem)
    text = clean(text)
    is_blank = text.lower() in _BLANKS
    # A reading holds in the columns where it makes sense: "T=Tiger" leaves the ten alone.
    if meant := readings.get("blank" if is_blank else text.lower()):
        with suppress(InputError):
            return None if meant == "blank" else read(meant)
    try:
        return None if is_blank else read(text)
    except InputError as error:
        return InputError(*error.problems)


def renamed(known: Mapping[str, int], readings: Mapping[str, str]) -> dict[str, int]:
    """The names of ranks or of suits, with those that the user has given."""
    return {**known, **{tidy(x): known[name] for x, name in readings.items() if name in known}}


def card_reader(texts: Collection[str], readings: Mapping[str, str]) -> Callable[[str], Card]:
    """A reader for cards. 11 to 14 are jack to ace only where no card suggests otherwise."""
    ranks, suits = renamed(RANK_OF, readings), renamed(SUIT_OF, readings)
    spelt = " ".join(tidy(clean(text)) for text in texts)
    if not re.search(r"[jqk]|(?<!\d)0", spelt) and ranks.get("1", ACE) == ACE:
        ranks = _COURT | ranks

    def read(text: str) -> Card:
        with suppress(InputError):
            return read_spelt(text, ranks, suits)
        raise InputError(
            f"{quoted(text)} is not a known card. Say what its rank or its suit means, as in "
            '--read 1=A or --read "Coeurs=hearts".'
        )

    return read


def word_reader(kind: str, texts: Collection[str], request: Request) -> Callable[[str], object]:
    """A reader for choices, winners, statuses, games or what was backed."""
    names = _vocabulary(kind, request.game.rules)
    meant = {names.get(_phrase(request.readings.get(word(text), text))) for text in texts}
    if kind == "side" and request.game.rules.war:
        # Beside a name for the main bet, "war" is the raise. Alone, it is the game's own name.
        names.setdefault("war", Backed(RAISE if Backed(MAIN) in meant else MAIN))
    usual = {meaning: name for name, meaning in reversed(names.items())}
    for meaning, name in usual.items() if kind in ("choice", "winner", "side") else ():
        rivals = (x for x in usual.values() if not x.startswith(f"{name} "))
        if [other[:1] for other in rivals].count(name[:1]) == 1:
            names.setdefault(name[:1], meaning)

    def read(text: str) -> object:
        if _phrase(text) in names:
            return names[_phrase(text)]
        options = listed([*reversed(usual.values()), "blank"], "or")
        raise InputError(
            f'{quoted(text)} is not known. Give --read "{text}=MEANING", where that is {options}. '
            f'To leave such rows out, give --read "{text}={IGNORE}".'
        )

    return read


def _phrase(text: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_/:()]", " ", clean(text))
    return re.sub(r"(?<!^war) (wins?|won|(side )?(bet|wager))$", "", word(words))


def _vocabulary(kind: str, rules: Rules) -> dict[str, object]:
    sides = list(map(_phrase, rules.sides))
    if kind in FLAGS:
        own = _VOIDS if kind == "void" else _CHOICES
        return (
            _meaning(FLAGS[kind], "yes, y, true, t, 1") | _meaning(None, "no, n, false, f, 0") | own
        )
    if kind in ("choice", "status"):
        return dict(_CHOICES) if kind == "choice" else _SETTLED | _VOIDS
    if kind == "winner":
        names = dict[str, object](zip(sides or ("player", "dealer"), (HIGHER, LOWER), strict=True))
        names |= _meaning(LEVEL, "tie, draw, tied")
        if rules.war:
            names |= _meaning(LEVEL, "war, push, war tied, war tie")
        if not sides:
            names |= _meaning(LOWER, "house, banker")
        return names | _RESULTS | _GIVEN_UP | _VOIDS
    bets = _meaning(Backed(MAIN), "main, ante, initial, base, player")
    if sides:
        bets = {sides[0]: Backed(MAIN), sides[1]: Backed(MAIN, True), MAIN: Backed(MAIN)}
    if rules.war and kind == "side":
        bets |= _meaning(Backed(RAISE), "raise, war raise, go to war")
    for bet, terms in rules.side_bets.items():
        bets |= {_phrase(name): Backed(bet) for name in (bet, *terms.also_called)}
        if len(rules.side_bets) == 1:
            bets |= _meaning(Backed(bet), "side, side bets, sidebet, sidebets")
        for index, side in enumerate(sides):  # "Tiger Big" is the same bet on the other card
            bets[f"{side} {_phrase(bet)}"] = Backed(bet, bool(index))
    if kind == "side":
        return bets
    # A game's name may be followed by a bet's, as in "Casino War - tie bet".
    games = _game_names(rules)
    with_bets = {f"{game} {name}": bet for game in games for name, bet in bets.items()}
    return dict.fromkeys(games, THIS_GAME) | with_bets | bets


def _game_names(rules: Rules) -> list[str]:
    usual = ["casino war", "war"] if rules.war else [" ".join(rules.sides) or THIS_GAME]
    return [THIS_GAME, *map(_phrase, (rules.name, rules.name.partition(",")[0], *usual))]


def mentions_game(text: str, rules: Rules) -> bool:
    """Whether a label has this game's name in it, as "Casino War 2" does."""
    return any(f" {name} " in f" {_phrase(text)} " for name in _game_names(rules))


def money_reader(
    texts: Collection[str], separator: str, request: Request, shift: int = 0
) -> Callable[[str], Money]:
    """A reader for amounts, whose decimal mark is the one that they show between them.

    The mark is then moved left by `shift` places.
    """
    own = request.game.rules.currency
    mark = {"point": ".", "comma": ","}.get(request.readings.get("decimal", ""))
    mark = mark or decimal_mark(Amount.of(clean(x), own) for x in texts if "." in x or "," in x)
    if separator in ",":  # only commas between cells show that one within a cell groups digits
        mark = mark or "."

    def read(text: str) -> Money:
        amount = Amount.of(text, own)
        if not amount.marks:
            raise InputError(f"{quoted(text)} is not an amount.")
        try:
            numeral = amount.numeral(mark)
        except InputError:
            raise InputError(
                f"{quoted(text)} may have thousands or decimals: give --read decimal=point or "
                "--read decimal=comma."
            ) from None
        if _FLOAT_NOISE.fullmatch(numeral):  # as a program prints 0.1 + 0.2
            numeral = f"{Decimal(numeral):.12g}"
        value, places = read_decimal(numeral)
        return Money(value / Rational(10) ** shift, places + shift, amount.currency)

    return read
