"""`warodds odds`: the headline, then each bet's outcomes and figures."""

from collections.abc import Iterator
from contextlib import suppress

from sympy import Expr

from warodds.engine.bets import Bet
from warodds.engine.figures import catalogue, full_name
from warodds.engine.game import Analysis, analyse
from warodds.engine.settlement import ONE, capped_above
from warodds.engine.strategy import BEST, offered
from warodds.engine.terms import is_same_game
from warodds.errors import InputError, listed
from warodds.exact import plain_rate
from warodds.game.cards import write_ranks
from warodds.game.payouts import write_odds
from warodds.game.rules import COMBINED, MAIN
from warodds.game.varying import with_paytables
from warodds.game.wording import dealer_charges, give_up
from warodds.output.document import Block, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, exact_cell
from warodds.output.views.game import bet_title, favour_notices, game_data, game_document
from warodds.output.views.outcomes import outcome_table

NEVER_PLACED = "It is placed on going to war, which never happens here, so its odds are undefined."


def view(game: Analysis, numbers: Numbers) -> Document:
    """Every outcome of every bet."""
    blocks = [*_paytable_notices(game, numbers), *headline(game, numbers)]
    for name in _tabulated(game):
        blocks += bet_blocks(game, name, numbers)
        if name == MAIN and game.choices:
            blocks += [Heading("On a tie"), *choice_blocks(game, numbers)]
    return game_document(game, blocks, odds_data(game))


def _paytable_notices(game: Analysis, numbers: Numbers) -> Iterator[Block]:
    """A file's paytables are not in these figures, but one that can be beaten is still flagged."""
    if not (names := game.rules.paytables):
        return
    yield Paragraph(
        f"These figures are for the rules as written. --paytable chooses {listed(names, 'or')}."
    )
    for name in names:
        with suppress(InputError):  # other options may leave a paytable no game to change
            rules = with_paytables(game.rules, [name])
            stake = rules.limits_of(MAIN).nearest(game.stake or ONE) if rules.fee else None
            if not is_same_game(rules, game.rules):
                there = analyse(rules, stake=stake)
                yield from favour_notices(there, numbers, f"Under paytable {name} the")


def _tabulated(game: Analysis) -> list[str]:
    return [COMBINED] * bool(game.side_stakes) + game.wagers


def odds_data(game: Analysis) -> dict[str, object]:
    """The figures, outcome tables and choices, for JSON."""
    bets = game.rules.bets + [COMBINED] * bool(game.side_stakes)
    return {
        **game_data(game),
        "figures": {
            full_name(bet, name): value for bet in bets for name, value in game.figures(bet).items()
        },
        "wagers": {name: _bet_data(game, game.bet(name)) for name in _tabulated(game)},
        "favours_player": [
            {
                "bet": bet,
                "play": best.play,
                "stake": best.stake_on(bet),
                "rtp": best.figure(f"{bet}.rtp"),
            }
            for bet, best in game.beatable.items()
        ],
        "choices": [
            {"ranks": write_ranks(c.ranks), "war": c.war, "surrender": c.surrender, "best": c.best}
            for c in game.choices
        ],
    }


def _bet_data(game: Analysis, bet: Bet) -> dict[str, object]:
    side_bet = game.rules.side_bets.get(bet.name)
    return {
        "stake": game.stake_on(bet.name),
        "capped_above": side_bet and capped_above(side_bet),
        "cards": bet.cards,
        "total": str(bet.total),
        "depends_on_strategy": game.depends_on_strategy(bet.name),
        "outcomes": [
            {
                "name": outcome.name,
                "pays": outcome.pays,
                "net": outcome.net,
                "wagered": outcome.wagered,
                "combinations": str(outcome.combinations),
                "probability": outcome.probability,
                "return": outcome.net * outcome.probability,
            }
            for outcome in bet.possible
        ],
    }


def headline(game: Analysis, numbers: Numbers) -> Iterator[Block]:
    """The edge of each bet and of the player-dealer, and what each is per."""
    yield from favour_notices(game, numbers)
    edges = [("house edge", game.figure("house_edge"), "")]
    edges += (_side_bet_edge(game, name, numbers) for name in game.rules.side_bets)
    per = "The house edge is per initial bet"
    per += ", and on a side bet per unit staked." if game.rules.side_bets else "."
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
        per += (
            " The player-dealer's edge is per initial bet, without side bets, after paying "
            f"{dealer_charges(game.rules)}."
        )
    if game.choices:
        whose = ", for the bets combined" * bool(game.side_stakes)
        per += f" The best play on a tie{whose}: {game.with_strategy(BEST).play}."
    rows = [[label, exact_cell(edge), numbers.percent(edge), note] for label, edge, note in edges]
    yield Table(["figure", "exact", "percent", "note"], rows, "llrl", bare=True, name="headline")
    yield Paragraph(f"{per} Fractions are exact; decimals are rounded.")


def _side_bet_edge(game: Analysis, name: str, numbers: Numbers) -> tuple[str, Expr | None, str]:
    bet, label, note = game.rules.side_bets[name], bet_title(name), "best line paid"
    if len(bet.pays) == 1:
        fair = game.figure(f"{name}.fair_payout")
        label += f", {write_odds(bet.pays[0].odds)}"
        note = "" if fair is None else f"fair payout {write_odds(fair)}"
    if above := capped_above(bet):
        note = f"uncapped: stakes up to {numbers.money(above)}"
        if game.rules.limits_of(name).nearest(above) > above:
            note = "uncapped, but the cap bites at every allowed stake"
        if (stake := game.stake_on(name)) and stake > above:
            note = f"capped, at a stake of {game.rules.money(stake)}"
    return label, game.figure(f"{name}.house_edge"), note


def bet_blocks(game: Analysis, name: str, numbers: Numbers, level: int = 1) -> Iterator[Block]:
    """One bet's outcome table and figures."""
    bet = game.bet(name)
    is_side_bet = name in game.rules.side_bets
    title = "Main bet" if name == MAIN else f"Side bet: {name}" if is_side_bet else "Bets combined"
    yield Heading(title, level)
    if not bet.total:
        yield Paragraph(NEVER_PLACED)
        return
    yield outcome_table(bet, numbers)
    yield Paragraph(outcome_note(game, bet, numbers))
    rows = []
    for key, value in game.figures(name).items():
        figure = catalogue(name)[key]
        is_payout = figure.is_stated or figure.zeroes_edge
        if (is_side_bet and figure.repeats) or (is_payout and len(bet.stakes) > 1):
            continue
        per = figure.per_for(name).removeprefix("per ")
        if is_side_bet and is_payout and len(bet.outcomes) > 2:
            per += ", plain tie line"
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
    edges = (f"{numbers.percent(g.figure(f'{name}.house_edge'))} with {g.play}" for g in games)
    return f"The house edge is {listed(edges)}."


def outcome_note(game: Analysis, bet: Bet, numbers: Numbers) -> str:
    """What an outcome table's columns are per."""
    rules, side_bet, stake = game.rules, game.rules.side_bets.get(bet.name), game.stake_on(bet.name)
    note = f"Pays and return are net, per {'unit staked' if side_bet else 'initial bet'}"
    if rules.fee and not side_bet:
        note += f", after the fee of {rules.money(rules.fee)}"
    note += f". Combinations are ordered deals of {bet.cards} cards"
    if game.shoe.decks is None:
        note += ", drawn from one deck with replacement"
    if side_bet and side_bet.is_on_war:
        note += ", among those that go to war"
    if side_bet and side_bet.max_win and (above := capped_above(side_bet)):
        note += f". It wins at most {rules.money(side_bet.max_win)}, which lowers its odds for a "
        note += f"stake above {numbers.money(above)}"
        note += "" if stake else "; these figures are for a stake up to that"
    if stake:
        expected = numbers.money(bet.net.mean * stake, sign=True)
        placed = f"A bet of {rules.money(stake)} nets" if len(bet.stakes) == 1 else "The bets net"
        note += f". {placed} {expected} on average"
    return note + "."


def choice_blocks(game: Analysis, numbers: Numbers) -> Iterator[Block]:
    """The value of war against giving up."""
    word = give_up(game.rules)
    rows = [
        [
            "any" if len(game.choices) == 1 else write_ranks(choice.ranks),
            numbers.decimal(choice.war),
            numbers.decimal(choice.surrender),
            "war" if choice.best == "war" else word,
        ]
        for choice in game.choices
    ]
    yield Table(["tied rank", "war", word, "best"], rows, "lrrl", name="choices")
    yield Paragraph(
        f"Each is the player's expected result{' on the bets combined,' * bool(game.side_stakes)} "
        "per initial bet, given the tie. " + _edge_by_strategy(game, game.whole_bet, numbers)
    )
