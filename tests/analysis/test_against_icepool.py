from tests import peer
from tests.support import as_fractions, game
from warodds import rounds, seats


def test_one_round():
    assert as_fractions(game().bet().net) == peer.chances(peer.one_round())


def test_fifty_rounds():
    assert rounds(game(), 50).ahead == peer.ahead_after(peer.one_round(), 50)


def test_three_seats():
    assert as_fractions(seats(game(), 3).total) == peer.chances(peer.table_total(3))
