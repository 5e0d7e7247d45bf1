"""Choosing the game and the bet that a claim is judged under."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from warodds.engine.game import Analysis, analyse
from warodds.engine.strategy import BEST, read_strategy
from warodds.errors import InputError, quoted, unknown
from warodds.exact import Number, plain_rate, read_positive_money, read_rate
from warodds.game.loading import DEFAULT_RULES, RulesLike, load_rules, presets
from warodds.game.rules import MAIN, Rules
from warodds.game.shoe import read_decks, write_decks
from warodds.verify.captions import bet_in, preset_in, split_bet
from warodds.verify.claims import Context
from warodds.verify.vocabulary import (
    DECK_COUNT,
    STRATEGIES,
    find_bet,
    preset_named,
    read_deck_count,
    words,
)


@dataclass
class Games:
    """The verifier's choices. What is None here, a claim may state; the rest it must agree with."""

    rules: RulesLike | None = None
    decks: int | str | None = None
    strategy: str | None = None
    stake: Number | None = None
    bet: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)  # arguments of load_rules
    _loaded: dict[object, Rules] = field(default_factory=dict)
    _found: dict[object, Analysis] = field(default_factory=dict)
    _distinct: dict[object, Analysis] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decks is None:
            self.decks = (self.changes.get("settings") or {}).get("decks")
        self._chosen = load_rules(DEFAULT_RULES if self.rules is None else self.rules)

    def game(self, context: Context) -> Analysis:
        """The game for a claim."""
        stated = context.stated
        texts = (self._rules_named(context), *map(stated.get, ("decks", "strategy", "stake")))
        key = (context.folder, context.is_carried, texts)
        if key not in self._found:
            self._found[key] = self._build(context, *texts)
        game = self._found[key]
        if "commission" in stated:
            _check_commission(stated["commission"], game.rules)
        return game

    def _rules_named(self, context: Context) -> str | None:
        # A title may well call the verifier's own rules by a preset's name, so it never binds.
        titled = preset_in(context.titles) if self.rules is None else None
        return context.stated.get("rules", context.captioned.get("rules", titled))

    def qualify(self, context: Context, qualifiers: tuple[str, ...]) -> Context:
        """The context with what its captions, and the words around the figure, state."""
        stated = dict(context.stated)
        if len(parts := split_bet(stated.get("bet", ""))) > 1 or "(" in stated.get("bet", ""):
            rules = self._base(context.folder, self._rules_named(context))
            if not find_bet(rules, stated["bet"]):
                qualifiers = (*parts, *qualifiers)
                del stated["bet"]
        # The rules come first, because they decide which words name a bet.
        for text in sorted(qualifiers, key=lambda text: not self._names_rules(text)):
            if self._names_rules(text):
                key = "rules"
            elif DECK_COUNT.fullmatch(text):
                key = "decks"
            else:
                rules = self._base(context.folder, stated.get("rules", self._rules_named(context)))
                is_strategy = words(text) in STRATEGIES and text not in rules.side_bets
                key = "strategy" if is_strategy else "bet"
                if key == "bet" and self._bet(rules, text) == self._bet(
                    rules, stated.get(key, text)
                ):
                    stated[key] = text
            if _plainly(stated.setdefault(key, text)) != _plainly(text):
                raise InputError(f"{quoted(text)} contradicts its {key}, {quoted(stated[key])}.")
        is_changed = qualifiers or context.captioned
        return replace(context, stated={**context.captioned, **stated}) if is_changed else context

    def bet_of(self, context: Context, rules: Rules) -> str:
        """The bet that a claim is about."""
        if "bet" in context.stated:
            named: str | None = self._bet(rules, context.stated["bet"])
        else:
            named = bet_in(context.titles, rules)
        chosen = None if self.bet is None else self._bet(rules, self.bet)
        _agree("bet", named, chosen)
        return named or chosen or MAIN

    def _names_rules(self, text: str) -> bool:
        is_preset = preset_named(text) and (
            words(text) != "player dealer" or text == "player-dealer"
        )
        return bool(is_preset) or text.lower().endswith(".toml")

    def _bet(self, rules: Rules, text: str) -> str:
        if bet := find_bet(rules, text):
            return bet
        raise InputError(f"{rules.label}: {unknown('bet', text, rules.bets)}")

    def _base(self, folder: Path, text: str | None) -> Rules:
        chosen = self._chosen
        if text is None:
            return chosen
        if (folder, text) not in self._loaded:
            preset = preset_named(text)
            own_names = (
                chosen.label,
                chosen.name,
                *([chosen.source.path.stem] if chosen.source else []),
            )
            if preset:
                rules = load_rules(preset)
            elif words(text) in map(words, own_names) and not text.lower().endswith(".toml"):
                rules = chosen
            elif text.lower().endswith(".toml"):
                is_chosen = text == chosen.label and not (folder / text).exists()
                rules = chosen if is_chosen else load_rules(folder / text)
            else:
                raise InputError(unknown("preset", text, presets()))
            if self.rules is not None and rules.to_dict() != chosen.to_dict():
                _agree("rules", quoted(text), chosen.label)
            self._loaded[folder, text] = rules if self.rules is None else chosen
        return self._loaded[folder, text]

    def _build(
        self,
        context: Context,
        rules: str | None,
        decks: str | None,
        play: str | None,
        stake: str | None,
    ) -> Analysis:
        stated = (
            decks and read_deck_count(decks),
            play and STRATEGIES.get(words(play), play),
            stake,
        )
        readers: tuple[Callable[[Any], Any], ...] = (
            lambda n: write_decks(read_decks(n)),
            read_strategy,
            read_positive_money,
        )
        chosen = (self.decks, self.strategy, self.stake)
        settled = []
        for key, read, *given in zip(
            ("decks", "strategy", "stake"), readers, stated, chosen, strict=True
        ):
            own, option = (None if value is None else read(value) for value in given)
            if not context.is_carried:
                _agree(key, own, option)
            settled.append(option if own is None else own)
        loaded = load_rules(self._base(context.folder, rules), decks=settled[0], **self.changes)
        game = analyse(loaded, strategy=settled[1] or BEST, stake=settled[2])
        # Rows that spell one game differently share its analysis, and its place in the output.
        identity = (loaded.label, loaded.source, game.shoe, game.play, game.stake)
        return self._distinct.setdefault(identity, game)


def _plainly(text: str) -> str:
    return STRATEGIES.get(words(text)) or words(read_deck_count(text))


def _check_commission(text: str, rules: Rules) -> None:
    """A sheet may mention a commission but not set one: that is the verifier's to do."""
    rate = read_rate(text.replace(",", ".").replace(" %", "%").split()[0])
    if rules.dealer is None or rules.dealer.commission != rate:
        raise InputError(
            f"it is for a commission of {plain_rate(rate)}, which {rules.label} does not have: "
            "choose that commission, or correct the claim."
        )


def _agree(key: str, stated: object, chosen: object) -> None:
    if None not in (stated, chosen) and stated != chosen:
        raise InputError(
            f"it is for {key} {stated}, but {chosen} was chosen: leave that option out, "
            "or correct the claim."
        )
