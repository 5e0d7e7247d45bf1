"""What a report covers: each wager, with each approved shoe, under each paytable."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.game import Analysis, analyse
from warodds.engine.limits import LimitCheck
from warodds.engine.strategy import WAR
from warodds.errors import InputError, located, quoted
from warodds.game.rules import Rules
from warodds.game.shoe import USUAL_DECKS, write_decks
from warodds.game.varying import every_paytable, every_shoe, vary
from warodds.values import FrozenDict, Record

_NO_WAGER_READS = {"name", "note", "paytables", "approved_decks", "side_bets"}
_MAIN_BET_TERMS = {"win", "fee", "limits", "tie", "war", "dealer", "claims"}


class Approved(Record, eq=False):
    """The game under one paytable, with one shoe. The rules as written are the paytable ""."""

    paytable: str
    game: Analysis
    has_own_shoe: bool  # and not one of the others that are approved


class Wager(Record, eq=False):
    """A bet, and the approved games in which it is the same. It is worked out once for them all."""

    bet: str
    offered_in: tuple[Approved, ...]

    @property
    def is_combined(self) -> bool:
        """Whether it is the main bet and the side stakes together."""
        return self.bet not in self.offered_in[0].game.wagers

    @cached_property
    def game(self) -> Analysis:
        """The game without the side bets that do not bear on this wager."""
        game, bet = self.offered_in[0].game, self.bet
        kept = game.side_stakes if self.is_combined else [bet]
        side_bets = {name: own for name, own in game.rules.side_bets.items() if name in kept}
        changes: dict[str, object] = {"side_bets": side_bets, "approved_decks": (), "paytables": {}}
        if game.rules.dealer and bet != game.whole_bet:
            changes["dealer"] = None
        rules = vary(game.rules, changes, note="")
        if self.is_combined:
            return replace(game, rules=rules)
        play = game.given_up if game.side_stakes else game.fixed_play
        return Analysis(rules, game.strategy, game.stake_on(bet), FrozenDict(), play)

    @cached_property
    def at_each_stake(self) -> tuple[Analysis, ...]:
        """The game at its own stake, and at the limits if the stake changes this wager's odds."""
        return tuple(self.game.across_stakes(self.bet))

    @cached_property
    def shown(self) -> tuple[Analysis, ...]:
        """The game under a play that places the wager, and under any other that beats it."""
        game, bet = self.at_each_stake[0], self.bet
        game = game if game.bet(bet).total else game.with_strategy(WAR)
        best = self.game.beatable.get(bet, game)
        return (game,) if best.bet(bet).net == game.bet(bet).net else (game, best)

    def rtp_range(self, base: str) -> list[Rational]:
        """The least and the greatest "rtp" or "rtp_wagered". Empty if the bet is never placed."""
        names = [f"{self.bet}.{end}_{base}" for end in ("minimum", "maximum")]
        found = (game.figure(name) for game in self.at_each_stake for name in names)
        rates = sorted(rate for rate in found if rate is not None)
        return rates[:1] + rates[-1:]


def approved(game: Analysis) -> list[Approved]:
    """The game under each paytable, with its own shoe and then with each other that is approved."""
    found = []
    for name, paytable in every_paytable(game.rules).items():
        with located(f"paytable {quoted(name)}"):
            for rules in every_shoe(paytable):
                own = analyse(
                    rules, strategy=game.strategy, stake=game.stake, side_stakes=game.side_stakes
                )
                own = replace(own, fixed_play=game.fixed_play)
                found.append(Approved(name, own, rules is paytable))
    return found


def wagers_of(games: Iterable[Approved]) -> list[Wager]:
    """Each distinct wager, with those of one name together. Side stakes add the bets combined."""
    alike: dict[str, dict[Hashable, list[Approved]]] = {}
    for each in games:
        game = each.game
        for bet in dict.fromkeys([*game.wagers, game.whole_bet]):
            # The side bets that are staked can change the play.
            reads_play = _reads_main_bet(game.rules, bet)
            staked = tuple(game.rules.side_bets[x] for x in game.side_stakes if reads_play)
            key = _terms(game.rules, bet), staked, each.has_own_shoe
            alike.setdefault(bet, {}).setdefault(key, []).append(each)
    return [Wager(bet, tuple(same)) for bet, own in alike.items() for same in own.values()]


def _reads_main_bet(rules: Rules, bet: str) -> bool:
    """Whether the main bet's terms, or the play that they lead to, can change a wager."""
    return bet not in rules.side_bets or settlement.pairs_read(rules, bet) > 1


def _terms(rules: Rules, bet: str) -> Hashable:
    """All in the rules that can change a wager's figures."""
    idle = _NO_WAGER_READS if _reads_main_bet(rules, bet) else _NO_WAGER_READS | _MAIN_BET_TERMS
    return bet, rules.side_bets.get(bet), *(term for key, term in rules if key not in idle)


def checks_by_wager(
    wagers: Iterable[Wager], checks: Iterable[LimitCheck]
) -> dict[Wager, list[LimitCheck]]:
    """The checks of RTP limits that were made on each wager. Those of other games are left out."""
    found: dict[Hashable, list[LimitCheck]] = {}
    for check in checks:
        rules = check.game.rules
        found.setdefault((_terms(rules, check.bet), rules.chosen_paytables), []).append(check)
    return {
        wager: [
            check
            for each in wager.offered_in
            for rules in dict.fromkeys(x.rules for x in each.game.across_stakes(wager.bet))
            for check in found.get((_terms(rules, wager.bet), rules.chosen_paytables), ())
        ]
        for wager in wagers
    }


def by_decks(game: Analysis) -> dict[str, Analysis]:
    """The game with each usual number of decks that its rules allow."""
    games = {}
    for decks in map(write_decks, USUAL_DECKS):
        try:
            games[decks] = game.vary({"decks": decks})
        except InputError:  # too few decks for the cards removed
            continue
    return games
