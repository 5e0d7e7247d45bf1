"""Choosing the game that a claim is judged under."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sympy import Rational

from warodds.engine import settlement
from warodds.engine.figures import Kind, base_odds_key
from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, read_strategy
from warodds.engine.terms import is_same_game
from warodds.errors import InputError, quoted, several, word
from warodds.exact import Number, plain_rate, read_positive_money, read_rate
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules
from warodds.game.payouts import write_odds
from warodds.game.rules import DEALER, MAIN, Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.game.varying import vary
from warodds.verify.claims import Claim, Facts
from warodds.verify.interpret.tokens import levelled
from warodds.verify.numerals import read_pay, read_printed

_OF_THE_GAME = (
    *("rules", "titled", "paytable", "decks", "play", "stake", "bonus", "aces", "tie.surrender"),
    *("commission", "commission_on", "odds", "bet", "is_carried"),
)
_WORST = "worst"
_BONUS_PRESET, _NET_WITH_BONUS = "tie-bonus", 2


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
    ) -> None:
        self.changes = dict(changes or {})
        settings = self.changes.get("settings")
        if decks is None and isinstance(settings, Mapping):
            decks = settings.get("decks")
        self.is_chosen, self.bet = rules is not None, bet
        self.chosen = load_rules(DEFAULT_RULES if rules is None else rules)
        self.decks = None if decks is None else write_decks(read_decks(decks))
        self.strategy = None if strategy is None else read_strategy(strategy)
        self.stake = None if stake is None else read_positive_money(stake)
        self._found: dict[object, tuple[Analysis, str]] = {}
        self._distinct: dict[object, Analysis] = {}

    @property
    def own(self) -> Analysis:
        """The game of the options alone."""
        return self._build({}, Path(), None, needs_bet=False)[0]

    def of(self, claim: Claim) -> tuple[Analysis, str]:
        """The game and the bet of a claim."""
        facts = claim.facts
        key = (claim.folder, *(facts.get(name, ()) for name in _OF_THE_GAME))
        if key not in self._found:
            self._found[key] = self._build(facts, claim.folder, claim.mark)
        return self._found[key]

    def _build(
        self, facts: Facts, folder: Path, mark: str | None, needs_bet: bool = True
    ) -> tuple[Analysis, str]:
        for name in ("rules", "paytable", "decks", "stake", "bonus", "odds", "commission"):
            if name in facts and facts[name] is None:
                raise InputError(f"the file gives more than one choice of {name} for it: keep one.")
        if len(facts.get("decks", ())) > 1:
            counts = " or ".join(facts["decks"])
            raise InputError(f"{quoted(counts)} is not a number of decks: say which it is for.")
        decks = self._agreed(
            "decks",
            facts.get("decks") and write_decks(read_decks(facts["decks"][0])),
            self.decks,
            facts,
        )
        play = self._agreed("strategy", facts.get("play"), self.strategy, facts)
        is_worst = play == _WORST
        stake = facts.get("stake") and read_printed(facts["stake"], Kind.MONEY, mark=mark).number
        stake = self._agreed("stake", stake, self.stake, facts)
        base = self._base(facts, folder)
        changes: dict[str, Any] = self.changes | {
            "paytable": self._paytables(base, facts.get("paytable"))
        }
        rules = load_rules(base, decks=decks, **changes)
        odds = facts.get("odds") and read_pay(facts["odds"], None, mark)
        bet = self._bet(rules, facts.get("bet"), odds) if needs_bet else MAIN
        for key, value, note in list(_stated_rules(rules, facts, bet, odds)):
            if key in self.changes.get("settings", {}) or (
                "tie_pays" in self.changes and key.startswith("side_bets.tie.")
            ):
                raise InputError(
                    f"it says {note}, but another was chosen: leave that option out, or "
                    "correct the claim."
                )
            rules = vary(rules, {key: value, "paytables": {}}, note)
        game = analyse(rules, strategy=BEST if is_worst else play or BEST, stake=stake)
        game = game.played_for(bet, worst=True) if is_worst else game
        if facts.get("play", "") is None and game.depends_on_strategy(bet):
            raise InputError("more than one strategy is named for it: say which it is for.")
        # Rows that spell one game differently share its analysis, and its place in the output.
        identity = (rules.label, rules.source, game.shoe, game.play, game.stake)
        return self._distinct.setdefault(identity, game), bet

    def _agreed(self, name: str, stated: Any, chosen: Any, facts: Facts) -> Any:
        if stated and chosen and stated != chosen and not facts.get("is_carried"):
            raise _disagreement(name, stated, chosen)
        return stated or chosen

    def _base(self, facts: Facts, folder: Path) -> Rules:
        chosen, named = self.chosen, facts.get("rules")
        if named is None:
            # A title may well call the verifier's own rules by a preset's name, so it never binds.
            titled = facts.get("titled") or (_BONUS_PRESET if facts.get("bonus") == "yes" else None)
            return load_rules(titled) if titled and not self.is_chosen else chosen
        if named == chosen.label and not (folder / named).exists():
            return chosen
        rules = load_rules(folder / named if named.lower().endswith(".toml") else named)
        if self.is_chosen and not is_same_game(rules, chosen):
            raise _disagreement("rules", quoted(named), chosen.label)
        return chosen if self.is_chosen else rules

    def _paytables(self, rules: Rules, stated: str | None) -> Sequence[str]:
        chosen = several(self.changes.get("paytable", ()))
        # Where the rules have no paytables, a name only tells the submitter's rows apart.
        if stated is None or not rules.paytables:
            return chosen
        name = next((own for own in rules.paytables if levelled(own) == stated), stated)
        if chosen and word(name) not in map(word, chosen):
            raise _disagreement("paytable", name, chosen[0])
        return chosen or [name]

    def _bet(self, rules: Rules, stated: str | None, odds: Rational | None) -> str:
        named, chosen = (
            None if name is None else rules.find_bet(name) for name in (stated, self.bet)
        )
        if named and chosen and named != chosen:
            raise _disagreement("bet", named, chosen)
        is_long_shot = odds is not None and odds > 3 and "tie" in rules.side_bets
        return named or chosen or ("tie" if is_long_shot else MAIN)


def _disagreement(name: str, stated: object, chosen: object) -> InputError:
    return InputError(
        f"it is for {name} {stated}, but {chosen} was chosen: leave that option out, "
        "or correct the claim."
    )


def _stated_rules(
    rules: Rules, facts: Facts, bet: str, odds: Rational | None
) -> Iterator[tuple[str, object, str]]:
    """Each key of the rules that the file says otherwise, with its value and its note."""
    if odds is not None:
        if (key := base_odds_key(rules, bet)) is None:
            raise InputError(
                f"the {bet} bet has several lines, so {write_odds(odds)} needs an outcome."
            )
        side_bet = rules.side_bets.get(bet)
        if odds != (side_bet.pays[side_bet.base_line or 0].odds if side_bet else rules.win):
            yield key, odds, f"{bet} pays {write_odds(odds)}"
    if bonus := facts.get("bonus"):
        paytable = settlement.paytable(rules)
        has_bonus = (
            rules.war and paytable[settlement.WAR_TIED].pays > paytable[settlement.WAR_WON].pays
        )
        if bonus == "yes" and not rules.war:
            raise InputError(f"it is for a tie bonus, but {rules.label} has no war.")
        if (bonus == "yes") != bool(has_bonus):
            net = _NET_WITH_BONUS if bonus == "yes" else paytable[settlement.WAR_WON].pays
            yield "war.tie", net, "with the tie bonus" if bonus == "yes" else "no tie bonus"
    if facts.get("aces") not in (None, rules.aces):
        yield "aces", facts["aces"], f"aces {facts['aces']}"
    share, stated = rules.tie.surrender, facts.get("tie.surrender")
    if stated == "none" and share is not None and rules.war:
        yield "tie.surrender", None, "no surrender"
    elif (stated == "offered" and share is None) or (stated == "1/2" and share != Rational(1, 2)):
        yield "tie.surrender", "1/2", "surrender loses half"
    elif stated == "1" and share != 1:
        yield "tie.surrender", 1, "surrender loses all"
    if "commission" in facts:
        rate = read_rate(facts["commission"].replace(",", ".").replace(" ", ""))
        dealer = rules.dealer
        if rate != (dealer.commission if dealer else 0):
            if bet != DEALER:
                raise InputError(
                    f"it is for a commission of {plain_rate(rate)}, which {rules.label} does not "
                    "have: choose that commission, or correct the claim."
                )
            yield "dealer.commission", rate, f"commission {plain_rate(rate)}"
        if dealer and (base := facts.get("commission_on")) not in (None, dealer.commission_on):
            yield "dealer.commission_on", base, f"commission on {base} bets"
