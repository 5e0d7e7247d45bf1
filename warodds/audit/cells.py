"""What the cells of a column mean. Each distinct text is read once, beside all the others."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from sympy import Rational

from warodds.audit.currencies import SIGN
from warodds.audit.results import Request
from warodds.engine.deals import HIGHER, LEVEL, LOWER
from warodds.engine.strategy import SURRENDER, WAR
from warodds.errors import InputError, listed, quoted, word
from warodds.exact import read_decimal
from warodds.game.cards import Card
from warodds.game.rules import MAIN, Rules
from warodds.game.spellings import card_of, split_card

T = TypeVar("T")
FAULTY = "\x1f"  # parts a cell's text from the reason why it cannot be trusted
WON, LOST = "win", "lose"  # for the side that was backed
FLAGS = {"went": WAR, "gave_up": SURRENDER}  # columns of yes and no, and what a yes chooses

_BLANKS = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "nan", "null", "none", "\\n"}
_COURT = dict(zip(("11", "12", "13", "14"), "jqka", strict=True))
_POINTED = re.compile(
    r"([1-9]\d{0,2}(,\d\d)*(,\d{3})+|\d*)(\.\d*)?(?<=[\d.])(e[-+]?\d+)?", re.A | re.I
)
_SWAP = str.maketrans(".,", ",.")
_CHOICES = dict.fromkeys(("war", "go to war", "went to war", "raise", "raised"), WAR)
_CHOICES |= dict.fromkeys(("surrender", "surrendered", "fold", "folded", "forfeit"), SURRENDER)
_RESULTS = dict.fromkeys(("win", "won", "war won", "war win"), WON)
_RESULTS |= dict.fromkeys(("lose", "loss", "lost", "war lost", "war loss", "war lose"), LOST)


def clean(text: str) -> str:
    """A cell without the padding and quotes that exports leave around it."""
    return " ".join(re.sub(r"""^\s*(=?"(.*)"|'(.*))\s*$""", r"\2\3", text).split())


def each_cell(
    texts: Sequence[str], read: Callable[[str], T], request: Request, are_amounts: bool
) -> list[Any]:
    """The value of each text: None where it is blank, and an InputError where it has none."""

    def value(text: str) -> T | InputError | None:
        text, _, problem = text.partition(FAULTY)
        if problem:
            return InputError(problem)
        text = clean(text)
        is_blank = text.lower() in _BLANKS
        # A reading holds in the columns where it makes sense: "T=Tiger" leaves the ten alone.
        meant = request.readings.get("blank" if is_blank else text.lower())
        if meant and not (are_amounts and text.isdigit()):
            with suppress(InputError):
                return None if meant == "blank" else read(meant)
        try:
            return None if is_blank else read(text)
        except InputError as error:
            return InputError(*error.problems)

    return list(map(value, texts))


def card_reader(texts: Collection[str], readings: Mapping[str, str]) -> Callable[[str], Card]:
    """A reader for cards, among which "1" is an ace only if it can be nothing else."""
    ranks = {split_card(clean(text))[0] for text in texts if word(clean(text)) not in readings}
    meant = {rank: readings[rank].lower() for rank in ranks & readings.keys()}
    meant = {rank: name for rank, name in meant.items() if _is_rank(name)}
    has_letters = bool(ranks & {"j", "q", "k", "jack", "queen", "king"})
    if has_letters and ranks & {"10", "t", "ten"} and not ranks & {"a", "ace"}:
        meant.setdefault("1", "a")
    if not has_letters:
        if unsure := sorted(ranks & {"0", "1"} - meant.keys()):
            raise InputError(
                f"the cards are numbers, and the file does not settle what {quoted(unsure[-1])} "
                'is: say so, as in --read "1=A".'
            )
        meant = ({} if "0" in ranks else _COURT) | meant

    def read(text: str) -> Card:
        rank, suit = split_card(text)
        if rank == "1" and rank not in meant:
            raise InputError(f'{quoted(text)} may be an ace or a ten: say so, as in --read "1=A".')
        return card_of(meant.get(rank, rank), suit, text)

    return read


def _is_rank(name: str) -> bool:
    with suppress(InputError):
        return bool(card_of(name, "", name))
    return False


def word_reader(kind: str, texts: Collection[str], rules: Rules) -> Callable[[str], object]:
    """A reader for choices, winners or what was backed. An initial must have one meaning."""
    names = _vocabulary(kind, rules)
    spelt = {names.get(_phrase(text)) for text in texts}

    def read(text: str) -> object:
        if (phrase := _phrase(text)) in names:
            return names[phrase]
        fits = {names[name]: name for name in reversed(names) if name[0] == phrase}
        if len(fits) > 1:  # the file settles it if it spells out the other meanings
            fits = {meaning: name for meaning, name in fits.items() if meaning not in spelt} or fits
        if kind == "winner" and len(fits) > 1 and fits.get(LEVEL) in ("draw", "push", "war"):
            del fits[LEVEL]  # D is the dealer or the dragon, and W is a win
        if len(fits) == 1:
            return next(iter(fits))
        meanings = (fits or {names[name]: name for name in reversed(names)}).values()
        said = "may be" if fits else "is not known, and may be blank,"
        raise InputError(
            f"{quoted(text)} {said} {listed(sorted(meanings), 'or')}: say which with "
            f'--read "{text}=...".'
        )

    return read


def _phrase(text: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", clean(text))
    return re.sub(r"(?<!^war) (wins?|won|bet)$", "", word(words))


def _vocabulary(kind: str, rules: Rules) -> dict[str, object]:
    sides = list(map(_phrase, rules.sides))
    if kind in FLAGS:
        yes = dict.fromkeys(("yes", "true", "1"), FLAGS[kind])
        return {**yes, **dict.fromkeys(("no", "false", "0")), **_CHOICES}
    if kind == "choice":
        return dict(_CHOICES)
    if kind == "winner":
        names = dict(zip(sides or ("player", "dealer"), (HIGHER, LOWER), strict=True))
        ties = ["tie", "draw", "tied", *["war", "push", "war tied", "war tie"] * bool(rules.war)]
        names |= {} if sides else {"house": LOWER, "banker": LOWER}
        given_up = {name: SURRENDER for name, choice in _CHOICES.items() if choice == SURRENDER}
        return {**names, **dict.fromkeys(ties, LEVEL), **_RESULTS, **given_up}
    backed: dict[str, object] = dict.fromkeys((MAIN, "player", "war", "ante"), (MAIN, False))
    if sides:
        backed = {sides[0]: (MAIN, False), sides[1]: (MAIN, True), MAIN: (MAIN, False)}
    for bet, terms in rules.side_bets.items():
        backed |= {_phrase(name): (bet, False) for name in (bet, *terms.also_called)}
    return backed


def amount_reader(
    texts: Collection[str], separator: str, request: Request
) -> Callable[[str], Rational]:
    """A reader for amounts, whose decimal mark is the one that they show between them."""
    currency = request.game.rules.currency
    numerals = [_numeral(clean(text), currency)[1] for text in texts if "." in text or "," in text]
    fits = [
        (bool(_POINTED.fullmatch(x)), bool(_POINTED.fullmatch(x.translate(_SWAP))))
        for x in numerals
    ]
    points, commas = fits.count((True, False)), fits.count((False, True))
    stated = request.readings.get("decimal")
    has_comma = stated == "comma" if stated else commas > points
    is_settled = stated or (not (points and commas) and (points or commas or separator in ","))

    def read(text: str) -> Rational:
        sign, numeral = _numeral(text, currency)
        own = numeral.translate(_SWAP) if has_comma else numeral
        if not _POINTED.fullmatch(own) or own == ".":
            raise InputError(f"{quoted(text)} is not an amount like the others.")
        if not (is_settled or numeral.isdigit()) and _POINTED.fullmatch(own.translate(_SWAP)):
            raise InputError(
                f"{quoted(text)} may have thousands or decimals: give --read decimal=point "
                "or --read decimal=comma."
            )
        return sign * read_decimal(own.replace(",", ""))[0]

    return read


def is_negative(text: str) -> bool:
    """Whether an amount is below zero."""
    sign, numeral = _numeral(text, "$")
    return sign < 0 and bool(numeral.strip("0.,"))


def _numeral(text: str, currency: str) -> tuple[int, str]:
    """An amount's sign, and its digits and marks."""
    bare = SIGN.sub("", text).replace(currency, "").strip()
    bare = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))", "", re.sub("[\u2212\u2013]", "-", bare))
    if match := re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", bare):
        return -1, "".join(match.groups("")).strip()
    return 1, bare.removeprefix("+").strip()
