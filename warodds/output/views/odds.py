"""`warodds odds`: the headline, then each bet's outcomes and figures."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Expr

from warodds.analysis.affordable import require_checkable
from warodds.analysis.cards import CardOdds, card_odds
from warodds.engine.bets import Bet
from warodds.engine.figures import catalogue, full_name
from warodds.engine.game import Analysis
from warodds.engine.plays import ties_in_words
from warodds.engine.settlement import ONE, capped_above
from warodds.engine.strategy import BEST, offered
from warodds.errors import listed
from warodds.exact import plain_rate
from warodds.game.cards import write_ranks
from warodds.game.payouts import write_payout
from warodds.game.rules import COMBINED, MAIN
from warodds.game.wording import dealer_charges, give_up
from warodds.output.cells import Cell
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import (
    bet_title,
    favour_data,
    favour_notices,
    game_data,
    game_document,
    paytable_findings,
    per_in_words,
)
from warodds.output.views.outcomes import outcome_table

NEVER_PLACED = (
    "This bet is placed on going to war. With this play there is no war, so it has no odds."
)


def view(game: Analysis, numbers: Numbers) -> Document:
    """Every outcome of every bet."""
    require_checkable(game)
    notices, favourable = paytable_findings(game, numbers)
    blocks = [*notices, *headline(game, numbers)]
    for name in _tabulated(game):
        blocks += bet_blocks(game, name, numbers)
        if name == MAIN and game.choices:
            blocks += [Heading("On a tie"), *choice_blocks(game, numbers)]
    cards = card_odds(game)
    data = odds_data(game) | {
        "favours_player": favour_data(game) + favourable,
        "cards": [{**vars(row), "card": str(row.card)} for row in cards],
    }
    return game_document(game, blocks, data, spare=[_card_table(cards, numbers)])


def _tabulated(game: Analysis) -> list[str]:
    return [COMBINED, *game.wagers] if game.side_stakes else game.wagers


def odds_data(game: Analysis) -> dict[str, object]:
    """The figures, outcome tables and choices, for JSON."""
    bets = [*game.rules.bets, COMBINED] if game.side_stakes else game.rules.bets
    return {
        **game_data(game),
        "figures": {
            full_name(bet, name): value for bet in bets for name, value in game.figures(bet).items()
        },
        "wagers": {name: _bet_data(game, game.bet(name)) for name in _tabulated(game)},
        "favours_player": favour_data(game),
        "choices": [
            {
                "ranks": write_ranks(choice.ranks),
                "ties": ties_in_words(choice.ties),
                "war": choice.war,
                "surrender": choice.surrender,
                "best": choice.best,
            }
            for choice in game.choices
        ],
    }


def _bet_data(game: Analysis, bet: Bet) -> dict[str, object]:
    side_bet = game.rules.side_bets.get(bet.name)
    return {
        "stake": game.stake_on(bet.name),
        "capped_above": side_bet and capped_above(side_bet),
        "cards": bet.cards,
        "total": Cell(str(bet.total), bet.total),
        "depends_on_strategy": game.depends_on_strategy(bet.name),
        "outcomes": [
            {
                "name": outcome.name,
                "pays": outcome.pays,
                "net": outcome.net,
                "wagered": outcome.wagered,
                "combinations": Cell(str(outcome.combinations), outcome.combinations),
                "probability": outcome.probability,
                "return": outcome.net * outcome.probability,
            }
            for outcome in bet.possible
        ],
    }


def _card_table(cards: list[CardOdds], numbers: Numbers) -> Table:
    rows = [
        [
            str(row.card),
            *map(numbers.probability, (row.win, row.tie, row.lose)),
            numbers.decimal(row.expected, sign=True),
        ]
        for row in cards
    ]
    return Table(["card", "win", "tie", "lose", "expected"], rows, "lrrrr", name="cards")


def headline(game: Analysis, numbers: Numbers) -> Iterator[Block]:
    """The edge of each bet and of the player-dealer, and what they mean."""
    yield from favour_notices(game, numbers)
    edges = [("house edge", game.figure("house_edge"), "")]
    edges += (_side_bet_edge(game, name, numbers) for name in game.rules.side_bets)
    bases = ["The house edge is per initial bet."]
    if game.rules.side_bets:
        bases.append("A side bet's edge is per unit staked on it.")
    if game.side_stakes:
        edge = game.figure(f"{COMBINED}.house_edge")
        edges.insert(0, ("bets combined", edge, "house edge per initial bet"))
    if dealer := game.rules.dealer:
        charges = {
            f"{plain_rate(dealer.commission)} commission": dealer.commission,
            "fee": dealer.fee,
        }
        note = f"after {listed([name for name, size in charges.items() if size] or ['no charge'])}"
        edges.append(("player-dealer edge", game.figure("dealer.edge"), note))
        bases.append(
            "The player-dealer's edge is per initial bet, without side bets, after paying "
            f"{dealer_charges(game.rules)}."
        )
    rows = [[label, exact_cell(edge), numbers.percent(edge), note] for label, edge, note in edges]
    yield Table(["figure", "exact", "percent", "note"], rows, "llrl", bare=True, name="headline")
    yield Paragraph(_answer(game, numbers))
    yield Paragraph(" ".join([*bases, "Fractions are exact, and decimals are rounded."]))


def _answer(game: Analysis, numbers: Numbers) -> str:
    """The chance of winning, the cost of playing and the best play, as a player would ask."""
    bet = game.bet(game.whole_bet)
    ahead = bet.chance(lambda outcome: outcome.net > 0)
    words = f"You win {numbers.percent_in_words(ahead)} of rounds"
    cost = -min(outcome.pays for outcome in bet.possible)
    if bet.name == MAIN and 2 * ahead > 1 and bet.net.mean < 0 and cost > 1:
        words += f", but a war can cost you {numbers.net(cost, sign=False)} bets"
    amount = numbers.money_in_words(abs(bet.net.mean) * (game.stake or 100))
    per = (
        "a round"
        if game.stake
        else f"for every {numbers.money_in_words(100 * ONE)} of initial bets"
    )
    result = f"{'lose' if bet.net.mean < 0 else 'gain'} {amount} {per}"
    words += f". On average you {result if bet.net.mean else 'break even'}."
    if game.choices:
        whose = ", for the bets combined" if game.side_stakes else ""
        words += f" The best play on a tie{whose}: {game.with_strategy(BEST).play}."
    return words


def _side_bet_edge(game: Analysis, name: str, numbers: Numbers) -> tuple[str, Expr | None, str]:
    bet, label, note = game.rules.side_bets[name], bet_title(name), ""
    stake = game.stake_on(name)
    if bet.has_prize and stake:
        note = f"at a stake of {game.rules.money(stake)}"
    elif len(bet.pays) == 1:
        label += f", {write_payout(bet.pays[0].odds)}"
        fair = game.figure(f"{name}.fair_payout")
        if fair is not None:
            note = f"{replace(numbers, digits=numbers.places(2)).odds(fair)} is fair"
    if above := capped_above(bet):
        if stake and stake > above:
            note = f"capped, at a stake of {game.rules.money(stake)}"
        elif game.rules.limits_of(name).nearest(above) > above:
            note = "uncapped, but the cap applies at every allowed stake"
        elif not bet.has_prize:
            note = f"stakes up to {numbers.money(above, fine=True)}"
    return label, game.figure(f"{name}.house_edge"), f"house edge; {note}".removesuffix("; ")


def bet_blocks(game: Analysis, name: str, numbers: Numbers, level: int = 1) -> Iterator[Block]:
    """One bet's outcome table and figures."""
    bet = game.bet(name)
    side_bet = game.rules.side_bets.get(name)
    title = "Main bet" if name == MAIN else f"Side bet: {name}" if side_bet else "Bets combined"
    yield Heading(title, level)
    if not bet.total:
        yield Paragraph(NEVER_PLACED)
        return
    yield outcome_table(bet, numbers)
    yield Paragraph(outcome_note(game, bet, numbers))
    rows = []
    for key, value in game.figures(name).items():
        figure = catalogue(name)[key]
        per = per_in_words(figure, name).removeprefix("per ")
        if side_bet and figure.repeats and not game.rules.surcharge:
            continue
        if figure.is_stated or figure.zeroes_edge:  # a payout, which is that of one line
            if len(bet.stakes) > 1 or (side_bet and side_bet.base_line is None):
                continue
            if side_bet and side_bet.base_line is not None and side_bet.pays[1:]:
                per += f", on {side_bet.pays[side_bet.base_line].name}"
        rows.append([figure.label, numbers.figure(figure.kind, value), exact_cell(value), per])
    yield Table(["figure", "value", "exact", "per"], rows, "lrll", name=f"{name}-figures")
    if note := strategy_note(game, name, numbers):
        yield Paragraph(note)


def strategy_note(game: Analysis, name: str, numbers: Numbers) -> str:
    """What the strategy does to a side bet, if anything."""
    if name not in game.rules.side_bets or not game.depends_on_strategy(name):
        return ""
    return f"The strategy changes this bet's value. {_edge_by_strategy(game, name, numbers)}"


def _edge_by_strategy(game: Analysis, name: str, numbers: Numbers) -> str:
    games = (game.with_strategy(strategy) for strategy in offered(game.rules))
    edges = {each.play: each.figure(f"{name}.house_edge") for each in games}
    known = (f"{numbers.percent(x)} with {play}" for play, x in edges.items() if x is not None)
    unplaced = (f" The bet is never placed with {play}." for play, x in edges.items() if x is None)
    return f"The house edge is {listed(known)}.{''.join(unplaced)}"


def outcome_note(game: Analysis, bet: Bet, numbers: Numbers) -> str:
    """What an outcome table's columns mean."""
    sentences = [*_amount_notes(game, bet, numbers), _deal_note(game, bet)]
    if stake := game.stake_on(bet.name):
        placed = (
            "The bets net" if len(bet.stakes) > 1 else f"A bet of {game.rules.money(stake)} nets"
        )
        sentences.append(f"{placed} {numbers.money(bet.net.mean * stake, sign=True)} on average.")
    return " ".join(sentences)


def _amount_notes(game: Analysis, bet: Bet, numbers: Numbers) -> Iterator[str]:
    rules, side_bet, stake = game.rules, game.rules.side_bets.get(bet.name), game.stake_on(bet.name)
    yield f"Pays and return are net, per {'unit staked' if side_bet else 'initial bet'}."
    charges = [f"the surcharge of {plain_rate(rules.surcharge)}"] if rules.surcharge else []
    if rules.fee and not side_bet:
        charges.append(f"the fee of {rules.money(rules.fee)}")
    if charges:
        yield f"The net and the return are after {listed(charges)}."
    if any(outcome.factor > 1 for outcome in bet.possible):
        yield 'A name that ends like "x2" is a win with that multiplier.'
    if side_bet and side_bet.has_prize and stake:
        yield f"A prize is a fixed sum, shown here as odds on a stake of {rules.money(stake)}."
    if side_bet and side_bet.max_win and (above := capped_above(side_bet)):
        yield (
            f"It wins at most {rules.money(side_bet.max_win)}, which lowers its odds for a stake "
            f"above {numbers.money(above, fine=True)}."
        )
        if not stake:
            yield "These figures are for a stake up to that."


def _deal_note(game: Analysis, bet: Bet) -> str:
    note = f"Combinations are ordered deals of {bet.cards} cards"
    if game.shoe.decks is None:
        note += ", drawn from one deck with replacement"
    if (side_bet := game.rules.side_bets.get(bet.name)) and side_bet.is_on_war:
        note += ", among those that go to war"
    if game.rules.multiplier:
        note += ", times the four suits and the weights of the multipliers"
    return note + "."


def choice_blocks(game: Analysis, numbers: Numbers) -> Iterator[Block]:
    """The value of war against giving up."""
    word = give_up(game.rules)
    rows = [
        [
            "any" if len(game.choices) == 1 else ties_in_words(choice.ties),
            numbers.decimal(choice.war),
            numbers.decimal(choice.surrender),
            "war" if choice.best == "war" else word,
        ]
        for choice in game.choices
    ]
    tie = "tied cards" if any(choice.suits for choice in game.choices) else "tied rank"
    yield Table([tie, "war", word, "best"], rows, "lrrl", name="choices")
    bets = " on the bets combined" if game.side_stakes else ""
    fee = ", before the fee" if game.rules.fee else ""
    yield Paragraph(
        f"Each number is the expected result{bets} after a tie, per initial bet{fee}. "
        + _edge_by_strategy(game, game.whole_bet, numbers)
    )
