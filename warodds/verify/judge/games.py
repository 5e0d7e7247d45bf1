"""Choosing the game and the bet that a claim is judged under."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from warodds.engine import settlement
from warodds.engine.figures import base_odds_key
from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, offered, read_strategy
from warodds.errors import InputError, listed, quoted, several, word
from warodds.exact import Number, plain_rate, read_positive_money
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules, presets
from warodds.game.payouts import write_odds
from warodds.game.rules import COMBINED, DEALER, MAIN, Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.game.varying import every_paytable, vary
from warodds.verify.facts import EVERY_PAYTABLE, Facts
from warodds.verify.submission import Claim

T = TypeVar("T")

_WORST, _BONUS_PRESET = "worst", "tie-bonus"


def terms_of(rules: Rules, bet: str) -> object:
    """All that decides a bet's odds, apart from the shoe and the play."""
    if bet not in rules.bets:
        return None
    own = rules.side_bets.get(bet) or (bet == DEALER and rules.dealer)
    pays = None if bet in rules.side_bets else tuple(settlement.paytable(rules).items())
    kept = own.model_dump_json(exclude={"also_called", "limits", "tables", "points"}) if own else ""
    return kept, pays, rules.max_pairs, rules.ranking, rules.surcharge, rules.multiplier


class Games:
    """The verifier's choices. A claim may state what they leave open, and must agree otherwise."""

    def __init__(
        self,
        rules: RulesLike | None = None,
        decks: int | str | None = None,
        strategy: str | None = None,
        stake: Number | None = None,
        bet: str | None = None,
        changes: Mapping[str, Any] | None = None,
        side_stakes: Mapping[str, Number] | None = None,
    ) -> None:
        self.changes, self.side_stakes = dict(changes or {}), side_stakes
        decks = self.changes.get("settings", {}).get("decks") if decks is None else decks
        self.is_chosen, self.bet = rules is not None, bet
        self.chosen = load_rules(DEFAULT_RULES if rules is None else rules)
        self.decks = None if decks is None else write_decks(read_decks(decks))
        self.strategy = None if strategy is None else read_strategy(strategy)
        self.stake = None if stake is None else read_positive_money(stake)
        self._found: dict[object, tuple[Analysis, str] | InputError] = {}
        self._distinct: dict[object, Analysis] = {}
        self._rules: dict[object, Rules] = {}

    @cached_property
    def own(self) -> Analysis:
        """The game of the options alone."""
        rules = load_rules(self.chosen, decks=self.decks, **self.changes)
        game = self._analysed(rules, self.strategy or BEST, self.stake)
        if self.bet is not None and self.is_chosen:
            game.find_bet(self.bet)
        return game

    @property
    def defaults(self) -> set[tuple[str, object]]:
        """The facts that hold where nothing states them."""
        with suppress(InputError):  # the options may suit only the rules that the claims name
            game, rules = self.own, self.own.rules
            plays = (x for x in (BEST, *offered(rules)) if game.with_strategy(x).play == game.play)
            stated = Facts(
                rules=rules.origin,
                decks=write_decks(rules.decks),
                stake=game.stake,
                bonus="yes" if rules.war and settlement.tie_bonus(rules.war) > 0 else "no",
                aces=rules.aces,
                commission=rules.dealer and rules.dealer.commission,
                bet=game.find_bet(self.bet or MAIN),
            ).stated
            chosen = (("paytable", name) for name in rules.chosen_paytables)
            return {*stated.items(), *chosen, *(("play", play) for play in plays)}
        return set()

    def of(self, claim: Claim, facts: Facts) -> tuple[Analysis, str]:
        """The game and the bet of a claim, if it had these facts."""
        key = (facts.of_the_game, claim.folder, claim.is_advertised)
        if key not in self._found:
            try:
                self._found[key] = self._build(*key)
            except InputError as error:
                self._found[key] = error
        if isinstance(found := self._found[key], InputError):
            raise InputError(*found.problems)
        return found

    def readings(self, claim: Claim) -> Sequence[Facts]:
        """Its facts; for every paytable, once for each that gives its bet other odds."""
        facts = claim.facts
        if facts.paytable != EVERY_PAYTABLE:
            return [facts]
        names = self.own.rules.chosen_paytables[:1] or every_paytable(self.own.rules)
        distinct: dict[object, Facts] = {}
        for own in (facts._replace(paytable=name or None) for name in names):
            game, bet = self.of(claim, own)
            distinct.setdefault((game.bet(bet), game.rules.limits_of(bet)), own)
        return list(distinct.values()) if len(distinct) > 1 else [facts._replace(paytable=None)]

    def _build(self, facts: Facts, folder: Path, is_advertised: bool) -> tuple[Analysis, str]:
        def agreed(name: str, stated: T, chosen: T) -> T:
            if stated and chosen and stated != chosen and not is_advertised:
                raise _disagreement(name, stated, chosen)
            return stated or chosen

        decks, play = agreed("decks", facts.decks, self.decks), facts.play or self.strategy or BEST
        named = self._named(facts, folder)
        base = self.chosen if self.is_chosen or named is None else named
        paytables = self._paytables(base, facts)
        changes: dict[str, Any] = {**self.changes, "paytable": paytables}
        if (key := (base, decks, paytables)) not in self._rules:
            self._rules[key] = load_rules(base, decks=decks, **changes)
        rules = self._rules[key]
        bet = self._bet(rules, facts)
        if (
            named
            and named is not base
            and any(terms_of(named, x) != terms_of(base, x) for x in (MAIN, bet))
        ):
            raise _disagreement("rules", quoted(facts.rules), base.label)
        if named and not decks and named.decks != base.decks:
            raise _disagreement("decks", write_decks(named.decks), write_decks(base.decks))
        for setting, value, note in list(_variations(rules, facts, bet)):
            is_tie_pays = setting.startswith("side_bets.tie.") and "tie_pays" in self.changes
            if (
                is_tie_pays
                or self.changes.keys() & {setting.removeprefix("dealer.")}
                or (setting in self.changes.get("settings", {}) or rules.chosen_paytables)
            ):
                raise InputError(f"it says {note}, but {rules.label} says otherwise.")
            rules = vary(rules, {setting: value, "paytables": {}}, note)
        stake = agreed("stake", facts.stake, self.stake)
        game = self._analysed(rules, BEST if play == _WORST else play, stake)
        game = game.played_for(bet, worst=True) if play == _WORST else game
        if self.strategy and game.play != game.with_strategy(self.strategy).play:
            agreed("strategy", facts.play, self.strategy)
        # Rows that spell one game differently share its analysis, and its place in the output.
        identity = (rules.label, rules.source, game.shoe, game.play, game.stake)
        return self._distinct.setdefault(identity, game), bet

    def _analysed(self, rules: Rules, strategy: str, stake: Number | None) -> Analysis:
        return analyse(rules, strategy=strategy, stake=stake, side_stakes=self.side_stakes)

    def _named(self, facts: Facts, folder: Path) -> Rules | None:
        if facts.rules is None:
            return (
                load_rules(_BONUS_PRESET) if facts.bonus == "yes" and not self.is_chosen else None
            )
        if facts.rules == self.chosen.origin and not (folder / facts.rules).exists():
            return self.chosen
        return load_rules(facts.rules if facts.rules in presets() else folder / facts.rules)

    def _paytables(self, rules: Rules, facts: Facts) -> tuple[str, ...]:
        chosen = tuple(several(self.changes.get("paytable", ())))
        # Beside its odds, a name that the rules do not know only tells the submitter's rows apart.
        if facts.paytable is None or (facts.odds is not None and not rules.offered_paytables):
            return chosen
        if applied := (*rules.chosen_paytables, *chosen):
            if word(facts.paytable) not in map(word, applied):
                raise _disagreement("paytable", facts.paytable, listed(applied))
            return chosen
        return (facts.paytable,)

    def _bet(self, rules: Rules, facts: Facts) -> str:
        named, chosen = (
            name
            if name is None or (name == COMBINED and self.side_stakes)
            else rules.find_bet(name)
            for name in (facts.bet, self.bet)
        )
        if named and chosen and named != chosen:
            raise _disagreement("bet", named, chosen)
        if facts.is_side_bet and not named and chosen not in rules.side_bets:
            if chosen or len(rules.side_bets) != 1:
                raise InputError("it does not say which side bet it is for.")
            return next(iter(rules.side_bets))
        return named or chosen or MAIN


def _disagreement(name: str, stated: object, chosen: object) -> InputError:
    return InputError(f"it is for {name} {stated}, but {chosen} was chosen.")


def _variations(rules: Rules, facts: Facts, bet: str) -> Iterator[tuple[str, object, str]]:
    """Each key of the rules that the claim states otherwise, with its value and its words."""
    war, dealer = rules.war, rules.dealer
    if facts.aces not in (None, rules.aces):
        raise InputError(
            f"it says that aces are {facts.aces}, but in the rules they are {rules.aces}."
        )
    if facts.odds is not None and facts.odds != _stated_odds(rules, bet):
        if bet not in rules.side_bets or not (key := base_odds_key(rules, bet)):
            raise InputError(
                f"it is for odds of {write_odds(facts.odds)}, which the {bet} bet does not pay."
            )
        yield key, facts.odds, f"{bet} pays {write_odds(facts.odds)}"
    if facts.bonus == "yes" and not war:
        raise InputError(f"it is for a tie bonus, but {rules.label} has no war.")
    if war and facts.bonus == "yes" and settlement.tie_bonus(war) <= 0:
        yield "war.tie", settlement.net_with_tie_bonus(war), "with the tie bonus"
    if war and facts.bonus == "no" and settlement.tie_bonus(war) > 0:
        yield "war.tie", settlement.war_net(war, war.win), "no tie bonus"
    if facts.commission not in (None, dealer.commission if dealer else 0):
        rate = plain_rate(facts.commission)
        if bet != DEALER:
            raise InputError(
                f"it is for a commission of {rate}, which {rules.label} does not have."
            )
        yield "dealer.commission", facts.commission, f"commission {rate}"


def _stated_odds(rules: Rules, bet: str) -> object:
    if (side_bet := rules.side_bets.get(bet)) is None:
        return rules.win if bet == MAIN else None
    return None if side_bet.base_line is None else side_bet.pays[side_bet.base_line].odds
