"""What every view says about the game that its figures are for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from warodds.engine.figures import MAIN_FIGURES, Figure
from warodds.engine.game import Analysis, analyse
from warodds.engine.settlement import ONE, capped_above, stake_matters
from warodds.engine.terms import is_same_game
from warodds.errors import InputError, listed
from warodds.game.cards import write_cards
from warodds.game.rules import COMBINED, DEALER, MAIN, Rules
from warodds.game.shoe import write_decks
from warodds.game.varying import with_paytables
from warodds.output.cells import TerminalText, joined, with_advice
from warodds.output.document import Block, Chart, Document, Paragraph, Table
from warodds.output.numbers import Numbers


def rules_label(rules: Rules) -> str:
    """Where the rules came from and how they were changed. A published page names no file."""
    return TerminalText(rules.label, ", ".join(rules.changes)) if rules.source else rules.label


def game_title(rules: Rules, details: str = "") -> str:
    """A document's heading: "Casino War: standard; 6 decks"."""
    return joined(rules.name, joined(rules_label(rules), details, separator="; "), separator=": ")


def game_in_words(game: Analysis, bets: Collection[str] | None = None) -> str:
    """The rules, shoe, strategy and stakes, in one line."""
    return joined(rules_label(game.rules), _details(game, bets), separator="; ")


def _details(game: Analysis, bets: Collection[str] | None) -> str:
    return f"{game.shoe}, {game.play}{stakes_in_words(game, bets)}"


def stakes_in_words(game: Analysis, bets: Collection[str] | None = None) -> str:
    """The stakes on these bets or on all, to end a title: ", stake $10.00, $5.00 on tie"."""
    if not game.stake:
        return ""
    counted = set(game.rules.bets if bets is None else bets)
    if COMBINED in counted:
        counted |= set(game.side_stakes)
    sides = {bet: game.stake_on(bet) for bet in game.rules.side_bets if bet in counted}
    own = {
        bet: f"{game.rules.money(stake)} on {bet}"
        for bet, stake in sides.items()
        if stake and (bet in game.side_stakes or stake != game.stake)
    }
    parts = [f"stake {game.rules.money(game.stake)}"] if counted - set(own) else []
    parts += [words for bet, words in own.items() if bet in game.side_stakes]
    text = "".join(f", {part}" for part in parts)
    if limited := [words for bet, words in own.items() if bet not in game.side_stakes]:
        text += f" ({listed(limited)}, to keep to the limits)"
    return text


def favour_notices(game: Analysis, numbers: Numbers, start: str = "The") -> list[Paragraph]:
    """A sentence for each wager that some play can beat, with any approved shoe."""
    notices = []
    for bet, best in game.beatable.items():
        play = f"with {best.play}" if game.depends_on_strategy(bet) else "whatever the play"
        per = MAIN_FIGURES["rtp"].per_for(bet)
        if best.shoe != game.shoe:
            play += f", when dealt from {best.shoe}"
        if best.rules.fee != game.rules.fee:
            play, per = f"{play}, at a stake that outweighs the fee", f"{per}, before the fee"
        elif (stake := best.stake_on(bet)) and stake != game.stake_on(bet):
            play += f", at a stake of {game.rules.money(stake)}"
        elif not stake and bet != MAIN and (above := capped_above(game.rules.side_bets[bet])):
            play += f", at a stake up to {game.rules.money(above)}"
        rtp = numbers.percent(best.figure(f"{bet}.rtp"))
        words = f"{start} {bet_title(bet)} favours the player {play}: its RTP is {rtp} {per}."
        notices.append(Paragraph(words))
    return notices


def paytable_findings(game: Analysis, numbers: Numbers) -> tuple[list[Block], list[object]]:
    """Notices and JSON for the other paytables: one that can be beaten is always flagged."""
    if not (names := game.rules.paytables):
        return [], []
    advice = f"Use --paytable to choose {listed(names, 'or')}."
    notices: list[Block] = [Paragraph(with_advice("These figures are for the base rules.", advice))]
    favourable = []
    for name in names:
        try:
            rules = with_paytables(game.rules, [name])
            if not is_same_game(rules, game.rules):
                there = _staked_alike(game, rules)
                notices += favour_notices(there, numbers, f"Under paytable {name} the")
                favourable += favour_data(there, name)
        except InputError as error:  # other options may leave a paytable no game to change
            notices.append(Paragraph(f"Paytable {name} was not checked: {error}"))
    return notices, favourable


def _staked_alike(game: Analysis, rules: Rules) -> Analysis:
    """Other rules, with each stake of this game that bears on their odds, within their limits."""
    stake = game.stake or (ONE if rules.fee else None)
    sides = {
        bet: rules.limits_of(bet).nearest(own)
        for bet, own in game.side_stakes.items()
        if stake_matters(rules, bet)
    }
    return analyse(rules, stake=stake and rules.limits_of(MAIN).nearest(stake), side_stakes=sides)


def favour_data(game: Analysis, paytable: str | None = None) -> list[object]:
    """Each wager that some play can beat, for JSON."""
    return [
        {
            "bet": bet,
            "play": best.play,
            "stake": best.stake_on(bet),
            "rtp": best.figure(f"{bet}.rtp"),
            "decks": write_decks(best.shoe.decks),
            "paytable": paytable,
        }
        for bet, best in game.beatable.items()
    ]


def cap_notes(game: Analysis, bets: Iterable[str]) -> Iterator[str]:
    """A sentence for each of these bets that has a cap, on whether the figures allow for it."""
    rules = game.rules
    for name in bets:
        if (bet := rules.side_bets.get(name)) and bet.max_win and (above := capped_above(bet)):
            cap, stake = f"The {name} bet's cap of {rules.money(bet.max_win)}", game.stake_on(name)
            if not stake:
                yield f"{cap} is left out: it applies above a stake of {rules.money(above)}."
            elif stake > above:
                yield f"{cap} is applied, at a stake of {rules.money(stake)}."


def game_document(
    game: Analysis,
    blocks: Iterable[Block],
    data: Mapping[str, object],
    charts: Sequence[Chart] = (),
    *,
    details: str = "",
    answer: str = "",
    bets: Collection[str] | None = None,
    spare: Sequence[Table] = (),
) -> Document:
    """A document headed by its rules and then its shoe and play, or other `details`.

    The heading names the stakes of the `bets` that the figures count; None is every bet.
    """
    return Document(
        game_title(game.rules, details or _details(game, bets)),
        list(blocks),
        {**game_data(game), **data},
        game.warnings,
        charts,
        sources=[game.rules.source],
        spare=spare,
        answer=answer,
    )


def bet_title(name: str) -> str:
    """A bet in a sentence: "main bet", "tie bet", "player-dealer"."""
    return {MAIN: "main bet", DEALER: "player-dealer"}.get(name, f"{name} bet")


def per_in_words(figure: Figure, bet: str) -> str:
    """What a figure is per: "per unit staked", "per initial bet squared"."""
    return figure.per_for(bet).replace("^2", " squared")


def game_data(game: Analysis) -> dict[str, object]:
    """The rules, shoe, strategy and stake, for JSON."""
    shoe = game.shoe
    return {
        "rules": {"label": game.rules.label, **game.rules.to_dict()},
        "shoe": {
            "decks": write_decks(shoe.decks),
            "cards": None if shoe.decks is None else shoe.size,
            "removed": write_cards(shoe.removed),
        },
        "strategy": {"chosen": game.strategy, "play": game.play},
        "stake": game.stake,
        "side_stakes": game.side_stakes,
    }
