import re
from itertools import product

import pytest

from tests.brute_force import HIGH
from warodds import InputError, analyse, compare, dealer_odds, diff, load_rules, seats
from warodds.engine.deals import count_deals
from warodds.game.cards import SUITS

LINES = [{"on": "player card", "ranks": rank, "suit": "spades", "odds": 9} for rank in HIGH]


def with_bets(count, paytables=0, **keys):
    settings = {f"side_bets.b{n}": {"pays": LINES, **keys} for n in range(count)}
    settings |= {f"paytables.P{n}.win": n + 2 for n in range(paytables)}
    return load_rules(settings=settings)


def refusal(work):
    """The message of work that is refused before any deal is counted."""
    count_deals.cache_clear()
    with pytest.raises(InputError, match="would take too long") as refused:
        work()
    assert not count_deals.cache_info().misses
    return str(refused.value)


def test_a_long_comparison_is_refused_with_the_number_of_games_that_fit(monkeypatch):
    monkeypatch.setattr("warodds.analysis.compare.MAX_WORK", 400_000)

    def sweep(decks):
        return compare("b0.rtp", rules=[with_bets(2)], decks=f"1-{decks}")

    fitting = int(re.search(r"up to (\d+) would fit", refusal(lambda: sweep(5000)))[1])
    assert len(sweep(fitting).points) == fitting
    refusal(lambda: sweep(fitting + 1))


def test_many_lines_over_every_deck_count_are_refused():
    refusal(lambda: compare("b0.rtp", rules=[with_bets(1)], decks="1-5000"))


def test_a_long_diff_is_refused_with_what_would_fit():
    many_tables, many_bets = with_bets(10, 50), with_bets(49, placed="on going to war")
    assert re.search(r"up to \d+ would fit", refusal(lambda: diff(many_tables, many_tables)))
    assert re.search(r"about \d+ side bets", refusal(lambda: diff("standard", many_bets)))


def test_a_table_with_too_many_costly_side_bets_is_refused():
    rules = with_bets(30, placed="on going to war")
    game = analyse(rules, stake=1, side_stakes=dict.fromkeys(rules.side_bets, 1))
    assert "to count together: the first" in refusal(lambda: seats(game, 7))
    assert "to count together: the first" in refusal(lambda: dealer_odds(game))


def test_odds_over_too_many_paytables_and_shoes_are_refused():
    rules = load_rules(with_bets(20, 50), settings={"approved_decks": list(range(1, 13))})
    assert "one paytable with one number of decks" in refusal(analyse(rules).as_text)
    chosen = load_rules(rules, paytable="P1", decks=8)
    assert "Side bet: b19" in analyse(chosen).as_text()


def test_odds_of_too_many_costly_side_bets_are_refused():
    lines = [{"on": "player higher", "margin": n, "same": "suit"} for n in range(1, 13)]
    bets = {
        f"b{n}": {
            "placed": "on going to war",
            "pays": [{**x, "ranks": rank, "suit": suit, "odds": 9} for x in lines],
        }
        for n, (rank, suit) in enumerate(product(HIGH[:12], SUITS))
    }
    game = analyse(load_rules(settings={"side_bets": bets, "remove": "2s 3hx2"}))
    assert re.search(r"about \d+ side bets", refusal(game.as_text))
