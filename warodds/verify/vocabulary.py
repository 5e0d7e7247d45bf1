"""The words that people use for figures, bets, strategies and columns."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from warodds.engine.figures import DEALER_FIGURES, MAIN_FIGURES, SIDE_FIGURES
from warodds.errors import unknown
from warodds.game.loading import presets
from warodds.game.rules import Rules
from warodds.verify.printed import Form


def _by_synonym(**synonyms: str) -> dict[str, str]:
    return {
        word: name
        for name, words in synonyms.items()
        for word in (name.replace("_", " "), *filter(None, words.split(", ")))
    }


FIGURES = _by_synonym(**dict.fromkeys([*MAIN_FIGURES, *SIDE_FIGURES, *DEALER_FIGURES], "")) | (
    _by_synonym(
        house_edge="edge, advantage, house advantage, casino edge, casino advantage",
        rtp="payback, return to player, player return, theoretical rtp, theoretical return",
        standard_deviation="sd, std dev, stdev, std deviation, st dev",
        average_wager="average bet, mean wager, avg wager",
        win_probability="probability of winning, probability of a win, chance of winning, "
        "win chance, chance to end ahead",
        first_card_win_probability="first card win",
        true_odds="true odds against",
        tie_probability="probability of a tie, probability of tie, chance of a tie, tie chance",
        hit_frequency="hit rate, hit freq",
        payout="pays, payout odds, odds paid, payoff, payoff odds",
        fair_payout="fair odds",
        net="net result, nets",
    )
)
COLUMNS = _by_synonym(
    figure="figures, metric, measure, statistic, quantity, item, parameter",
    claimed="claim, value, claimed value, claimed figure, stated, stated value, published, "
    "advertised, reported, submitted",
    bet="wager, bet name, wager name, bet type, wager type, side bet",
    rules="game, ruleset, rule set, preset, variant",
    decks="deck, number of decks, no of decks, num decks, deck count, of decks",
    strategy="play, player strategy",
    stake="initial bet, bet amount",
    table="table type",
    unit="units, base, basis, per, rtp base",
    commission="commission rate",
    outcome="event, result, hand, outcomes",
    pays="pay, payout, payoff, payout odds, odds paid, net, net win",
    combinations="combos, ways, count, permutations, hits, number of combinations",
    probability="prob, chance, p",
    one_in="1 in, 1 in x, 1 in n, odds 1 in",
    contribution="return, ev, expected value, expected return, contribution to return",
)
STRATEGIES = _by_synonym(
    best="optimal, optimum, best play, optimal play, best strategy, optimal strategy",
    war="always war, go to war, always go to war, go to war on ties",
    surrender="always surrender, fold, always fold, no war",
)
_BETS = _by_synonym(
    main="base, base game, primary, ante, initial, war, casino war, main game",
    dealer="player dealer, banker, dealer s, player dealer s",
)
_BET_WORDS = re.compile(r"\b(the|side|bets?|wagers?|on|of|for)\b")
_BASES = {
    "initial": re.compile(r"\b((per|on|of) (the )?)?(initial|original) (bet|wager)\b|\binitial$"),
    "wagered": re.compile(
        r"\b((per|on|of) (the )?)?((total |amount |unit )*wagered|total (bet|wager)s?)\b"
    ),
}
_COUNTS = {"single": 1, "double": 2} | {
    word: count
    for count, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight"), 1
    )
}
_COUNT = rf"(?:\d{{1,9}}|{'|'.join(_COUNTS)}|inf|infinite)"
DECK_COUNT = re.compile(
    rf"\b(?:{_COUNT} ?(?:-|to|or|and|/) ?)?{_COUNT}[ -]?decks?\b|\binfinite shoe\b", re.I
)
_ON_AMOUNT_WAGERED = {"house_edge": "element_of_risk", "rtp": "rtp_wagered"}
_UNITS = {
    Form.PERCENT: re.compile(r"(?:\bin )?%|\b(?:in )?(?:per ?cent(?:age)?|pct)\b"),
    Form.ONE_IN: re.compile(r"(?<=[(\[,]) ?(?:1|one) in(?: [xn])?\b"),
    Form.TO: re.compile(r"\b(?:[xn] )?to (?:1|one)\b"),
    Form.FOR: re.compile(r"\b(?:[xn] )?for (?:1|one)\b"),
    Form.MONEY: re.compile(r"\$|\busd\b"),
}


class Label(NamedTuple):
    """A figure's name as written: the figure, the words around it, and its unit."""

    figure: str
    qualifiers: tuple[str, ...]
    unit: Form | None
    states_base: bool


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """Text with case, punctuation and spacing levelled."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def split_unit(text: str) -> tuple[str, Form | None]:
    """A header without its unit, and the unit."""
    spaced = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower().split())
    for unit, pattern in _UNITS.items():
        if pattern.search(spaced.replace("_", " ")):
            return pattern.sub(" ", spaced.replace("_", " ")), unit
    return text, None


@lru_cache(maxsize=1024)
def column_role(header: str) -> tuple[str | None, Form | None]:
    """What a column holds, if its header is a known one, and the header's unit."""
    if words(header) in COLUMNS:
        return COLUMNS[words(header)], split_unit(header)[1]
    name, unit = split_unit(header)
    if words(name) in COLUMNS:
        return COLUMNS[words(name)], unit
    # A column that sets the game must not be ignored for the sake of a word: "Decks in shoe".
    loose = re.fullmatch(
        r"(?:\w+ )?(decks|strategy)(?: in (?:the )?shoe| used| on a tie)?", words(name)
    )
    is_setting = loose and not DECK_COUNT.search(name) and words(name) not in STRATEGIES
    return loose[1] if loose and is_setting else None, unit


def split_base(phrase: str) -> tuple[str, str | None]:
    """Levelled words without the base that they state, and that base: "initial" or "wagered"."""
    for base, pattern in _BASES.items():
        if pattern.search(phrase):
            return " ".join(pattern.sub(" ", phrase).split()), base
    return phrase, None


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label | None:
    """The figure named by text such as "tie-bonus: Tie bet house advantage (%)", if any."""
    prefix, _, rest = text.rpartition(":") if text.strip()[-1:] != ":" else ("", "", text)
    prefix = ",".join([prefix, *DECK_COUNT.findall(rest)])
    name, unit = split_unit(DECK_COUNT.sub(" ", rest))
    phrase, base = split_base(words(name))
    for synonym in sorted(FIGURES, key=len, reverse=True):
        if f" {phrase}".endswith(f" {synonym}"):
            around = phrase.removesuffix(synonym)
        elif phrase.startswith(f"{synonym} "):
            around = phrase.removeprefix(synonym)
        else:
            continue
        figure = FIGURES[synonym]
        if FIGURES.get(around.strip()) == figure:  # "Return to player (RTP)"
            around = ""
        if base == "wagered":
            figure = _ON_AMOUNT_WAGERED.get(figure, figure)
        if base and (base == "wagered") != (figure in _ON_AMOUNT_WAGERED.values()):
            return None
        qualifiers = tuple(filter(None, (q.strip() for q in (*re.split("[,;:]", prefix), around))))
        return Label(figure, qualifiers, unit, base is not None)
    return None


def find_bet(rules: Rules, text: str) -> str | None:
    """The bet that text such as "Tie bet" or "base game" names in these rules."""
    names = rules.bets
    if text in names:
        return text
    for level in (words, _bare_bet):
        if matches := [name for name in names if level(name) == level(text) != ""]:
            return matches[0] if len(matches) == 1 else None
    return _BETS.get(words(text)) or _BETS.get(_bare_bet(text))


def _bare_bet(text: str) -> str:
    return " ".join(_BET_WORDS.sub(" ", words(text)).split())


def unknown_figure(text: str) -> str:
    """The sentence for text that names no figure."""
    return unknown("figure", text, [*MAIN_FIGURES, "fair_payout", "dealer.edge"])


def preset_named(text: str) -> str | None:
    """The preset that text such as "Tie bonus" names."""
    name = words(text).replace(" ", "-")
    return name if name in presets() else None


def read_deck_count(text: str) -> str:
    """Text such as "8 decks" or "Single deck" without its words."""
    count = re.sub(r"[ -]?(decks?|shoe)$", "", text.strip(), flags=re.I)
    return str(_COUNTS.get(count.lower(), count))


def names_part_of_game(text: str) -> bool:
    """Whether a heading names a preset, a strategy or, as far as its words show, a bet."""
    phrase = words(text)
    is_bet = phrase in (*_BETS, "tie") or (phrase.endswith(" bet") and phrase not in COLUMNS)
    return is_bet or phrase in STRATEGIES or preset_named(text) is not None
