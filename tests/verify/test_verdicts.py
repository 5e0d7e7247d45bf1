import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from tests.support import EXAMPLES, cli, game
from warodds import InputError, verify_claims
from warodds.engine.figures import catalogue, full_name
from warodds.exact import decimal, fixed, rounded


def verdict(claim, **options):
    (only,) = verify_claims(claims=[claim], **options).verdicts
    return only


@pytest.mark.parametrize(
    "claim",
    [
        "house_edge=2.9%",
        "House Advantage=2,88 %",
        "house edge=about 2.9 percent",
        "house edge (%)=2.877",
        "house edge=2,877%",
        "house edge=0.0288",
        "house edge=2.88e-2",
        "house edge per amount wagered=2.68%",
        "tie probability=23/311",
        "tie probability=1 in 13.5",
        "tie probability=12.52 to 1",
        "Tie bet house edge=>18.5%",
        "tie.true_odds=12.52 to 1",
        "tie.fair_payout=288/23 to 1",
        "tie.payout=11 for 1",
        "tie.payout=10:1",
        "payback=97.12%",
        "Return to player (RTP)=97.32%",
        "standard deviation=1.05",
        "player-dealer edge=1.0%",
    ],
)
def test_claims_that_hold(claim):
    assert verdict(claim).holds


@pytest.mark.parametrize(
    ("claim", "status", "cause"),
    [
        ("house_edge=2.90%", "wrong", "the figure with 8 decks"),
        ("house_edge=about 2.8%", "wrong", "truncated rather than rounded"),
        ("house_edge=3%", "too coarse", None),
        ("house_edge=0.03", "too coarse", None),
        ("house_edge=2.33%", "wrong", "the figure with the tie bonus"),
        ("house_edge=2.679%", "wrong", "the element of risk"),
        ("house_edge=\u22122.88%", "wrong", "the wrong sign"),
        ("house_edge=28.771%", "wrong", "a misplaced decimal point"),
        ("house_edge=2.7871%", "wrong", "two digits swapped"),
        ("house_edge=<2.877%", "wrong", None),
        ("house_edge=29/1000", "wrong", None),
        ("standard deviation=1.10", "wrong", "the variance"),
        ("tie probability=7.69%", "wrong", "the figure with an infinite shoe"),
        (
            "tie.house_edge=26.05%",
            "wrong",
            'the figure with a payout of 9 to 1 ("for" in place of "to")',
        ),
        ("tie.house_edge=10.36%", "wrong", "the figure with 8 decks and a payout of 11 to 1"),
        ("tie.fair_payout=13 to 1", "wrong", None),
        ("dealer.edge=1.4%", "wrong", "the figure with a 1.5% commission on the initial bet"),
        ("RTP per initial bet=97.32%", "wrong", "the RTP per amount wagered"),
    ],
)
def test_claims_that_fail_and_why(claim, status, cause):
    result = verdict(claim)
    assert result.status == status
    assert cause is None or result.causes[0].startswith(cause)


def test_no_cause_is_offered_when_many_fit():
    assert verdict("tie probability=7.5%", decks=1).causes == ("the figure with 8 decks",)
    assert verdict("house_edge=2.9%", decks=1).causes == ()


@given(st.integers(1, 8), st.integers(1, 12), st.integers(-3, 3))
def test_only_the_rightly_rounded_number_holds(decks, places, offset):
    units = rounded(100 * game(decks=decks).figure("tie.house_edge"), places) + offset
    assert verdict(f"tie.house_edge={fixed(units, places)}%", decks=decks).holds == (offset == 0)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("house_edge=2.88", "write 2.88% or 0.0288"),
        ("hose edge=2.88%", "hose"),
        ("volatility=2.88%", "Unknown word"),
        ("house_edge=$3", "not a form for this figure"),
        ("variance=1,102", "thousands or decimals"),
        ("tie.payout=1:10", "opposite senses"),
        ("house_edge=1/0", "zero denominator"),
        ("house_edge=1e999999999", "out of range"),
        ("house_edge=2.88% or so", "Unknown word"),
        ("house_edge=", "is not a claim"),
    ],
)
def test_claims_that_cannot_be_read(claim, message):
    assert message in cli(f"verify --claim '{claim}'", code=2)


def test_truncation_can_be_allowed():
    assert verdict("house_edge=2.87%", allow_truncated=True).holds


def test_an_rtp_with_no_base_names_the_one_it_holds_on_and_fails_when_strict():
    assert verdict("RTP=97.32%").figure == "rtp_wagered"
    assert verdict("RTP=97.32%", strict=True).status == "base not stated"
    assert verdict("tie RTP=81.35%", strict=True).holds


def test_strict_needs_a_claim_for_every_wager():
    assert not verify_claims(claims=["house_edge=2.88%"], strict=True).passed
    assert verify_claims(claims=["house_edge=2.88%", "tie.rtp=81.35%"], strict=True).passed


def test_the_claims_that_the_rules_carry():
    verdicts = verify_claims(rules="player-dealer").verdicts
    assert [v.holds for v in verdicts] == [True, False, True, False]
    assert verdicts[3].value == Rational("362.25")


def test_money_must_match_to_the_cent(write):
    rows = "".join(f"required balance,III,{amount}\n" for amount in ("$362", "362.3", "$362.25"))
    result = verify_claims(write("c.csv", f"figure,table,claimed\n{rows}"), rules="player-dealer")
    assert [v.holds for v in result.verdicts] == [False, False, True]


def test_rtp_limits_bind_every_bet_on_both_bases():
    def failing(**options):
        return [v.figure for v in verify_claims(**options).verdicts if not v.holds]

    assert failing(min_rtp="85%") == ["tie.rtp", "tie.rtp_wagered"]
    assert failing(max_rtp="97.2%") == ["rtp_wagered"]
    second = {"rules": EXAMPLES / "second-tie-bet.toml", "strategy": "surrender"}
    assert "second_tie.rtp" in failing(min_rtp="85%", **second)


def test_nothing_to_check_never_passes():
    with pytest.raises(InputError, match="carries no claims"):
        verify_claims()


def test_a_failed_verification_is_false():
    assert not verify_claims(claims=["house_edge=9.99%"])
    assert verify_claims(claims=["house_edge=2.88%"])


@pytest.mark.parametrize("bet", ["main", "tie", "dealer"])
def test_every_figures_own_name_works_as_a_claim(bet):
    for figure in filter(lambda each: each.value, catalogue(bet).values()):
        name = full_name(bet, figure.name)
        value = game().figure(name)
        for spelling in (
            name,
            name.replace("_", " ").replace(".", " bet " if bet == "tie" else " "),
        ):
            assert verdict(f"{spelling}={decimal(value, 6)}").holds, spelling
        assert not verdict(f"{name}={decimal(value * Rational(98, 100), 6)}").holds, name


@pytest.mark.parametrize(
    ("currency", "amount"), [("₹", "₹2,877.13"), ("CHF", "CHF 2'877.13"), ("€", "2.877,13 EUR")]
)
def test_a_claim_in_any_currency(currency, amount):
    options = {"stake": 100_000, "changes": {"settings": {"currency": currency}}}
    assert verdict(f"expected loss={amount}", **options).holds
    with pytest.raises(InputError, match="not in the game's currency"):
        verdict("expected loss=£2,877.13", **options)


def test_the_bets_combined():
    assert verdict("combined.house_edge=605838/4965115", stake=10, side_stakes={"tie": 5}).holds
