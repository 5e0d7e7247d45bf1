"""What is read, what is wrong and what is open, for each kind of title, table and sentence."""

import pytest

from tests.support import EXAMPLES
from warodds import load_rules

LIST = "Figure,Claimed\nHouse edge,2.88%\n"
EIGHT = "Figure,Claimed\nHouse edge,2.90%\n"
TABLE = "| Figure | Value |\n|---|---|\n| House edge | {} |\n"
PAYS = "The tie bet pays 10 to 1.\n\n"
BONUS = {"rules": "tie-bonus"}
PAYTABLES = {"rules": EXAMPLES / "partypoker-nj.toml"}


def cases(*each):
    rows = [(x, {}) if isinstance(x, str) else x for x in each]
    return pytest.mark.parametrize(("text", "options"), rows, ids=[repr(x)[:60] for x, _ in rows])


@pytest.fixture
def result(write, verified):
    """A text that starts with # or has a full stop is Markdown."""

    def read(text, options, **more):
        is_markdown = text.startswith("#") or text.split("\n")[0].endswith(".")
        return verified(write("c.md" if is_markdown else "c.csv", text), **options, **more)

    return read


@cases(
    # Titles and settings
    f"Casino War - eight 52-card decks\n{EIGHT}",
    f"Number of decks,8\nCards per deck,52\nTotal cards,416\n\n{EIGHT}",
    "Decks,6,Strategy,surrender\nFigure,Claimed\nHouse edge,3.70%\n",
    "Figure,Claimed\n8 decks\nHouse edge,2.90%\n6 decks\nHouse edge,2.88%\n",
    f"Decks: 8\nMain bet\n{EIGHT}\nTie bet\nFigure,Claimed\nHouse edge,17.83%\n",
    f"Tie bet (pays 11 to 1)\nFigure,Claimed\nHouse edge,11.25%\n\nMain bet\n{LIST}",
    "Side bet\nFigure,Claimed\nHouse edge,18.65%\n",
    f"Version 1.2\nDate,12 November 2026\nGame ID,CW-014\n{LIST}6 decks\n",
    f"{EIGHT}8 decks throughout\n",
    f"Commission,1.75%\nAces are high\n{LIST}",
    f"# 2. Tie bet\n\n## 2.1 Eight decks\n\n{TABLE.format('17.83%')}\n# 3. Summary\n\n"
    + TABLE.format("2.88%"),
    # Layouts
    "Figure,Main,Tie\nDecks,8,6\nHouse edge,2.90%,18.65%\n",
    "Figure,Main,Tie\nHouse edge,2.90%,18.65%\nDecks,8,6\n",
    "House edge by decks,1,8\nMain,2.42%,2.90%\nTie,35.29%,17.83%\n",
    "Tie bet house edge\nDecks,10 to 1,11 to 1\n6,18.65%,11.25%\n8,17.83%,10.36%\n",
    "Tie bet\n,House edge\n10 to 1,18.65%\n11 to 1,11.25%\n",
    "Tie pays,10,11\nHouse edge,18.65%,11.25%\n",
    ",Main bet,,Tie bet,\nDecks,House edge,RTP,House edge,RTP\n6,2.88%,97.12%,18.65%,81.35%\n",
    "Main bet,,,Tie bet\nFigure,Value,,Figure,Value\nHouse edge,2.88%,,House edge,18.65%\n",
    'Bet\tFigure\tClaimed\nTie\tRTP\t81.35%\n"\tHouse edge\t18.65%\n',
    "Bet,Figure,Claimed,Pays\nTie,House edge,11.25%,11 to 1\n",
    "Bet,Pays,Probability\nMain,1 to 1,50.27%\nTie,10 to 1,7.40%\n",
    "Pays,Probability\n1,0.502735\n-1,0.463023\n-2,0.034242\n",
    "Outcome,Pays\nWin,even money\nLose,Lose\nSurrender,Lose half\nWar lost,Lose\nWar tied,1:1\n",
    "Figure,Claimed,Notes\nHouse edge,2.90%,8 decks\nRTP,97.12%,n/a\n",
    "Bet,Payout %\nMain,97.12\nTie,81.35\n",
    "Bet,Hit frequency\nTie,1/13.5\n",
    "figure,claimed\nrtp,97.12%\ntie.rtp,81.35%\nrtp,97.123%\ndealer.edge,1.00%\nrtp,97.1%\n",
    "Decision on a tie,House edge\nSurrender,3.70%\nGo to war,2.88%\n",
    "The house edge on the tie bet is 18.65%.\n",
    "Stake,Standard deviation\n$10,$10.50\n",
    "Figure,6 decks,8 decks\nHouse edge,2.88%,2.90%\nTie pays,10 to 1,10 to 1\n",
    "Tie bet\nOutcome,Combinations\nTie,7176.0\nLose,89856.0\n",
    "Strategy,House edge\nNo surrender,2.88%\n",
    "Outcome,Probability\nWin,46.3%\nWar won,3.4%\nWar tied,0.5%\nLose,49.7%\n",
    f"# Rules\n\n6 decks.\n\n{PAYS}# Summary\n\n{TABLE.format('2.88%')}",
    "House edge,2.88%\nTie bet RTP,81.35%\n",
    "Figure,Claimed\nProbability of winning,50.27%\nProbability of a tie,7.40% (1 in 13.5)\n",
    "Bet,Return\nMain,97.32%\nTie,81.35%\n",
    "95% confidence\nRounds,Lower limit,Upper limit\n1000000,97.1295%,97.5124%\n",
    ("Wager,Paytable,RTP\nTie,Bonus 11,88.75%\nTie,No Bonus 10,81.35%\n", PAYTABLES),
    ("Wager,Paytable,Hit frequency\nTie,All,7.40%\n", PAYTABLES),
    ("Outcome,Pays\nplayer higher by 10-12,10\nplayer higher by 6-9,2\n",
     {"rules": EXAMPLES / "more-side-bets.toml", "bet": "margin"}),
    # Footnotes and sentences
    "Figure,Claimed\nHouse edge*,2.90%\nRTP,97.12%\n* Eight decks\n",
    "The game is dealt from eight decks. The house edge is 2.90%.\n",
    "The tie bet pays 10 to 1. At 11 to 1 the tie bet has a house edge of 11.25%.\n",
    "The RTP is about 97.3% of the amount wagered.\n",
)  # fmt: skip
def test_right_and_known(result, text, options):
    found = result(text, options)
    assert (found.status, found.problems) == ("PASS", ())


@cases(
    f"Eight-deck shoe\n{LIST}",
    f"Game: tie-bonus\n{LIST}",
    f"Tie side bet (pays 10:1)\n{LIST}",
    f"Surrender\nFigure,Claimed\nHouse edge,3.70%\n\nGoing to war\n{LIST.replace('2.88', '3.70')}",
    "figure,claimed,Decks in shoe\nhouse edge,2.88%,8\n",
    "figure,claimed,base\nRTP,97.32%,per initial bet\n",
    "bet,figure,claimed,pays\ntie,house edge,18.65%,11 to 1\n",
    ",Main bet,Tie bet\nDecks,House edge,House edge\n6,2.88%,2.88%\n",
    "Figure,Claimed\nHouse edge,2.88%*\n* Eight decks\n",
    "Figure,Claimed\nRTP,96.03% - 97.12%\n",
    "Bet,Pays,Hit frequency\nTie,11 to 1,7.40%\n",
    ("Wager,Paytable,RTP\nTie,All,81.35%\n", PAYTABLES),
    ("Wager,Paytable,Pays,RTP\nTie,Bonus 11,12 to 1,88.75%\n", PAYTABLES),
    "The tie bet pays 11 to 1.\n",
    "Basis: initial bet\nRTP,97.32%\n",
    "Tie bet pays,Main bet house edge\n50 to 1,2.88%\n",
    "Tie bet\nOutcome,Pays,RTP\nTie,10 to 1,73.95%\n",
    "Stake,Standard deviation\n$10,$10.60\n",
)
def test_wrong_and_known(result, text, options):
    found = result(text, options)
    assert (found.status, found.problems) == ("FAIL", ())


@cases(
    f"Huit jeux de cartes\n{LIST}",
    "Figure,Claimed,Notes\nHouse edge,2.88%,croupier collects on a dead heat\n",
    f"The house keeps a twentieth of every win.\n\n{TABLE.format('2.88%')}",
    f"The dealer wins ties.\n\n{TABLE.format('2.88%')}",
    f"The tie bet is a side bet.\n\n{TABLE.format('2.88%')}",
    f"Aces are low\n{LIST}",
    f"Commission,1.5%\n{LIST}",
    f"6 or 8 decks\n{LIST}",
    f"{LIST}Decks: 8\n",
    "6 decks\nDecks,House edge\n8,2.90%\n",
    "Tie bet\nBet,House edge\nMain,2.88%\n",
    "Bet,RTP,Required\nTie,81.35%,85%\n",
    "Figure,Claimed\nHouse edge,2.88%*\n",
    "Figure,Claimed\nHouse edge,2.88%*\nRTP,97.12%\n* With luck\n",
    f"# Summary\n\n~~8 decks~~\n\n{TABLE.format('2.88%')}",
    f"# Summary\n\n<!-- Decks: 6 -->\n\n{TABLE.format('2.88%')}",
    f"# Summary\n\n{TABLE.format('2.88%')}\n![Results](results.png)\n",
    ("Wager,Paytable,RTP\nTie,Z,81.35%\n", PAYTABLES),
    # A title that no figure under it depends on
    f"# Rules\n\n8 decks.\n\n{PAYS}# Summary\n\n{TABLE.format('2.88%')}",
    f"# Rules\n\nTie bonus.\n\n{PAYS}# Summary\n\n{TABLE.format('2.88%')}",
    "The RTP is 97.32%.\n\nAll figures per initial bet.\n\nTie bet RTP: 81.35%\n",
    f"{LIST}\nAlways surrender\nBet,House edge\nTie,18.65%\n",
    "Number of decks,8\n\nDecks,House edge\n6,2.88%\n8,2.90%\n",
    "Casino War has a tie bonus.\n\nThe edge is 2.33%.\n\nThe edge with no bonus is 2.88%.\n",
    f"{LIST}\nTie bet at 11 to 1\nHit frequency,7.40%\n",
    # Footnotes and numbers that nothing else reads
    "House edge*,2.88%\n\n* 6 decks\u2020\n\u2020 zork\n",
    f"# 48 cards per deck\n\n{TABLE.format('2.88%')}",
    f"# 500 max bet\n\n{TABLE.format('2.88%')}",
    "Bet,Figure,Value\nTie*,House edge,17.83%\nditto,RTP,81.35%\n* 8 decks\n",
    "Volatility index per amount wagered,1.73\n",
    ("Bet,House edge\nMain,2.88%\nTie,2.88%\n", {"read": {"c.csv, A1": "ignore"}}),
    "Tie bet\nPays,Probability\n" + "".join(f"{n},0.074\n" for n in range(101)),
    # Notes under their tables
    f"{LIST}8 decks\n\n{EIGHT}",
    f"# Summary\n\n{TABLE.format('2.88%')}\n8 decks\n\n{TABLE.format('2.90%')}\n6 decks\n",
    # Known words that say more than their facts
    "The RTP is under 97%.\n",
    f"No surrender\n{LIST}",
    "The house edge with and without tie bonus is 2.88%.\n",
    "Bet,-EV\nMain,-2.88%\n",
    "Bet,Return including stake\nMain,-0.0288\n",
    "Bet,Payout including stake\nTie,11 to 1\n",
    "Outcome,Pays per total wagered\nWin,1 to 1\nWin war,1 to 1\n",
    "The probability of a tie in 100 rounds is 7.40%.\n",
    ("The probability of the tie bonus is 50.27%.\n", BONUS),
    ("Figure,Value\nTie bonus,N/A\nHouse edge,2.33%\n", BONUS),
    # Rows that are repeated or left out
    "Figure,Value\nMain bet edge,2.88%\nRTP,97.12%\nTie bet edge,18.65%\nRTP,97.12%\n",
    "Outcome,Probability\nWin,0.463023\nLose,0.463023\nTie,0.073955\nTie,0.073955\nTotal,1\n",
    "Tie bet\nOutcome,Pays\nSuited tie,10 to 1\n",
)
def test_what_is_not_known_never_passes(result, text, options):
    found = result(text, options)
    assert (found.status, bool(found.unread)) == ("INCOMPLETE", True)


@cases(
    f"{EIGHT}8 decks\n",
    f"Tie bet,Optional\n{LIST}",
    f"Minimum RTP,75%\n{LIST}",
    "Figure,Claimed\nHouse edge,2.90%\nDecks,8\nRTP,97.10%\n",
    f"Main bet, 8 decks\n{EIGHT}\nTie bet\nFigure,Claimed\nHouse edge,17.83%\n".replace(
        ", 8", " 8"
    ),
    ",,,Tie bet\nDecks,House edge,RTP,House edge\n6,2.88%,97.12%,18.65%\n",
    "Decks,Bet,House edge\n8,Main,2.90%\n,Tie,17.83%\n",
    "Figure,8 decks,6 decks\nHouse edge,2.90%,2.88%\n\nRTP,97.10%\n",
    "House edge,2.88%,2.90%\n",
    "Bet,Outcome,Return\nTie,Tie,0.7395\n,Lose,-0.9260\nTotal,,-0.1865\n",
    "Outcome,Pays,Probability\nTie,10,0.073955\nLose,-1,0.926045\n",
    "Outcome,Pays,Probability\nTie,11,0.073955\nLose,0,0.926045\n",
    "Outcome,Probability\nWin,0.463023\nLose,0.463023\nSurrender,0.073955\n",
    "Outcome,Probability\nWin,0.502735\nLose,0.497265\nTie,0.073955\n",
    "Figure,Claimed\nProbability of winning,46.30%\n",
    "Figure,Claimed\nProbability of winning the war,46.30%\n",
    "Figure,Claimed\nEV of going to war,-0.389\n",
    "Figure,Claimed\nHouse edge with surrender,2.88%\n",
    "Figure,Claimed\nInitial bet RTP,97.32%\n",
    "Figure,Claimed\nMinimum RTP,81.35%\n",
    "Figure,Theoretical,Simulated\nHouse edge,2.88%,2.91%\n",
    "Bet,Odds\nTie,12.5 to 1\n",
    ("Outcome,Pays\nWin,1 to 1\nTie,11 to 1\n", {"rules": "dragon-tiger"}),
    "With eight decks the house edge is 2.90%. The RTP is 97.10%.\n",
    "The tie bet pays 10 to 1. The house edge is 18.65%.\n",
    "The house edge is under 3%.\n",
    f"Surrender\n{LIST}",
    f"{EIGHT}8 decks\n\n{LIST}6 decks\n",
    f"Tie bet\nFigure,Claimed\nHouse edge,18.65%\n\nSummary\n{LIST}",
    "Figure,Value\nTie bet house edge,18.65%\nHit frequency,7.40%\n",
    "Decks,Main bet pays,House edge,Tie bet pays,House edge\n6,1 to 1,2.88%,10 to 1,18.65%\n",
    "Bet,Payout\nTie,0.8135\n",
    "Bet,EV\nMain,0.0288-\n",
    "Outcome,Pays,Probability\nWin,1 to 1,0.502735\nLose,lose 1 bet,0.463023\n",
    "The house edge on a tie is 2.88%.\n",
    "Ties\nStrategy,House edge\nSurrender,3.70%\nGo to war,2.88%\n",
    "$10 bet\nOutcome,Net result\nWin,$10\n",
    "Bet,Stake,Payout\nTie,5,50\n",
    "Probability of winning,53.70%\n",
    "Outcome,Return\nWin,2\nWin war,3\n",
    "Outcome,Return\nWin,2\n",
    "Figure,Value\nHouse edge (1),2.88%\n",
    "House edge: 2.88%,Tie bet\n",
    "Outcome,Ante pays,Probability\nWin,1 to 1,46.30%\nWin war,Push,3.97%\n",
    f"# Summary\n\n{TABLE.format('2.88%')}\n6 decks\n\n{TABLE.format('2.90%')}\n8 decks\n",
    "Bet,Probability\nWar,7.40%\n",
    "Bet,House edge\nMain,(2.88%)\n",
    "Figure,Value\nWar win rate,46.30%\nSurrender payback,50%\n",
    "Bet,House edge\nPlayer-dealer,-1.00%\n",
    "Outcome,Pays (for 1),Return\nWin,2,0.926045\nWin war,3,0.102726\nTie war,3,0.016412",
    "Bet,Outcome,Pays\nAnte,Win,1 to 1\nAnte,Win war,Push\nWar bet,Win war,1 to 1\n",
    "Outcome,Probability\nWin,0.502735\nTotal,0.502735\nLose,0.497265\nTotal,0.497265\n",
    ("The tie bonus pays 2 to 1.\n", BONUS),
    ("Bet,Hit frequency\nSecond tie,0.547%\n", PAYTABLES),
    ('Bet,Top award\nProgressive,"$1,000"\n', {"rules": EXAMPLES / "more-side-bets.toml"}),
    ("Tiger bet\nOutcome,Pays\nDealer higher,1\nPlayer higher,-1\n", {"rules": "dragon-tiger"}),
)
def test_a_figure_that_is_right_in_one_of_two_readings_is_open_and_never_wrong(
    result, text, options
):
    found = result(text, options)
    assert found.status == "INCOMPLETE"
    assert [verdict for verdict in found.verdicts if not verdict.holds] == []


def test_an_unknown_header_is_one_item(result):
    found = result("Decks,House edge,Hold\n1,2.42%,14%\n2,2.70%,15%\n6,2.88%,16%\n", {})
    assert [(x.text, x.subject, x.values) for x in found.unread] == [("Hold", "label", 3)]


def test_a_table_in_which_nothing_is_placed_is_one_item(result):
    found = result(f"Rev,Author,Change\n1,AB,first draft\n2,CD,new shoe\n\n{LIST}", {})
    assert [x.subject for x in found.unread] == ["table"]


def test_a_paragraph_with_one_unknown_sentence_is_open_as_a_whole(result):
    found = result("The house edge is 9.99%. Good luck.\n", {})
    assert (found.verdicts, found.prose) == ((), 1)


@pytest.mark.parametrize("in_rules", ["\u00e9galit\u00e9", "e\u0301galite\u0301"])
@pytest.mark.parametrize("in_file", ["\u00e9galit\u00e9", "e\u0301galite\u0301"])
def test_an_accent_is_the_same_however_it_is_encoded(result, in_rules, in_file):
    rules = load_rules(settings={"side_bets.tie.also_called": [in_rules]})
    text = f"Bet,House edge\n{in_file},18.65%\n"
    assert result(text, {"rules": rules}).passed
    assert result(text, {"read": {in_rules: "tie"}}).passed


def test_a_chance_that_is_merged_over_two_outcomes_is_one_open_item(write, verified):
    rows = "<tr><td>War won<td rowspan=2>0.039713<tr><td>War tied<tr><td>Win<td>0.463023"
    found = verified(write("c.html", f"<table><tr><th>Outcome<th>Probability{rows}</table>"))
    assert (found.verdicts, [(x.subject, x.values) for x in found.unread]) == ((), [("table", 3)])


def test_a_pay_does_not_stand_for_the_figures_of_the_rules_own_shoe(result):
    text = "Bet,Decks,Figure,Claimed\nTie,6,Payout,10 to 1\nTie,8,House edge,17.83%\n"
    assert "all the figures are for 8 decks" in result(text, PAYTABLES).problems[0]


def test_a_merged_value_cannot_hide_its_row(write, verified):
    rows = "<tr><td>House edge<td>2.88%<tr><td>RTP<td colspan=2>55.55%"
    found = verified(write("c.html", f"<table><tr><th>Figure<th>Value{rows}</table>"))
    assert [x.text for x in found.unread] == ["RTP | 55.55% | 55.55%"]


def test_the_footnote_of_an_open_text_is_read_too(result):
    found = result(f"{LIST}\nSee our website*\n* The RTP is 55.55%\n", {})
    assert [x.text for x in found.unread] == ["See our website", "The RTP is 55.55%"]
