"""Rules in plain words, to be read against a rule card."""

from collections.abc import Iterator

from sympy import Rational

from warodds.errors import listed, plural
from warodds.exact import fraction, plain, plain_rate, signed
from warodds.game.cards import write_ranks
from warodds.game.dealer import COMMISSION_BASES, Dealer
from warodds.game.fields import write_margin
from warodds.game.loading import RulesLike, load_rules
from warodds.game.multiplier import Multiplier
from warodds.game.payouts import write_odds
from warodds.game.rules import MAIN, Rules
from warodds.game.shoe import write_decks
from warodds.game.side_bets import Line
from warodds.game.war import War, WarResult


def give_up(rules: Rules) -> str:
    """The game's own word for giving up a tie."""
    return "fold" if rules.tie.surrender == 1 else "surrender"


def commission_in_words(dealer: Dealer) -> str:
    """The rate and its base: "1.75% of total bets"."""
    return f"{plain_rate(dealer.commission)} of {COMMISSION_BASES[dealer.commission_on]}"


def dealer_charges(rules: Rules) -> str:
    """All that a player-dealer pays each round: "1.75% of total bets and a fee of $1.00"."""
    assert rules.dealer
    fee = [f"a fee of {rules.money(rules.dealer.fee)}"] if rules.dealer.fee else []
    rate = [commission_in_words(rules.dealer)] if rules.dealer.commission or not fee else []
    return listed(rate + fee)


def limits_in_words(rules: Rules, bet: str) -> str:
    """What may be staked on a wager: "from $5.00 to $500.00"; empty with no limits."""
    limits = rules.limits_of(bet)
    low, high = (end and rules.money(end) for end in (limits.minimum, limits.maximum))
    if low and high:
        return low if low == high else f"from {low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def describe(rules: RulesLike) -> list[str]:
    """The rules, a paragraph to each part."""
    rules = load_rules(rules)
    paragraphs = [" ".join(_deal(rules)), _choice(rules)]
    if rules.war:
        paragraphs.append(" ".join(_war(rules.war)))
    if rules.fee:
        paragraphs.append(f"The player pays the house {rules.money(rules.fee)} every round.")
    if rules.surcharge:
        paragraphs.append(
            f"A surcharge of {plain_rate(rules.surcharge)} is added to every stake. It counts as "
            "wagered, wins nothing, and is never returned."
        )
    if rules.multiplier:
        paragraphs.append(
            "Before each round, one suit is drawn at random with a multiplier: "
            f"{weights_in_words(rules.multiplier)}. Each winning card of that suit multiplies "
            "the win. A tie has two winning cards."
        )
    paragraphs += [side_bet_in_words(rules, name) for name in rules.side_bets]
    if rules.dealer:
        paragraphs.append(" ".join(_dealer(rules, rules.dealer)))
    return paragraphs + ([rules.note] if rules.note else [])


def approved_in_words(rules: Rules) -> str:
    """The approved numbers of decks: "6 or 8"."""
    return listed(map(write_decks, rules.approved_decks), "or")


def weights_in_words(multiplier: Multiplier) -> str:
    """The multipliers and how often each is drawn: "x2 or x5, with the weights 3 and 1"."""
    factors = listed((f"x{factor}" for factor in multiplier.by_factor), "or")
    return f"{factors}, with the weights {listed(map(str, multiplier.by_factor.values()))}"


def line_in_words(rules: Rules, line: Line) -> str:
    """What a line does: "pays 10 to 1", "pushes", "hands back $1,000.00"."""
    return f"hands back {rules.money(line.prize)}" if line.prize else _fate(line.odds)


def _deal(rules: Rules) -> Iterator[str]:
    yield (
        f"The game is dealt from {rules.shoe}, shuffled for every round. Player and dealer get "
        f"one card each, and aces are {rules.aces}. The higher card wins: the player is paid "
        f"{write_odds(rules.win)} or loses the bet."
    )
    if rules.approved_decks:
        yield f"It is approved for {approved_in_words(rules)} decks."
    if rules.suit_order:
        yield (
            f"Suits decide equal ranks, from the highest: {', '.join(rules.suit_order)}. So the "
            "main bet ties only on identical cards, while a side bet's tie is any equal ranks."
        )
    if rules.sides:
        yield f"The player's side is called {rules.sides[0]} and the dealer's {rules.sides[1]}."
    if limits := limits_in_words(rules, MAIN):
        yield f"The bet is {limits}."


def _choice(rules: Rules) -> str:
    share = rules.tie.surrender
    if share is None:
        return "On a tie the player must go to war."
    loss = loss_in_words(share)
    if rules.war is None:
        return f"There is no war: a tie loses {loss}."
    return f"On a tie the player may {give_up(rules)}, losing {loss}, or go to war."


def loss_in_words(share: Rational) -> str:
    """What a tie without a war loses: "1/2 of the bet"."""
    return {0: "nothing", 1: "the whole bet"}.get(share) or f"{fraction(share)} of the bet"


def raise_in_words(war: War) -> str:
    """The size of the raise: "equal to the bet", "2 times the bet"."""
    return "equal to the bet" if war.raise_ == 1 else f"{plain(war.raise_)} times the bet"


def _war(war: War) -> Iterator[str]:
    size = raise_in_words(war) if war.raise_ == 1 else f"of {raise_in_words(war)}"
    yield f"War takes a raise {size}, and each side gets one more card."
    if war.burn:
        yield (
            f"The dealer burns {plural(war.burn.before_player, 'card')} before the player's card "
            f"and {war.burn.before_dealer} before the dealer's card."
        )
    yield (
        f"If the player's card is higher, {result_in_words(war.win)}. If it is lower, "
        f"{result_in_words(war.lose)}."
    )
    if war.max_ties == 2:
        yield f"If the cards tie again, {result_in_words(war.tie)}."
    else:
        yield (
            f"A tied war is dealt again at no new stake. After {war.max_ties} ties in a row, "
            f"the first included, {result_in_words(war.tie)}."
        )


def result_in_words(result: WarResult) -> str:
    """How a war is settled, in the wording of the rules."""
    if result.net is not None:
        return f"the round nets {signed(result.net)}"
    if result.pot is not None:
        return f"the player takes a pot of {plain(result.pot)} units, stakes included"
    if result.total is not None:
        return f"the whole stake {_fate(result.total)}"
    if result.bet == result.raise_ == -1:
        return "the bet and the raise are lost"
    return f"the bet {_fate(result.bet)} and the raise {_fate(result.raise_)}"


def _fate(gain: Rational) -> str:
    if -1 < gain < 0:
        return f"loses {fraction(-gain)}"
    return {0: "pushes", -1: "is lost"}.get(gain) or f"pays {write_odds(gain)}"


def _conditions(line: Line, which: str) -> Iterator[str]:
    """What a line asks of the "first" or the "war" cards, as clauses."""
    pair = "the war cards" if which == "war" else "the first two cards"
    is_pair = len(line.cards_read) == 2
    is_one_tie = line.is_tie and line.in_a_row == 1 and not line.is_four_of_a_kind
    subject = f"{pair} are both" if is_pair else f"the {line.on.split()[0]}'s {which} card is"
    if line.is_four_of_a_kind:
        yield "the first four cards have one rank"
    elif line.is_tie:
        yield f"{pair} tie" if is_one_tie else f"{pair} start {line.in_a_row} ties in a row"
    elif line.is_on_higher:
        unit = "rank" if line.margin == (1, 1) else "ranks"
        yield f"{subject} higher" + (
            f" by {write_margin(line.margin)} {unit}" if line.margin else ""
        )
    if same := "suit" if line.on == "suited tie" else line.same:
        yield f"{'they' if is_one_tie else pair} have the same {same}"
    traits = [
        line.ranks and f"of rank {write_ranks(line.ranks)}",
        line.suit and f"of {line.suit}",
        line.colour,
        line.losing_ranks and f"of a rank other than {write_ranks(line.losing_ranks)}",
    ]
    if named := [trait for trait in traits if trait]:
        yield f"{subject} {listed(named)}"


def side_bet_in_words(rules: Rules, name: str) -> str:
    """A side bet's paragraph."""
    bet = rules.side_bets[name]
    words = f'The side bet "{name}" is placed {bet.placed}.'
    for line in bet.pays:
        clauses = list(_conditions(line, "war" if bet.is_on_war else "first"))
        words += (
            f" It {line_in_words(rules, line)} if {' and '.join(clauses) or 'any cards are dealt'}."
        )
    if len(bet.pays) > 1:
        words += " Only the best line is paid."
    reads_on = any(line.in_a_row > 1 or line.is_four_of_a_kind for line in bet.pays)
    if reads_on and not bet.is_on_war and rules.war and rules.tie.surrender is not None:
        dealt = "still" if bet.dealt_after_surrender else "not"
        words += f" War cards are {dealt} dealt for it after a {give_up(rules)}."
    if limits := limits_in_words(rules, name):
        words += f" Its stake is {limits}."
    if bet.max_win:
        words += f" It wins at most {rules.money(bet.max_win)}."
    if bet.also_called:
        words += f" It is also called {listed(bet.also_called, 'or')}."
    return words


def _dealer(rules: Rules, dealer: Dealer) -> Iterator[str]:
    money = rules.money
    yield (
        "A customer may take the dealer's seat, and pays the casino "
        f"{dealer_charges(rules)} every round, won or lost."
    )
    if dealer.tables:
        limits = (f"{t.name} ({money(t.minimum)} to {money(t.maximum)})" for t in dealer.tables)
        yield f"The table types are {listed(limits)}."
    if dealer.points:
        yield (
            f"Dealer Points: a player earns {plain(dealer.points.earned)} for each {money(1)} bet, "
            f"and a dealer spends {plain(dealer.points.spent)} for each {money(1)} bet "
            "against them."
        )
