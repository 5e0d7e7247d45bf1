"""In every format: an unknown word anywhere is noticed, and so is a change to any figure."""

import random
import re
from copy import deepcopy

import pytest

from tests.reading.made_up import ENDINGS, Heading, Prose, Table, save
from tests.support import game
from warodds.exact import decimal, percent, plain

OUTCOME_NAMES = {
    "win": "Higher first card",
    "lose": "Dealer wins initial deal",
    "war won": "Win after war",
    "war tied": "Tie on war deal",
    "war lost": "War lost",
    "surrender": "Surrender",
}
FIGURES = {"House edge": "house_edge", "RTP": "rtp", "Hit frequency": "hit_frequency"}
UNKNOWN_WORDS = ("zorp", "not", "jokers", "halved", "sauf", "Acme", "maybe")
FIGURE = re.compile(r"\d+\.\d+|\d{1,3}(,\d{3})+|^-?\d+$")


def sheet(chance):
    """A right submission for the tie-bonus rules, and the spots that hold its figures."""
    decks, play = chance.choice([2, 6, 8]), chance.choice(["war", "surrender"])
    own = game("tie-bonus", play, decks=decks)
    outcomes = [
        [OUTCOME_NAMES[x.name], plain(x.pays), f"{x.combinations:,}", decimal(x.probability, 6)]
        for x in own.bet().possible
    ]
    summary = [
        [bet.title(), *(percent(own.figure(f"{bet}.{x}"), 2) for x in FIGURES.values())]
        for bet in own.wagers
    ]
    summary = [["Wager", *FIGURES], *summary]
    deviation = decimal(own.figure("tie.standard_deviation"), 3)
    return [
        Prose(f"Casino War, {decks} decks, always {play}"),
        Heading("Summary"),
        Table(summary if chance.random() < 0.5 else [list(x) for x in zip(*summary, strict=True)]),
        Heading("Main bet"),
        Table([["Outcome", "Pays", "Combinations", "Probability"], *outcomes]),
        Prose(f"The standard deviation of the tie bet is {deviation}."),
    ]


def spots(blocks):
    """Each text, as a list or object and the key that it is under."""
    for block in blocks:
        if isinstance(block, Table):
            yield from ((row, at) for row in block.rows for at in range(len(row)))
        else:
            yield vars(block), "text"


def with_unknown_word(chance, text):
    words = text.split()
    words.insert(chance.randint(0, len(words)), chance.choice(UNKNOWN_WORDS))
    return " ".join(words)


def with_other_figure(chance, text):
    figure = FIGURE.search(text)
    at = max(n for n in range(*figure.span()) if text[n].isdigit())
    return f"{text[:at]}{(int(text[at]) + chance.randint(3, 7)) % 10}{text[at + 1 :]}"


@pytest.fixture(params=[0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 3))])
def seed(request):
    return request.param


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(
    ("change", "expected"), [(with_unknown_word, "INCOMPLETE"), (with_other_figure, "FAIL")]
)
def test_one_change_to_a_passing_file(ending, change, expected, seed, tmp_path, verified):
    chance = random.Random(f"{seed} {ending}")
    right, path = sheet(chance), tmp_path / f"par.{ending}"
    assert verified(save(right, path), rules="tie-bonus").problems == ()
    assert verified(path, rules="tie-bonus").passed
    texts = [holder[key] for holder, key in spots(right)]
    numbers = [n for n, x in enumerate(texts) if change is with_unknown_word or FIGURE.search(x)]
    for number in numbers if seed else chance.sample(numbers, 8):
        blocks = deepcopy(right)
        holder, key = list(spots(blocks))[number]
        holder[key] = change(chance, holder[key])
        assert verified(save(blocks, path), rules="tie-bonus").status == expected, holder[key]
