"""Claims for other decks or odds may stand beside those for the rules, but not in their place."""

from collections.abc import Sequence

from warodds.engine.game import Analysis
from warodds.engine.settlement import paytable
from warodds.errors import listed
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.varying import every_paytable
from warodds.verify.claims import Submission
from warodds.verify.judge.verdicts import Verdict


def for_own_rules(
    card: Analysis, verdicts: Sequence[Verdict], submission: Submission
) -> list[Verdict]:
    """The verdicts that are for the chosen rules or one of their paytables.

    A preset is a starting point, so with one a claim may state its own decks and odds.
    """
    rules, is_file = card.rules, card.rules.source is not None
    filed = [rules, *every_paytable(rules).values()]
    shoes = {each.shoe for each in filed}

    def is_filed(game: Analysis, bet: str) -> bool:
        is_open = not is_file and bet not in (MAIN, DEALER)
        return any(
            _terms(game.rules, MAIN) == _terms(own, MAIN)
            and (is_open or _terms(game.rules, bet) == _terms(own, bet))
            for own in filed
        )

    pairs = dict.fromkeys((verdict.game, verdict.bet) for verdict in verdicts)
    other_shoes = {pair for pair in pairs if is_file and pair[0].shoe not in shoes}
    other_terms = {pair for pair in pairs if not is_filed(*pair)}
    if other_shoes:
        others = listed(
            dict.fromkeys(str(game.shoe) for game, bet in pairs if (game, bet) in other_shoes)
        )
        _say(
            submission,
            len(other_shoes) == len(pairs),
            f"{rules.label} is for {card.shoe}, but {{}} claims are for {others}",
            "choose the decks",
        )
    for bet in dict.fromkeys(bet for _, bet in pairs):
        own = [pair for pair in pairs if pair[1] == bet]
        if labels := dict.fromkeys(
            game.rules.label for game, _ in own if (game, bet) in other_terms
        ):
            is_all = all(pair in other_terms for pair in own) and (
                bet == MAIN
                or not any(b == MAIN and (g, b) not in other_terms for g, b in pairs)
                or any(_terms(g.rules, MAIN) == _terms(rules, MAIN) for g, _ in own)
            )
            _say(
                submission,
                is_all,
                f"{{}} claims for the {bet} bet are for other rules than {rules.label} "
                f"({'; '.join(labels)})",
                "set those rules",
            )
    return [
        v
        for v in verdicts
        if (v.game, v.bet) not in other_shoes and (v.game, v.bet) not in other_terms
    ]


def _terms(rules: Rules, bet: str) -> object:
    return bet in rules.bets and (rules.aces, paytable(rules, bet))


def _say(submission: Submission, is_all: bool, fault: str, advice: str) -> None:
    fault = fault.replace("{}", "all the" if is_all else "some", 1)
    if is_all:
        submission.faults.append(f"{fault}: correct one of them, or {advice}.")
    else:
        submission.notes.append(f"{fault}.")


def unclaimed_paytables(card: Analysis, verdicts: Sequence[Verdict]) -> list[tuple[str, str]]:
    """The wagers that a paytable changes, and that no claim is made for under it."""
    judged = [
        (bet, _terms(game.rules, bet), game.shoe)
        for game, bet in {(v.game, v.bet) for v in verdicts}
    ]
    return [
        (rules.label, bet)
        for rules in every_paytable(card.rules).values()
        for bet in rules.wagers
        if (terms := (bet, _terms(rules, bet), rules.shoe)) not in judged
        and terms != (bet, _terms(card.rules, bet), card.shoe)
    ]
