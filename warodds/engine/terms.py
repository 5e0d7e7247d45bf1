"""Rules taken apart into terms, so that two sets can be compared by what they mean."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from warodds.engine import settlement
from warodds.errors import listed, plural
from warodds.exact import fraction, plain, signed
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.varying import with_paytables
from warodds.game.wording import dealer_charges, limits_in_words, result_in_words

ABSENT = "none"


class Term(NamedTuple):
    """One rule in words, and what it comes to. A mere name has no `meaning`."""

    words: str
    meaning: object


class Change(NamedTuple):
    """A rule that differs. It is a `rewording` if the game is the same either way."""

    rule: str
    old: str
    new: str
    is_rewording: bool


def changes_between(old: Rules, new: Rules) -> list[Change]:
    """Each term that differs, in words or in meaning. Paytables are left out."""
    before, after = dict(_terms(old)), dict(_terms(new))
    changes = []
    for rule in before | after:
        was, now = (terms.get(rule, Term(ABSENT, None)) for terms in (before, after))
        if was != now:
            changes.append(Change(rule, was.words, now.words, was.meaning == now.meaning))
    return changes


def is_same_game(old: Rules, new: Rules) -> bool:
    """Whether two sets of rules differ at most in names and wording."""
    return all(change.is_rewording for change in changes_between(old, new))


def describe_paytables(rules: Rules) -> list[str]:
    """A sentence for what each paytable changes."""
    sentences = []
    for name in rules.paytables:
        changes = changes_between(rules, with_paytables(rules, [name]))
        words = "; ".join(f"{c.rule}: {c.new}, in place of {c.old}" for c in changes)
        sentences.append(f'Paytable "{name}": {words or "the rules as above"}.')
    return sentences


def _said(rule: str, words: str) -> tuple[str, Term]:
    return rule, Term(words, words)


def _terms(rules: Rules) -> Iterator[tuple[str, Term]]:
    shoe, money = rules.shoe, rules.money
    yield "name", Term(rules.name, None)
    cards = Counter({card: copies * (shoe.decks or 1) for card, copies in shoe.deck})
    cards.subtract(dict(shoe.removed))
    yield "shoe", Term(str(shoe), (shoe.decks is None, cards))
    yield _said("aces", rules.aces)
    yield _said("currency", rules.currency)
    yield _said("higher card pays", write_odds(rules.win))
    optional = {
        "suit order": ", ".join(rules.suit_order or ()),
        "player's fee": rules.fee and money(rules.fee),
        "main bet's limits": limits_in_words(rules, MAIN),
    }
    if (share := rules.tie.surrender) is not None:
        optional["giving up a tie"] = f"loses {fraction(share)}" if share else "loses nothing"
    if war := rules.war:
        optional["raise"] = f"{plain(war.raise_)} times the bet"
        optional["ties that end a round"] = f"{war.max_ties} in a row"
        if war.burn and (war.burn.before_player or war.burn.before_dealer):
            first, second = war.burn.before_player, war.burn.before_dealer
            optional["burns"] = f"{plural(first, 'card')}, then {second}"
        results, paytable = (war.win, war.tie, war.lose), settlement.paytable(rules)
        for outcome, result in zip(settlement.WAR_OUTCOMES.values(), results, strict=True):
            net = paytable[outcome].pays
            words = result_in_words(result) + f" (net {signed(net)})" * (result.net is None)
            yield outcome, Term(words, net)
    for name, bet in rules.side_bets.items():
        optional[f"{name} bet is placed"] = bet.placed
        optional[f"{name} bet's limits"] = limits_in_words(rules, name)
        optional[f"{name} bet's greatest win"] = bet.max_win and money(bet.max_win)
        optional[f"{name} bet after a surrender"] = "dealt on" * bet.dealt_after_surrender
        optional |= {f"{name} bet on {line.name}": write_odds(line.odds) for line in bet.pays}
        if bet.also_called:
            yield f"{name} bet's other names", Term(listed(bet.also_called), None)
    if dealer := rules.dealer:
        optional["player-dealer pays"] = dealer_charges(rules)
        optional |= {
            f"dealer's table {t.name}": f"{money(t.minimum)} to {money(t.maximum)}"
            for t in dealer.tables
        }
        if points := dealer.points:
            optional["Dealer Points"] = (
                f"{plain(points.earned)} earned, {plain(points.spent)} spent"
            )
    yield from (_said(rule, words) for rule, words in optional.items() if words)
    advertised = "; ".join(f"{claim.figure} {claim.claimed}" for claim in rules.claims)
    remarks = {"sides": " and ".join(rules.sides), "note": rules.note, "advertised": advertised}
    yield from ((rule, Term(words, None)) for rule, words in remarks.items() if words)
