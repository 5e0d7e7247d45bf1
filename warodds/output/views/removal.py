"""`warodds removal`: the effect of cards removed."""

from collections.abc import Iterator, Mapping, Sequence

from warodds.analysis.shoe.removal import Effect, Effects, bets_of
from warodds.engine.game import Analysis
from warodds.errors import plural
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.output.document import Block, Chart, Document, Heading, Paragraph, Table
from warodds.output.numbers import Numbers, count_cell
from warodds.output.views.counting import stake_notes
from warodds.output.views.game import bet_title, game_document


def view(effects: Effects, numbers: Numbers) -> Document:
    """A table for each group of ranks that act alike."""
    game, bets = effects.game, bets_of(effects.game)
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        groups.setdefault(_ranks(effect), []).append(effect)
    play_changes = len({effect.play for effect in effects}) > 1
    blocks: list[Block] = []
    for ranks, group in groups.items():
        rows = [
            [
                count_cell(effect.removed),
                *(numbers.percent(effect.edges.get(name)) for name in bets),
                effect.play if play_changes else "",
                ", ".join(effect.favours_player) or "none",
            ]
            for effect in group
        ]
        headers = ["removed", *bets, "play", "favours the player"]
        blocks.append(Heading(f"House edge with cards of one rank removed: {ranks}"))
        blocks.append(Table(headers, rows, f"r{'r' * len(bets)}ll", name="removal"))
    blocks.append(Paragraph(" ".join(_notes(game))))
    data = {
        "effects": [
            {**vars(e), "ranks": write_ranks(e.ranks), "favours_player": e.favours_player}
            for e in effects
        ],
    }
    charts = [_chart(bet, groups) for bet in bets]
    return game_document(game, blocks, data, charts, answer=_answer(effects, numbers))


def _ranks(effect: Effect) -> str:
    return "any rank" if effect.ranks == ALL_RANKS else write_ranks(effect.ranks)


def _answer(effects: Effects, numbers: Numbers) -> str:
    """The fewest cards that turn a bet in the player's favour, and the bet that gains most."""
    favoured = [(e, bet, x) for e in effects for bet, x in e.edges.items() if x and x < 0]
    if not favoured:
        return "Counting one rank does not pay: no bet favours the player in any of these shoes."
    effect, bet, edge = min(favoured, key=lambda each: (each[0].removed, each[2]))
    by = numbers.percent_in_words(-edge, 2)
    if not effect.removed:
        return f"No counting is needed: the {bet_title(bet)} already favours the player, by {by}."
    return (
        f"Counting can pay: with {plural(effect.removed, 'card')} of one rank removed "
        f"({_ranks(effect)}), the {bet_title(bet)} favours the player by {by}."
    )


def _notes(game: Analysis) -> Iterator[str]:
    yield "The main bet's edge is per initial bet, and a side bet's is per unit staked."
    if game.side_stakes:
        yield '"Combined" is all the bets that are staked, per initial bet.'
    if game.rules.side_bets:
        yield "Deep in a real shoe many ranks are uneven at once, so a counter may do better."
    if game.rules.reads_suits:
        yield "Cards are taken from the fullest suit in turn: spades, hearts, diamonds, clubs."
    yield from stake_notes(game, game.wagers)


def _chart(bet: str, groups: Mapping[str, Sequence[Effect]]) -> Chart:
    edges = {ranks: {e.removed: e.edges.get(bet) for e in own} for ranks, own in groups.items()}
    sizes = sorted(set().union(*edges.values()))
    series = {ranks: list(map(own.get, sizes)) for ranks, own in edges.items()}
    return Chart(
        f"{bet} bet",
        "cards of one rank removed",
        "house edge, percent",
        sizes,
        series,
        percent=True,
    )
