"""Claims for other decks or odds may stand beside those for the rules, but not in their place."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from warodds.engine.game import Analysis
from warodds.errors import listed
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.varying import approved_games
from warodds.verify.judge.games import terms_of

Judged = tuple[Analysis, str]  # a game and a bet that some claim is for


class Standing:
    """Which claims are for some rules, under any of their paytables and approved shoes."""

    def __init__(self, rules: Rules, judged: Iterable[Judged]) -> None:
        self.rules, self.judged = rules, list(dict.fromkeys(judged))
        self.filed = [rules, *approved_games(rules)]
        self._terms = cache(terms_of)

    def has_own_shoe(self, game: Analysis) -> bool:
        """Whether the shoe is one that the rules have."""
        return any(game.shoe == each.shoe for each in self.filed)

    def has_own_terms(self, game: Analysis, bet: str) -> bool:
        """Whether the main bet and this bet are paid as the rules have them."""
        terms = self._terms
        return any(
            all(terms(game.rules, each) == terms(own, each) for each in (MAIN, bet))
            for own in self.filed
        )

    def other_games(self) -> list[Analysis]:
        """The games that claims were judged under, and that the rules do not have."""
        others: dict[object, Analysis] = {}
        for game, bet in sorted(self.judged, key=lambda each: bool(each[0].rules.changes)):
            if not self.has_own_terms(game, bet):
                others.setdefault((game.rules.label, game.shoe), game)
            elif not self.has_own_shoe(game):
                others.setdefault(game.shoe, game)
        return list(others.values())

    def faults(self, counted: Collection[Analysis]) -> Iterator[str]:
        """Where others stand in their place. With a preset, decks and side odds may differ.

        `counted` are the games of the claims that a shoe can change, as it cannot change a pay.
        """
        rules, is_file = self.rules, self.rules.source is not None
        dealt = counted or [game for game, _ in self.judged]
        if is_file and dealt and not any(map(self.has_own_shoe, dealt)):
            shoes = listed(dict.fromkeys(str(game.shoe) for game in dealt))
            yield (
                f"{rules.label} is for {rules.shoe}, but all the figures are for {shoes}: "
                "correct one of them, or choose the decks."
            )
        for bet in dict.fromkeys(bet for _, bet in self.judged):
            games = [game for game, own in self.judged if own == bet]
            bound = bet if is_file or bet == DEALER else MAIN
            if not any(self.has_own_terms(game, bound) for game in games):
                others = "; ".join(dict.fromkeys(game.rules.label for game in games))
                yield (
                    f"all the claims for the {bet} bet are for other rules than {rules.label} "
                    f"({others}): correct one of them, or set those rules."
                )

    def unclaimed(self) -> Iterator[tuple[str, str]]:
        """The rules and name of each wager with no claim, under each paytable that changes it."""
        is_file = self.rules.source is not None
        claimed = {
            (bet, self._terms(game.rules, bet) if is_file else None)
            for game, bet in self.judged
            if not is_file or self.has_own_shoe(game)
        }
        for rules in self.filed:
            for bet in rules.wagers:
                if (key := (bet, self._terms(rules, bet) if is_file else None)) not in claimed:
                    claimed.add(key)
                    yield rules.label, bet
