"""The figures derived step by step, in arithmetic that can be redone on paper.

Each value is worked from the shoe's counts, the terms of the rules and the lines above it. Only
with a multiplier, or a play that reads suits, do the chances start from the enumerator's counts.
"""

from collections import defaultdict
from collections.abc import Iterator

from sympy import Rational

from warodds.analysis.affordable import require_affordable
from warodds.analysis.explain.arithmetic import ONE, TWO, Step, Term, number, product, total
from warodds.analysis.explain.counting import RUNS, Counting
from warodds.analysis.explain.moments import show_moments, show_risk, surcharged, why_enumerated
from warodds.analysis.explain.side_derivation import side_bet_step
from warodds.engine import settlement
from warodds.engine.game import Analysis, GameLike, game_of
from warodds.engine.settlement import LOSE, WAR_LOST, WAR_TIED, WAR_WON, WIN, Ending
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
    require_affordable(game, "the derivation", times=2)
    return Derivation(_Deriver(game).steps(), game)


class _Deriver:
    """Works through a game. Each step leaves its results for those after it."""

    def __init__(self, game: Analysis) -> None:
        self.game, self.rules, self.page = game, game.rules, Counting(game.shoe)
        self.endings = settlement.endings(game.rules)
        self.chances: dict[str, Term] = {}

    def steps(self) -> Iterator[Step]:
        if why := why_enumerated(self.game.bet(MAIN)):
            yield self._enumerated(why)
        else:
            yield self._first_cards()
            if self.rules.war:
                yield self._war()
        yield self._results()
        yield self._edge()
        yield from (side_bet_step(self.page, self.game, name) for name in self.rules.side_bets)
        if self.game.side_stakes:
            yield self._combined()
        if self.rules.dealer:
            yield self._dealer()

    def _enumerated(self, why: str) -> Step:
        for outcome in self.game.bet(MAIN).outcomes:
            chance = number(outcome.combinations) / number(outcome.total)
            self.chances[outcome.name] = self.page.show(f"P({outcome.name})", chance)
        if self.rules.war:
            wars = (self.chances[name] for name in settlement.WAR_OUTCOMES.values())
            self.page.show("P(war)", total(wars))
        return self.page.step("The outcomes", why)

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
            f"{'rank and suit' if by_suit else 'rank'}. Swapping the cards turns a win into a "
            "loss, so the other pairs split evenly.",
        )

    def _war(self) -> Step:
        game, page, wars = self.game, self.page, self.rules.max_pairs - 1
        won, tied, lost = (
            number(self.endings[Ending(x)].pays) for x in (WAR_WON, WAR_TIED, WAR_LOST)
        )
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
            if ranks[0] not in game.surrendered:
                fought.append((opening, again))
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
        if self.rules.surcharge:
            yield "These amounts are before the surcharge, which is also paid on the raise."
        yield f"The strategy here: {self.game.play}."
        if self.game.side_stakes:
            yield "The value of war is for the main bet alone, without the side stakes."

    def _results(self) -> Step:
        page, alike = self.page, defaultdict(list)
        self.staked: dict[str, Term] = {}
        for ending, (pays, staked) in self.endings.items():
            if self.chances[ending.name].value:
                self.staked[ending.name], net = number(staked), number(pays)
                if ending.factor > 1:
                    factor = number(ending.factor)
                    net = page.show(f"Odds on {ending.name}", number(self.rules.win) * factor)
                net = surcharged(page, self.rules, ending.name, net, number(staked))
                alike[net.value].append(ending.name)
        self.fee = self._fee(MAIN, self.rules.fee)
        self.nets: dict[str, Term] = {}
        self.results = []
        for pays, names in sorted(alike.items(), reverse=True):
            net = number(pays)
            if self.fee:
                net = page.show(f"Net of {signed(pays)}, after the fee", net - self.fee)
            label = f"P(net {signed(net.value)}) = {' + '.join(f'P({name})' for name in names)}"
            self.nets |= dict.fromkeys(names, net)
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
        with_surcharge = ONE + number(self.rules.surcharge) if self.rules.surcharge else ONE
        rows = [
            (self.nets[name], product(staked, with_surcharge), self.chances[name])
            for name, staked in self.staked.items()
        ]
        self.wager = page.show("Average wager", total(wagered * p for _, wagered, p in rows))
        risk = show_risk(page, self.edge, self.wager)
        reasoning = (
            "The house edge is the player's expected loss per initial bet. The element of risk "
            "is the same loss per amount wagered, raises included."
        )
        if any(wagered != ONE for _, wagered, _ in rows):
            squares = total((net + risk * wagered).squared() * p for net, wagered, p in rows)
            page.show("Variance of win over turnover", squares / self.wager.squared())
            reasoning += (
                " Win over turnover is the total won divided by the total wagered. It varies as "
                "(net + element of risk x wagered) / average wager does."
            )
        return page.step("The house edge", reasoning)

    def _combined(self) -> Step:
        game, main = self.game, self.game.bet(MAIN)
        at_war = main.chance(lambda outcome: outcome.name in settlement.WAR_OUTCOMES.values())
        edges = [self.edge]
        for bet, stake in game.side_stakes.items():
            if (edge := game.figure(f"{bet}.house_edge")) is not None:
                placed = number(at_war) if self.rules.side_bets[bet].is_on_war else ONE
                edges.append(product(number(edge), number(stake) / number(game.stake), placed))
        self.page.show("Combined house edge", total(edges))
        return self.page.step(
            "All the bets together",
            "Each side bet adds its edge, times its stake in initial bets. A bet that is placed "
            "on going to war is also multiplied by P(war).",
        )

    def _dealer(self) -> Step:
        dealer, page = self.game.dealer, self.page
        base = number(settlement.commission_base(dealer.commission_on, self.wager.value))
        paid = page.show("Commission per initial bet", number(dealer.commission) * base)
        edge = (self.edge - self.fee if self.fee else self.edge) - paid
        fee = self._fee(DEALER, dealer.fee)
        page.show("Player-dealer edge", edge - fee if fee else edge)
        return page.step(
            "The player-dealer",
            "The dealer wins what the main bet loses on the cards, and pays the casino "
            f"{dealer_charges(self.rules)}.",
        )
