"""Rules taken apart into terms, so that two sets can be compared by what they mean."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from sympy import Rational

from warodds.engine import settlement
from warodds.errors import plural
from warodds.exact import fraction, plain, plain_rate, signed
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.varying import every_paytable, with_paytables
from warodds.game.wording import (
    approved_in_words,
    dealer_charges,
    limits_in_words,
    line_in_words,
    loss_in_words,
    raise_in_words,
    result_in_words,
    weights_in_words,
)

ABSENT = "none"


class Term(NamedTuple):
    """One rule in words, and what it comes to. A mere name has no `meaning`."""

    words: str
    meaning: object = None


class Change(NamedTuple):
    """A rule that differs. It is a `rewording` if the game is the same either way."""

    rule: str
    old: str
    new: str
    is_rewording: bool


def changes_between(old: Rules, new: Rules) -> list[Change]:
    """Each term that differs, in words or in meaning. Paytables are left out."""
    before, after = terms_of(old), terms_of(new)
    changes = []
    for rule in before | after:
        was, now = (terms.get(rule, Term(ABSENT)) for terms in (before, after))
        if was != now:
            changes.append(Change(rule, was.words, now.words, was.meaning == now.meaning))
    return changes


def is_same_game(old: Rules, new: Rules) -> bool:
    """Whether two sets of rules differ at most in names and wording."""
    return all(change.is_rewording for change in changes_between(old, new))


def fingerprint(rules: Rules) -> str:
    """A hash of what the rules and their paytables mean. Names and wording do not change it."""
    meanings = {name: _meaning(own) for name, own in every_paytable(rules).items()}
    return hashlib.sha256(json.dumps(meanings, sort_keys=True).encode()).hexdigest()


def _meaning(rules: Rules) -> dict[str, Any]:
    tables = rules.to_dict()
    for key in ("format", "name", "note", "sides", "claims", "paytables"):
        tables.pop(key, None)
    for bet in tables.get("side_bets", {}).values():
        bet.pop("also_called", None)
    if war := rules.war:
        for key in ("win", "tie", "lose"):
            tables["war"][key] = fraction(settlement.war_net(war, getattr(war, key)))
    return tables


def paytable_changes(rules: Rules) -> dict[str, list[Change]]:
    """What each paytable changes."""
    return {name: changes_between(rules, with_paytables(rules, [name])) for name in rules.paytables}


def describe_paytables(rules: Rules) -> list[str]:
    """A paragraph for what each paytable changes."""
    paragraphs = []
    for name, changes in paytable_changes(rules).items():
        each = "".join(f" {c.rule[0].upper()}{c.rule[1:]}: {c.new}." for c in changes)
        count = plural(len(changes), "rule") if changes else "nothing"
        paragraphs.append(f'Paytable "{name}" changes {count}.{each}')
    return paragraphs


def _rule(words: str, *exact: object) -> Term:
    """A term that means what it says. Money is rounded in words, so its exact value goes too."""
    return Term(words, (words, *exact))


def terms_of(rules: Rules) -> dict[str, Term]:
    """Each rule by name."""
    shoe, share = rules.shoe, rules.tie.surrender
    cards = Counter({card: copies * (shoe.decks or 1) for card, copies in shoe.deck})
    cards.subtract(dict(shoe.removed))
    claims = (", ".join(filter(None, dict(claim).values())) for claim in rules.claims)
    terms = {
        "name": Term(rules.name),
        "sides": Term(" and ".join(rules.sides)),
        "shoe": Term(str(shoe), (shoe.decks is None, cards)),
        "approved decks": _approved(rules),
        "aces": _rule(rules.aces),
        "suit order": _rule(", ".join(rules.suit_order or ())),
        "currency": _rule(rules.currency),
        "main bet's limits": _limits(rules, MAIN),
        "player's fee": _money(rules, rules.fee),
        "surcharge": _rule(plain_rate(rules.surcharge) if rules.surcharge else ""),
        "multiplier": _multiplier(rules),
        "higher card": _rule(f"pays {write_odds(rules.win)}"),
        "tie with no war": _rule("" if share is None else f"loses {loss_in_words(share)}"),
        **dict(_war_terms(rules)),
        **dict(_side_bet_terms(rules)),
        **dict(_dealer_terms(rules)),
        "note": Term(rules.note or ""),
        "advertised": Term("; ".join(claims)),
    }
    return {rule: term for rule, term in terms.items() if term.words}


def _money(rules: Rules, amount: Rational | None) -> Term:
    return _rule(rules.money(amount) if amount else "", amount)


def _approved(rules: Rules) -> Term:
    words = approved_in_words(rules) if rules.approved_decks else ""
    return Term(words, sorted(decks or 0 for decks in rules.approved_decks))


def _multiplier(rules: Rules) -> Term:
    if not (multiplier := rules.multiplier):
        return Term("")
    total = sum(multiplier.by_factor.values())
    chances = {factor: Rational(weight, total) for factor, weight in multiplier.by_factor.items()}
    return Term(weights_in_words(multiplier), chances)


def _limits(rules: Rules, bet: str) -> Term:
    return _rule(limits_in_words(rules, bet), rules.limits_of(bet))


def _war_terms(rules: Rules) -> Iterator[tuple[str, Term]]:
    if not (war := rules.war):
        return
    yield "raise", _rule(raise_in_words(war))
    yield "ties that end a round", _rule(f"{war.max_ties} in a row")
    if (burn := war.burn) and (burn.before_player or burn.before_dealer):
        yield "burns", _rule(f"{plural(burn.before_player, 'card')}, then {burn.before_dealer}")
    results = (war.win, war.tie, war.lose)
    for outcome, result in zip(settlement.WAR_OUTCOMES.values(), results, strict=True):
        net = settlement.war_net(war, result)
        words = result_in_words(result)
        if result.net is None:
            words += f" (net {signed(net)})"
        yield outcome, Term(words, net)


def _side_bet_terms(rules: Rules) -> Iterator[tuple[str, Term]]:
    for name, bet in rules.side_bets.items():
        yield f"{name} bet", _rule(f"placed {bet.placed}")
        for line in bet.pays:
            yield f"{name} bet, on {line.name}", _rule(line_in_words(rules, line), line.prize)
        if bet.dealt_after_surrender:
            yield f"{name} bet, after giving up", _rule("still dealt")
        yield f"{name} bet's limits", _limits(rules, name)
        yield f"{name} bet's greatest win", _money(rules, bet.max_win)
        yield f"{name} bet's other names", Term(", ".join(bet.also_called))


def _dealer_terms(rules: Rules) -> Iterator[tuple[str, Term]]:
    if not (dealer := rules.dealer):
        return
    yield "player-dealer", _rule(f"pays {dealer_charges(rules)}", dealer.fee)
    for table in dealer.tables:
        words = f"{rules.money(table.minimum)} to {rules.money(table.maximum)}"
        yield f"dealer's table {table.name}", _rule(words, table)
    if points := dealer.points:
        yield "Dealer Points", _rule(f"{plain(points.earned)} earned, {plain(points.spent)} spent")
