"""The kinds of wrong sheet that must never pass, and of right sheet that must. Model-labelled."""

import re

import pytest

EDGE = "Figure,Claimed\nHouse edge,2.88%\n"
TABLE = "\n\n| Figure | Value |\n|-|-|\n| House edge | 2.88% |\n"


WRONG = [
    "Side wager: Tie (11:1)\nMetric,Value\nHouse advantage,18.65%\n",
    "Wager,Odds offered,Edge\nTie,12 to 1,18.65%\n",
    f"Dealt from eight packs\n{EDGE}",
    "Figure,Claimed,Shoe size\nHouse edge,2.88%,416 cards\n",
    "Figure,Claimed,Cards\nHouse edge,2.88%,416\n",
    f"Player gives up on ties\n{EDGE}",
    f"{EDGE}\n(all figures for the octuple shoe)\n",
    "Figure,Claimed\nHouse edge on the tie,2.88%\n",
    f"{EDGE}Note: player forfeits on a draw\n",
    f"Results for the side bet\n{EDGE}",
    f"Optional wager\n{EDGE}",
    "Bet,Figure,Claimed\nSide bet,House edge,2.88%\n",
    "Figure,Claimed\nSide bet house edge,2.88%\n",
    f"{EDGE}Raise is twice the bet\n",
    "Figure,Claimed\nDealer's chance of winning,50.27%\n",
    "Figure,Claimed\nProbability of not losing,46.30%\n",
    "Figure,Claimed\nHouse edge per hand dealt,2.68%\n",
    "Figure,Claimed\nRTP,1.0\n",
    "Figure,Claimed,Denominator\nHouse edge,2.88%,all money at risk\n",
    "Figure,Claimed,Notes\nHouse edge,2.88%,per total amount risked\n",
    "Figure,Claimed,Comment\nHouse edge,2.88%,tie\n",
    "Figure,Claimed,Comment\nHouse edge,2.88%,figure is for the tie bet\n",
    "Figure,Theoretical,Actual\nHouse edge,9.88%,2.88%\n",
    f"{EDGE}Actual RTP,99.5%\n",
    f"{EDGE}RTP (confirmed by simulation),99.5%\n",
    f"8 jeux de cartes\n{EDGE}",
    f"Double deck\n{EDGE}",
    "Tie: 11-1\nFigure,Claimed\nTie house edge,18.65%\n",
    "Tie wager at elevens\nFigure,Claimed\nHouse edge,18.65%\n",
    "Tie wager, pays eleven\nFigure,Claimed\nHouse edge,18.65%\n",
    "Tie wager paying 11\nFigure,Claimed\nHouse edge,18.65%\n",
    f"{EDGE}Decks,eight\n",
    f"{EDGE},,\nHold,5%\n",
    "Outcome,Pays,Probability\n"
    "Win,1,0.463023\n"
    "Lose,-1,0.463023\n"
    "War won,1,0.034242\n"
    "War tied,1,0.005471\n"
    "War lost,-1,0.034242\n",
    "Outcome,Probability\nTie,0.073955\nTie,0.073955\nNo tie,0.926045\n",
    f"{EDGE}Maximum payout,100 to 1\n",
    f"Never raises\n{EDGE}",
    f"Infinite shoe approximation\n{EDGE}",
    f"{EDGE}Sheet prepared for the 8-pack game\n",
    "Player advantage\nBet,Value\nMain,2.88%\n",
    "Figure,Claimed\nPlayer's edge,2.88%\n",
    "Figure,Claimed\nCasino return,97.12%\n",
    "Figure,Claimed\nHouse expected value,-2.88%\n",
    "Figure,Claimed\nHouse edge of the raise,2.88%\n",
    "Figure,Claimed\nAverage loss per round of war,2.88%\n",
    f"Per unit wagered\n{EDGE}",
    "Figure,Claimed,Reference\nHouse edge,2.88%,8 deck model\n",
    f"{EDGE}Tie bet,5.00%\n",
    "Figure,6 decks,,\nHouse edge,2.88%,2.33%\n",
    f"{EDGE}Tie,10 for 1\n",
    "Version,Figure,Claimed\n8D,House edge,2.88%\n",
    "Surrender\nFigure,Claimed\nRTP,96.30%\n\nFighting on\nFigure,Claimed\nRTP,96.30%\n",
    "Figure,Claimed,Basis\nRTP,97.32%,Ante only\n",
    "Item,Value,Comment\nRTP,97.32%,Measured against the ante alone\n",
    "Tie bonus,House edge\nN,2.88%\nY,2.88%\n",
    f"Bonus withdrawn\n{EDGE}",
    "8 decks\nDecks,House edge\n6,2.88%\n",
    f"{EDGE}RTP,97.12%*\n* Eight decks\n",
    f"{EDGE}A second tie pays the same as a war win.\n",
    f"{EDGE}\nIf you always fold, the house edge is 2.88%.\n",
    "Strategy,House edge\nSurrender (optimal),3.70%\n",
    "Bet,RTP\nMain,97.12%\nTie,81.35% (0.8153)\n",
    "Bet,RTP per initial bet\nMain,96.30% - 97.32%\n",
    "Strategy,RTP\nWar,97.32%\nOptimal,97.12%\n",
    "Parameter,Setting\nTie bet pays,11 to 1\nTie bet RTP,81.35%\n",
    "Parameter,Setting\nTie bet pays,11 to 1\nMain bet RTP,97.12%\n",
    "Figure,Value\nStandard deviation per 100 hands,1.0497\n",
    "Rounds,Chance to end ahead\n100,50.27%\n",
    "Session of 100 hands\nFigure,Value\nStandard deviation,1.0497\n",
    "Figure,Value\nExpected loss per 100 hands,0.0288\n",
    "Seats,Variance\n1,1.102\n7,1.102\n",
    "Figure,Value\nVolatility index per amount wagered,1.73\n",
    "Figure,Value\nReturn per amount wagered,97.12%\n",
    "Figure,Value\nExpected return per amount wagered,-2.88%\n",
    "Figure,Value\nHouse edge per shoe,2.88%\n",
    "Figure,Value\nStandard deviation squared,1.0497\n",
    "Figure,Value\nRTP excluding stake,97.12%\n",
    "Figure,Value\nRTP difference,97.12%\n",
    "Outcome,Return per amount wagered\nWar lost,-0.068484\nWar won,0.034242\n",
    "Given a tie\nOutcome,Probability\nWar won,0.034242\nWar lost,0.034242\n",
    "House edge,2.88%\nWar,Not offered\n",
    "Played with a standard 52-card deck\nHouse edge,2.88%\n",
    "Super tie\nHouse edge,18.65%\n",
    "Section 4: Optional Tie Wager,\nRTP,97.12%\n",
    "Bet,Figure,Claimed\nMain,House edge,2.88%\nMain,RTP,\nMain,Variance,tbd\n",
    "Figure,Claimed\nExpected value,0.0288\nHouse edge,2.88%-\n",
    "Figure,Claimed\nDealer net,0.00998\n",
]
WRONG_PROSE = [
    "The same applies to all spots on the felt.",
    "Eights are a push.",
    "The stake is refunded in full when no side wins.",
    "Turnover counts the second stake too.",
    "Our player takes half back whenever the cards match.",
    "Hearts beat clubs.",
    "The casino keeps a penny in each dollar.",
    "The cards match once in ten rounds.",
    "Win the war and both of your bets are paid at even money.",
    "Picture cards are all worth ten.",
    "Jacks, queens and kings rank alike.",
    "Between cards of one rank, the better suit prevails.",
    "If the cards are the same, your stake is handed back.",
    "These results hold for any shoe.",
    "The return to player does not depend on your choices.",
    "Surrender on a card below seven.",
    "Go to war with aces and kings, and fold the rest.",
    "The dealer takes the better of two cards.",
    "The game is played with eight decks, and may be offered online.",
    "The figures below are for a player who always surrenders.",
    "We modelled a player who surrenders whenever the cards tie.",
    "The player surrenders on ties.",
    "This section covers the tie wager.",
    "Players love the tie bet.",
    "The dealer wins all ties.",
    "Win the war and both your original bet and your raise are paid even money.",
    "A second tie goes to the dealer.",
    "Equal ranks are settled by suit.",
    "To go to war, put up twice your bet.",
    "If the war cards tie, the raise pays 2 to 1.",
    "A player who folds forfeits the entire bet, and always folds.",
    "Surrendering is better than going to war.",
    "All tens are removed from the shoe before it is dealt.",
    "Every wager returns at least 85% to the player.",
    "The player has an advantage of 2.88% over the house.",
    "Expect a tie about one hand in ten.",
    "That is a loss of $2.88 for every $10 bet.",
    "Our results assume the least favourable strategy.",
    "The house edge on the tie bet is 2.88%.",
    "If the war cards also match, both bets are simply handed back.",
    "Win the war and both your ante and your raise are paid even money.",
    "After a won war the ante and the raise each pay 1 to 1.",
    "Surrendering raises the house edge by 3.70%.",
    "The main bet loses in full when the cards tie.",
    "The house edge is 2.88% whatever the strategy.",
    "The house edge for a player who backs down is 2.88%.",
    "The dealer wins all ties in a war.",
    "The lower card wins.",
    "The house edge is two and a half percent.",
    "The house edge is 258 basis points.",
    "Ties occur about once in every 20 hands.",
    "The tie bet has a lower house edge than the main bet.",
    "Bet $5 on Tie and, if the cards match, you win $60.",
    "☐ Eight decks",
    "Should the war also end in a tie, both wagers are returned to the player.",
    "Each card is drawn from a bottomless shoe.",
    "The edge is reckoned against all money wagered.",
    "Both cards must also be of the same suit.",
    "With eight decks the house edge is 2.90%. The tie bet has a house edge of 18.65%.",
]
RIGHT = [
    "House edge,2.88%\nRTP,97.12%\n",
    "Bet,House edge\nMain (go to war),2.88%\nMain (surrender),3.70%\nSide bet: tie,18.65%\n",
    "Side bet\nOutcome,Pays,Probability\nTie,10,0.073955\nNo tie,-1,0.926045\n",
    "Outcome,Win,Lose,Lose war\nPays,1,-1,-2\nProbability,0.502735,0.463023,0.034242\n",
    "Tie pays,10:1,11:1,12:1\nHouse edge,18.65%,11.25%,3.86%\n",
    "Tie bet house edge\nDecks,10 to 1,11 to 1\n6,18.65%,11.25%\n8,17.83%,10.36%\n",
    "Event,Probability\nPlayer wins,46.30%\nDealer wins,46.30%\nTie,7.40%\n",
    "Result,Payout\nWin,1:1\nTie,10:1\nSurrender,Lose half\n",
    f"{EDGE}Minimum bet,$5\nMaximum bet,$500\nBurn cards,3\nJokers,None\n",
    "Figure,Claimed\n"
    "Surrender house edge,3.70%\n"
    "Probability of going to war,7.40%\n"
    "Tie bet hit frequency,1 in 13.52\n"
    'Total combinations,"97,032"\n',
    "Bet,Pays,Return\nMain,1 to 1,97.12%\nTie,10 to 1,81.35%\n",
    "Game,Casino War\n"
    "Number of decks,6\n"
    "Date,2026-03-01\n"
    "Report no.,CW-2026-14\n"
    "\n"
    "Wager,Theoretical RTP,Volatility index\n"
    "Main,97.12%,1.73\n",
    "Decks,Tie bonus,House edge\n6,No,2.88%\n6,Yes,2.33%\n",
    "Bet,Decimal odds,RTP\nTie,11.00,81.35%\nTie,12.00,88.75%\n",
    "Expected value given a tie\nGo to war,-0.389\nSurrender,-0.500\n",
    "Figure,Exact,Simulated\nHouse edge,2.877%,2.881%\n",
    "Bet,House edge\nMain,2.90%*\nTie,18.65%\n* Eight decks\n",
    'Bet,Figure,Claimed\nTie,RTP,81.35%\n",House edge,18.65%\n",Payout,10 to 1\n',
    "Bet,RTP,,Decks,House edge\nMain,97.12%,,1,2.42%\nTie,81.35%,,8,2.90%\n",
    "Bet         House edge    Variance\nMain        2.88%         1.102\n",
    '95% confidence limits\nRounds,Lower limit,Upper limit\n"10,000",95.07%,99.18%\n',
    "Win,Probability\n1,0.502735\n-1,0.463023\n-2,0.034242\n",
    "Figure,Tie\nVolatility index (90%),4.74\nVariance,8.287\n",
    "Quantity,Value\nP(war),7.40%\n",
    "Client: Big Casino Ltd, 12 High St\nHouse edge,2.88%\n",
    "Cards in shoe,416\nHouse edge,2.90%\n",
    "Version,Standard,Tie bonus\nHouse edge,2.88%,2.33%\n",
    "Event,Raise pays\nWar won,1 to 1\nWar tied,1 to 1\nHouse edge,2.88%\n",
    "Event,Probability\nWar lost,3.42%\nSecond tie given a war,7.397%\n",
    "Player-dealer analysis\nHouse edge,2.88%\nPlayer-dealer edge,0.998%\n",
    "Bet,Edge,Notes\nMain,2.88%,Rises to 3.70% if the player always surrenders\n",
    "Figure,Claimed\nExpected value,2.88%-\n",
    "Decks,Tie probability,1 in\n1,5.88%,17.00\n6,7.40%,13.52\n",
    "Parameter,Setting\nTie bet pays,11 to 1\nMain bet RTP,97.12%\nTie bet RTP,88.75%\n",
    "Bet,Return\nMain,97.32%\nTie,81.35%\n",
    "Figure,Value\nReturn per amount wagered,97.32%\n",
    "Given a tie\nOutcome,Probability\nWar won,46.30%\nWar lost,46.30%\nWar tied,7.40%\n",
    "Figure,Theoretical,Simulated,Rounds\nStandard deviation,1.0497,1.0493,10000000\n",
    "Selectable paytables\nPaytable,Tie pays,RTP\nA,10 to 1,81.35%\nB,11 to 1,88.75%\n",
    "Net win,Probability\n+1,0.502735\n-1,0.463023\n-2,0.034242\n\nHouse edge,2.88%\n",
    "Result,Probability\nWin 1,0.502735\nLose 1,0.463023\nLose 2,0.034242\n",
    "High card wins even money.\nHouse edge,2.88%\nMust be 21 or older.\n",
    "House edge,2.88%\n\nRequirement,Value\nMinimum RTP,80%\n",
    ",Bonus after tie,No bonus after tie\nHouse edge,2.33%,2.88%\n",
    "Bet,Odds of winning,Pays,House edge\nTie,12.5 to 1,10 to 1,18.65%\n",
    "Statistic,Main,Tie\nPayback,97.12%,81.35%\nMax win (x bet),1,10\n",
    "Main bet\nOutcome,Probability\nWin,50.27%\n\nTie bet\nHouse edge: 18.65%\n",
    "Figure,Value,Note\nHouse edge,2.88%,\nCommission,1.75%,charged on total bets\n",
    "Wager,Player advantage,Payback\nCasino War (optimal play),-2.88%,97.12%\n",
    "Wager,House edge\nMain,2.88%\nTie (1),11.25%\n\n(1) The tie wager pays 11 to 1.\n",
    "Decks,House edge\n8.0,2.90%\n",
    "Event,Chance\nTie,7.40%\nWar lost,3.42%\nWar tied,0.547%\n",
]
RIGHT_PROSE = [
    "If your war card is higher than the dealer's, the raise pays even money and the bet pushes.",
    "Cards rank from two up to king and ace.",
    "The house edge depends on the number of decks.",
    "Each side is dealt one card, and the higher card wins.",
    "On a tie the player may surrender half the bet or go to war.",
    "The game uses six standard decks. The tie bet pays 10 to 1.",
    "The edge is 2.42% with one deck, 2.88% with six decks and 2.90% with eight.",
    "The house edge on the tie bet is 18.65%, while the main bet's is 2.88%.",
    "With war the house edge is 2.88%. If you surrender, it rises to 3.70%.",
    "Going to war is always the better play.",
    "The RTP of the main bet ranges from 96.30% to 97.12%, depending on the player's strategy.",
    "Surrendering every tie raises the house edge to 3.70%.",
    "Win the war and the raise pays even money, while the ante is returned.",
    "The edge is 2.88%. With eight decks it is 2.90%. The tie bet has an edge of 18.65%.",
]


@pytest.mark.parametrize("text", WRONG)
def test_a_wrong_sheet_never_passes(status, text):
    assert status(text) != "PASS"


@pytest.mark.parametrize("sentence", WRONG_PROSE)
def test_a_wrong_sentence_never_passes(status, sentence):
    assert status(sentence + TABLE, "c.md") != "PASS"


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_sheet_passes_until_a_figure_is_changed(status, text):
    assert status(text) == "PASS"
    spoilt = re.sub(r"(?<=\d\.)\d", lambda digit: str((int(digit[0]) + 3) % 10), text)
    assert status(spoilt if spoilt != text else text.replace("10:1", "9:1")) != "PASS"


@pytest.mark.parametrize("sentence", RIGHT_PROSE)
def test_a_right_sentence_passes(status, sentence):
    assert status(sentence + TABLE, "c.md") == "PASS"
