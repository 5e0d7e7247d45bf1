"""Files that an audit could pass wrongly, or fault wrongly."""

import pytest

from tests.support import EXAMPLES, cli, flat
from warodds import InputError, audit_files, load_rules

CARDS = "player card,dealer card,choice,player war card,dealer war card"
TOTALS = "month,product,games,turnover,win\n"


@pytest.fixture
def audit(write):
    return lambda text, **options: audit_files(write("log.csv", text), **options)


def test_rounding_cannot_hide_a_whole_stake(audit):
    text = "stake,player card,dealer card,paid\n0.001,2,K,0\n0.001,K,2,0\n"
    with pytest.raises(InputError, match="smaller --unit"):
        audit(text)
    assert audit(text, unit="0.00001").findings[0].owed.to_players * 500 == 1


def test_an_audit_is_true_only_if_it_passed(audit):
    text = "stake,player card,dealer card,net\n5,K,2,{}\n"
    assert [bool(audit(text.format(net))) for net in (5, 4)] == [True, False]


@pytest.mark.parametrize("label", ["War - tie bet", "Casino War Tie", "Side bet", "Sidebets"])
def test_a_label_names_its_bet_among_other_words(audit, label):
    (total,) = audit(f"{TOTALS}Jan,{label},200000,400000,389000\n").findings
    assert total.bet == "tie"


def test_a_label_that_only_mentions_a_side_bet_is_not_guessed_at(audit):
    text = f"{TOTALS}Jan,All but ties,1000,10740,10450\n"
    with pytest.raises(InputError, match="may name a side bet"):
        audit(text)
    assert audit(text, read={"All but ties": "main"})


def test_totals_are_not_judged_under_another_paytable(audit):
    text = f"{TOTALS}Jan,Bonus 11,5000000,53697750,52259000\n"
    for other in (None, "No Bonus 10"):
        with pytest.raises(InputError, match='--paytable "Bonus 11"'):
            audit(text, game=load_rules(EXAMPLES / "partypoker-nj.toml", paytable=other))
    own = load_rules(EXAMPLES / "partypoker-nj.toml", paytable="Bonus 11")
    assert len(audit(text, game=own).findings) == 1


def test_a_round_is_repeated_across_formats(write):
    text = "round,stake,player card,dealer card,net\n1,5,K,2,5\n"
    first = write("a.csv", text)
    (repeat,) = audit_files(first, write("b.tsv", text.replace(",", "\t"))).findings
    assert repeat.check == "repeated rounds"
    apart = audit_files(first, write("c.csv", text.replace(",", ";")))
    assert all("repeated rounds between logs" in each.not_made for each in apart.sections)


@pytest.mark.parametrize(("turnover", "is_offered"), [(53697750, False), (50900000, True)])
def test_surrender_is_no_excuse_where_the_raises_were_made(audit, turnover, is_offered):
    text = f"games,stake,turnover,win\n5000000,10,{turnover},{turnover * 9656 // 10000}\n"
    result = audit(text)
    assert result.surrender_explains(result.findings[0]) is is_offered


def test_a_log_keeps_its_own_currency_or_is_refused(write):
    log = write("log.csv", "stake,player card,dealer card,net,currency\n5,K,2,4,EUR\n")
    assert "EUR 1.00 owed to players" in flat(cli(f"audit {log}", 1))
    assert "€1.00 owed to players" in flat(cli(f"audit {log} --set currency=€", 1))
    assert "it is in EUR, and the rules are in £" in cli(f"audit {log} --set currency=£", 2)


def test_totals_in_two_currencies_are_not_added(write):
    euros = write("a.csv", "games,turnover,win\n1000,€10740,€10450\n")
    pounds = write("b.csv", "games,turnover,win,currency\n1000,10740,10450,GBP\n")
    assert "audit it apart" in audit_files(euros, pounds).problems[0]


@pytest.mark.parametrize(("total", "owed"), [(-11, 1), (-60, 50)])
def test_a_total_adds_only_what_the_bets_own_columns_leave(audit, total, owed):
    header = "stake,tie stake,player card,dealer card,main net,tie net,total net"
    result = audit(f"{header}\n10,0,2,K,-11,0,{total}\n")
    assert sum(pattern.owed.to_players for pattern in result.sections[0].patterns) == owed


def test_one_player_may_have_several_hands_in_a_round(audit):
    header = "round id,player id,hand no,stake,player card,dealer card,net"
    assert audit(f"{header}\n1,P,1,5,K,2,5\n1,P,2,5,Q,2,5\n")


def test_one_who_gives_up_a_shared_hand_is_paid_beside_those_at_war(audit):
    text = f"round,user,stake,{CARDS},net\n1,A,10,Q,Q,war,5,2,10\n1,B,4,Q,Q,surrender,5,2,{{}}\n"
    assert audit(text.format(-2))
    assert audit(text.format(-4)).findings[0].owed.to_players == 2


def test_what_mispays_have_in_common_is_named(audit):
    aces = "".join(f"5,A,{rank},,,,-5\n" for rank in range(2, 11))
    raised = "5,K,2,,,,5\n" * 9 + "10,7,7,war,K,2,5\n" * 9
    notes = [" ".join(audit(f"stake,{CARDS},net\n{x}").sections[0].notes) for x in (aces, raised)]
    assert ["aces=low" in each for each in notes] == [True, False]
    assert ["include the raise" in each for each in notes] == [False, True]
