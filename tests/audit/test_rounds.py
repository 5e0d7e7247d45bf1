"""Which rows make a round: seats, voids, raises, numbers that restart, and files that overlap."""

import pytest

from tests.audit import casino
from tests.audit.casino import HEADER, MIXED, WAR_TIE, Casino
from tests.support import game
from warodds import audit_files

CARDS = "player card,dealer card,choice,player war card,dealer war card"


def checks(result):
    return [each.check for each in result.findings]


def lines(rounds, seed=0, **options):
    return [",".join(map(str, row)) for row in Casino(cut=78, **options).rows(rounds, seed)]


@pytest.mark.parametrize("shared", [False, True])
def test_seats_are_no_repeats_but_a_seat_logged_twice_is(tmp_path, shared):
    path = Casino(seats=5, cut=26, decks=1, stakes=MIXED, shared=shared).write(tmp_path / "a", 200)
    assert audit_files(path, game=game(decks=1)).passed
    assert audit_files(path, game=game(decks=1), read={"seat": "ignore"}, seats=5).passed
    path.write_text(path.read_text() + path.read_text().split("\n")[7])
    assert checks(audit_files(path, game=game(decks=1))) == ["repeated rounds"]


def test_two_rows_alike_are_open_until_the_seats_are_known(audit):
    text = "round,stake,player card,dealer card,net\n1,5,K,2,5\n1,5,K,2,5\n"
    assert [audit(text, seats=n).status for n in (None, 1, 2)] == ["INCOMPLETE", "FAIL", "PASS"]


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("date", ["2027-03-01", "2027-03-02"]),
        ("timestamp", ["1 Mar 2027 10:00", "2 Mar 2027 9:30 PM"]),
        ("time", ["1803895200", "1803981600000"]),
        ("session", "AB"),
        ("table", "AB"),
    ],
)
def test_round_and_shoe_numbers_may_restart(audit, label, values):
    rows = (f"{x},{line}" for seed, x in enumerate(values) for line in lines(90, seed, seats=2))
    text = "\n".join([f"{label},{HEADER}", *rows])
    assert audit(text).passed


def test_numbers_that_restart_with_no_label_are_open(audit):
    text = "\n".join([HEADER, *lines(20, 0), *lines(20, 1)])
    assert "round numbers=unique" in audit(text).problems[0]
    assert "repeated rounds" in checks(audit(text, read={"round numbers": "unique"}))


def test_a_session_for_each_player_does_not_split_a_round(audit):
    rows = (f"{line.split(',')[2]},{line}" for line in lines(100, seats=3))
    result = audit("\n".join([f"session,{HEADER}", *rows]))
    assert (result.passed, result.sections[0].counts[0].trials) == (True, 100)


def test_a_shoe_name_that_comes_back_is_open(audit):
    text = "round,shoe,player card,dealer card\n1,A,Kh,2s\n2,{},3h,4h\n3,A,Kh,9s\n"
    ends = [audit(text.format(between), game=game(decks=1)).status for between in "AB"]
    assert ends == ["FAIL", "INCOMPLETE"]


@pytest.mark.parametrize(
    ("shape", "answer"),
    [
        (casino.sorted_by_result, {"read": ["row order=none"]}),
        (casino.id_for_each_seat, {"seats": 5}),
    ],
)
def test_the_answer_to_a_question_about_the_rows_settles_it(tmp_path, shape, answer):
    path = Casino(seats=5, cut=78).write(tmp_path / "a", 300, 0, shape)
    assert [audit_files(path, **x).status for x in ({}, answer)] == ["INCOMPLETE", "PASS"]


def test_the_seats_of_a_round_share_the_dealers_war_card(audit):
    rows = f"seat,round,stake,{CARDS},net\n1,1,10,9h,9s,war,Qc,Ad,-20\n2,1,10,9d,9s,war,Qh,"
    assert audit(f"{rows}Ad,-20\n").passed
    assert checks(audit(f"{rows}2d,10\n")) == ["impossible deals"]


def test_one_player_may_have_several_hands_in_a_round(audit):
    header = "round id,player id,hand no,stake,player card,dealer card,net"
    assert audit(f"{header}\n1,P,1,5,K,2,5\n1,P,2,5,Q,2,5\n")


def test_one_who_gives_up_a_shared_hand_is_paid_beside_those_at_war(audit):
    text = f"round,user,stake,{CARDS},net\n1,A,10,Q,Q,war,5,2,10\n1,B,4,Q,Q,surrender,5,2,{{}}\n"
    assert audit(text.format(-2))
    assert audit(text.format(-4)).findings[0].owed.to_players == 2


@pytest.mark.parametrize(
    ("row", "owed"),
    [("K,2,,,,5", 0), (",,,,,5", 0), ("9,9,war,4,,10", 0), ("9,9,war,,,5", 5), ("2,K,,,,0", 5)],
)
def test_a_void_must_be_refunded_in_full(audit, row, owed):
    result = audit(
        f"status,stake,{CARDS},paid\nok,5,K,2,,,,10\nCancelled,5,{row}\n",
        read=["stake=stake", "void refunds=logged"],
    )
    (section,) = result.sections
    assert (section.voided, section.returns[0].count, result.problems) == (1, 1, ())
    assert sum(pattern.owed.to_players for pattern in section.patterns) == owed


def test_rounds_that_are_voided_for_their_result_are_found(tmp_path):
    def some_wins_voided(rows, chance):
        yield [*rows[0], "void"]
        for row in rows[1:]:
            is_void = float(row[-1]) > 0 and chance.random() < 0.05
            yield [*row[:-1], 0, "yes"] if is_void else [*row, "no"]

    result = audit_files(Casino().write(tmp_path / "a", 1000, 0, some_wins_voided))
    assert [(x.name, x.event) for x in result.findings] == [("voided rounds", "backed card higher")]


def test_large_wins_cannot_hide_among_honest_voids(audit):
    honest = [f"void,5,{cards},0" for cards in ("K,2", "3,Q")] * 400
    text = "\n".join(["status,stake,player card,dealer card,net", *honest, "void,500,9,4,0\n" * 20])
    found = {x.name: x for x in audit(text, seats=1).findings if x.event == "backed card higher"}
    assert {name: (x.seen, x.trials) for name, x in found.items()} == {
        "voided large bets": (20, 20)
    }


def test_a_row_for_each_bet_gives_the_same_returns(tmp_path):
    own, rules = Casino(seats=3, stakes=MIXED, tie_bets=0.3, surrenders=0.2), game(settings=WAR_TIE)
    plain, split = (
        audit_files(own.write(tmp_path / "a", 300, 0, shape), game=rules)
        for shape in (None, casino.by_bet)
    )
    assert split.passed
    assert split.sections[0].returns[:2] == plain.sections[0].returns


@pytest.mark.parametrize(
    ("rows", "result"),
    [
        ("1,ante,5,9,9,war,K,2,0\n1,raise,5,9,9,war,K,2,5", "PASS"),
        ("1,war,5,9,9,,K,2,0\n1,ante,5,9,9,,,,5", "PASS"),
        ("1,war,5,9,9,war,K,2,5\n2,war,5,K,2,,,,5", "PASS"),  # here "war" names the game
        ("1,ante,5,9,9,war,K,2,0\n1,raise,5,9,9,war,K,2,4", "FAIL"),
        ("1,ante,5,9,9,war,K,2,0\n1,raise,6,9,9,war,K,2,5", "FAIL"),
        ("1,ante,5,K,2,,,,5\n1,raise,5,K,2,,,,5", "FAIL"),
        ("1,ante,5,K,2,,,,5\n2,raise,5,9,9,war,K,2,5", "INCOMPLETE"),
    ],
)
def test_a_raise_may_have_its_own_row(audit, rows, result):
    assert audit(f"round,bet type,stake,{CARDS},net\n{rows}\n").status == result


def test_a_war_with_two_rows_alike_may_be_a_bet_and_its_raise(audit):
    text = f"round,seat,stake,{CARDS},net\n1,1,5,K,2,,,,5\n" + "2,1,5,9,9,war,K,2,5\n" * 2
    assert "a bet and its raise" in audit(text).problems[0]
    assert audit(text, read=["round numbers=unique"]).status == "FAIL"
    assert audit(f"{text}3,1,5,8,8,war,2,K,-10\n").status == "FAIL"


def test_files_overlap_even_if_their_rounds_are_numbered_apart(write):
    rows = lines(60)
    first = write("a.csv", "\n".join([HEADER, *rows[:40]]))
    second = write("b.csv", "\n".join([HEADER, *(f"X{row}" for row in rows[20:])]))
    assert "b.csv starts with rounds that are in a.csv" in audit_files(first, second).problems[0]


def test_the_seats_of_one_hand_may_be_in_separate_files(write):
    rows = lines(30, seats=2, shared=True)
    assert audit_files(*(write(f"{n}.csv", "\n".join([HEADER, *rows[n::2]])) for n in (0, 1)))


@pytest.mark.parametrize("copies", [7, 256])
def test_any_number_of_copies_in_a_shoe_is_counted(audit, copies):
    rows = (f"{n},A,Ac,{2 + n % 9}{'shdc'[n % 4]}" for n in range(copies))
    text = "\n".join(["round,shoe,player card,dealer card", *rows])
    result = audit(text, read=["round numbers=unique"])
    assert any(f"({copies} of Ac," in place for place in result.sections[0].breaches[0].places)


def test_ids_are_compared_by_value(write):
    header = "round,seat,stake,player card,dealer card,net\n"
    first, second = (
        write("a.csv", f"{header}1251,1,5,K,2,5"),
        write("b.csv", f"{header}\n1251.0,01,5,K,2,5"),
    )
    result = audit_files(first, second, first)
    assert result.findings[0].places == ("a.csv, row 2 (round 1251)", "b.csv, row 3 (round 1251)")
    assert "not counted again" in result.problems[0]


@pytest.mark.parametrize("ignored", [[], ["round=ignore", "shoe=ignore"]])
def test_files_with_other_columns_are_compared_on_those_they_share(write, ignored):
    rows = lines(200)
    first = write("a.csv", "\n".join([HEADER, *rows[:120]]))

    def with_another(rows):
        second = write("b.csv", "\n".join([f"{HEADER},status", *(f"{x},ok" for x in rows)]))
        return audit_files(first, second, read=ignored)

    assert "Give each round once" in with_another(rows[100:]).problems[0]
    assert with_another(rows[120:]).passed
    assert with_another(lines(120, seed=1)).passed  # the same numbers, for other rounds
