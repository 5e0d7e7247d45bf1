"""The figures derived step by step, in arithmetic that can be redone on paper.

No value is copied from the engine: each is worked from the shoe's counts, the terms of the rules
and the lines above it.
"""

from collections import defaultdict
from collections.abc import Iterator

from sympy import Rational

from warodds.analysis.explain.arithmetic import ONE, TWO, Step, Term, number, total
from warodds.analysis.explain.counting import RUNS, Counting
from warodds.analysis.explain.moments import show_moments
from warodds.analysis.explain.side_derivation import side_bet_step
from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.settlement import LOSE, WAR_LOST, WAR_TIED, WAR_WON, WIN
from warodds.exact import signed
from warodds.game.cards import ALL_RANKS, write_ranks
from warodds.game.rules import DEALER, MAIN
from warodds.game.wording import dealer_charges, give_up
from warodds.values import ResultTuple


class Derivation(ResultTuple[Step]):
    """The steps, in order."""

    view = "explain"


def explain(game: GameLike) -> Derivation:
    """The derivation of a game's figures, with the shoe's real counts."""
    game = game_of(game)
    return Derivation(_Deriver(game).steps(), game)


class _Deriver:
    """Works through a game. Each step leaves its results for those after it."""

    def __init__(self, game: Analysis) -> None:
        self.game, self.rules, self.page = game, game.rules, Counting(game.shoe)
        self.paytable = settlement.paytable(game.rules)
        self.chances: dict[str, Term] = {}

    def steps(self) -> Iterator[Step]:
        yield self._first_cards()
        if self.rules.war:
            yield self._war()
        yield self._results()
        yield self._edge()
        yield from (side_bet_step(self.page, self.game, name) for name in self.rules.side_bets)
        if self.rules.dealer:
            yield self._dealer()

    def _first_cards(self) -> Step:
        shoe, page, by_suit = self.game.shoe, self.page, bool(self.rules.suit_order)
        self.tie = page.show("P(tie)", page.tie(count for _, count in shoe.kinds(by_suit)))
        decided = page.show("P(win) = P(lose)", (ONE - self.tie) / TWO)
        self.chances |= {WIN: decided, LOSE: decided, settlement.given_up(self.rules): self.tie}
        if shoe.decks is None:
            drawn = f"An infinite shoe is {shoe.size} cards, each put back before the next is drawn"
        else:
            drawn = f"The shoe holds {shoe.size} cards, and a card dealt is not put back"
        return page.step(
            "The first two cards",
            f"{drawn}. Every ordered pair is equally likely. A tie takes two cards of one "
            f"rank{' and suit' * by_suit}. Swapping the cards turns a win into a loss, so the "
            "other pairs split evenly.",
        )

    def _war(self) -> Step:
        game, page, wars = self.game, self.page, self.rules.max_pairs - 1
        won, tied, lost = (number(self.paytable[x].pays) for x in (WAR_WON, WAR_TIED, WAR_LOST))
        groups = dict.fromkeys(
            tuple(page.ranks_like(rank, game.surrendered))
            for rank, count in enumerate(game.shoe.ranks)
            if game.shoe.ways(count, 2)
        )
        fought = []
        for ranks in groups:
            pair, opening = (ranks[0], ranks[0]), self.tie
            if len(groups) > 1:
                counts = (game.shoe.ranks[rank] for rank in ranks)
                opening = page.show(f"P(a tie of {write_ranks(ranks)})", page.tie(counts))
            again = page.more_ties(pair, wars, ALL_RANKS)
            worth = (ONE - again) / TWO * (won + lost) + again * tied
            page.lemma(f"Value of war, given {page.in_words(pair)}", worth)
            fought += [(opening, again)] * (ranks[0] not in game.surrendered)
        war = page.show("P(war)", total(opening for opening, _ in fought))
        level = page.show("P(war tied)", total(opening * again for opening, again in fought))
        decided = page.show("P(war won) = P(war lost)", (war - level) / TWO)
        given_up = page.show("P(surrender)", self.tie - war) if game.surrendered else number(0)
        self.chances |= {WAR_WON: decided, WAR_TIED: level, WAR_LOST: decided}
        self.chances[settlement.SURRENDER] = given_up
        return page.step("The war", " ".join(self._war_in_words(won, tied, lost)))

    def _war_in_words(self, won: Term, tied: Term, lost: Term) -> Iterator[str]:
        yield "Burnt cards are unseen, so they change no probability."
        if self.game.shoe.decks is not None:
            yield "The tied rank is two cards short, and so is the shoe."
        if (wars := self.rules.max_pairs - 1) > 1:
            yield f"A war ends tied only if {wars} more pairs all tie. {RUNS}"
        yield (
            f"Wars that are not tied split evenly. A war nets {signed(won.value)} if it is won, "
            f"{signed(tied.value)} if tied and {signed(lost.value)} if lost."
        )
        if (share := self.rules.tie.surrender) is not None:
            yield f"To {give_up(self.rules)} nets {signed(-share)}."
        yield f"The strategy here: {self.game.play}."

    def _results(self) -> Step:
        page, alike = self.page, defaultdict(list)
        self.possible = [name for name in self.paytable if self.chances[name].value]
        for name in self.possible:
            alike[self.paytable[name].pays].append(name)
        self.fee = self._fee(MAIN, self.rules.fee)
        self.nets: dict[Rational, Term] = {}
        self.results = []
        for pays, names in sorted(alike.items(), reverse=True):
            net = number(pays)
            if self.fee:
                net = page.show(f"Net of {signed(pays)}, after the fee", net - self.fee)
            label = f"P(net {signed(net.value)}) = {' + '.join(f'P({name})' for name in names)}"
            self.nets[pays] = net
            self.results.append((net, page.show(label, total(self.chances[n] for n in names))))
        return page.step(
            "The round's net result", "Outcomes that net the same, in initial bets, are added."
        )

    def _fee(self, bet: str, amount: Rational) -> Term | None:
        if not settlement.fee(self.rules, bet, self.game.stake):
            return None
        whose = "Player's" if bet == MAIN else "Dealer's"
        return self.page.show(
            f"{whose} fee over the stake", number(amount) / number(self.game.stake)
        )

    def _edge(self) -> Step:
        page = self.page
        self.edge = show_moments(page, self.results)
        rows = [
            (self.nets[pays], number(wagered), self.chances[name])
            for name, (pays, wagered) in self.paytable.items()
            if name in self.possible
        ]
        self.wager = page.show("Average wager", total(wagered * p for _, wagered, p in rows))
        risk = page.show("Element of risk", self.edge / self.wager)
        page.show("RTP per amount wagered", ONE - risk)
        reasoning = (
            "The house edge is the player's expected loss per initial bet. The element of risk "
            "is the same loss per amount wagered, raises included."
        )
        if any(wagered != ONE for _, wagered, _ in rows):
            squares = total((net + risk * wagered).squared() * p for net, wagered, p in rows)
            page.show("Variance of win over turnover", squares / self.wager.squared())
            reasoning += (
                " Win over turnover strays from its mean as net + element of risk x wagered "
                "does, over the average wager."
            )
        return page.step("The house edge", reasoning)

    def _dealer(self) -> Step:
        dealer, page = self.game.dealer, self.page
        base = number(settlement.commission_base(dealer.commission_on, self.wager.value))
        paid = page.show("Commission per initial bet", number(dealer.commission) * base)
        edge = (self.edge - self.fee if self.fee else self.edge) - paid
        fee = self._fee(DEALER, dealer.fee)
        page.show("Player-dealer edge", edge - fee if fee else edge)
        return page.step(
            "The player-dealer",
            "The dealer wins what the player loses on the cards, and pays the casino "
            f"{dealer_charges(self.rules)}.",
        )
