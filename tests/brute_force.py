"""The engine's twin: deals every order of a tiny shoe, burns included, and plays it out.

It shares no code with the package. Cards are strings such as "Kh", and rules are plain dicts
in the file's form, with net results and odds as fractions.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product

HIGH = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUIT_NAMES = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}


class OutOfCardsError(Exception):
    pass


def every_deal(cards, play, replacing=False):
    """The chance of each result of `play(draw)`, over every order in which it can draw."""
    results = Counter()
    pending = [((), Counter(cards), Fraction(1))]
    while pending:
        dealt, left, chance = pending.pop()
        supply = iter(dealt)

        def draw(supply=supply):
            for card in supply:
                return card
            raise OutOfCardsError

        try:
            results[play(draw)] += chance
        except OutOfCardsError:
            assert left, "the shoe ran out"
            for card, copies in left.items():
                after = left if replacing else left - Counter([card])
                pending.append(((*dealt, card), after, chance * copies / left.total()))
    return dict(results)


def height(rules, card):
    return -1 if card[:-1] == "A" and rules.get("aces") == "low" else HIGH.index(card[:-1])


def is_tie(pair):
    return pair[0][:-1] == pair[1][:-1]


def is_given_up(pair, gives_up):
    """A play lists ranks, such as "K", and single ties, such as ("Kh", "Ks")."""
    return pair[0][:-1] in gives_up or pair in gives_up


def deal_pairs(rules, draw, goes_on):
    """The first pair, and the war pairs if `goes_on(first pair)`."""
    pairs = [(draw(), draw())]
    war = rules.get("war")
    if war and goes_on(pairs[0]):
        while is_tie(pairs[-1]) and len(pairs) < war.get("max_ties", 2):
            pair = []
            for side in ("before_player", "before_dealer"):
                for _ in range(war.get("burn", {}).get(side, 0)):
                    draw()
                pair.append(draw())
            pairs.append(tuple(pair))
    return pairs


def settle_main(rules, pairs):
    """The net result and the amount wagered."""
    lead = height(rules, pairs[-1][0]) - height(rules, pairs[-1][1])
    if lead == 0 and "suit_order" in rules:
        player, dealer = (rules["suit_order"].index(SUIT_NAMES[card[-1]]) for card in pairs[0])
        lead = dealer - player
    if len(pairs) > 1:
        result = "win" if lead > 0 else "lose" if lead < 0 else "tie"
        return rules["war"][result], 1 + rules["war"]["raise"]
    if lead == 0:
        return -rules["tie"]["surrender"], 1
    return (rules.get("win", 1) if lead > 0 else -1), 1


def main_bet(rules, cards, gives_up=(), replacing=False):
    """The chance of each (net, wagered), for a player who gives up ties of some ranks."""

    def play(draw):
        pairs = deal_pairs(rules, draw, lambda pair: not is_given_up(pair, gives_up))
        return settle_main(rules, pairs)

    return every_deal(cards, play, replacing)


def card_fits(line, card):
    rank, suit = card[:-1], card[-1]
    return (
        rank in line.get("ranks", HIGH)
        and rank not in line.get("losing_ranks", ())
        and line.get("suit", SUIT_NAMES[suit]) == SUIT_NAMES[suit]
        and line.get("colour") in (None, "red" if suit in "hd" else "black")
    )


def winning_cards(line, pair):
    side = line["on"].split()[0]
    return {"player": pair[:1], "dealer": pair[1:]}.get(side, pair)


def line_applies(rules, line, pairs, own):
    player, dealer = own[0]
    if not all(card_fits(line, card) for card in winning_cards(line, own[0])):
        return False
    if line.get("same") == "suit" and player[-1] != dealer[-1]:
        return False
    if line.get("same") == "colour" and (player[-1] in "hd") != (dealer[-1] in "hd"):
        return False
    if line["on"].endswith("higher"):
        high, low = (player, dealer) if line["on"] == "player higher" else (dealer, player)
        ends = [int(end) for end in line.get("margin", "1-12").split("-")]
        return ends[0] <= height(rules, high) - height(rules, low) <= ends[-1]
    if line["on"].endswith(("card", "cards")):
        return True
    if line["on"] == "four of a kind":
        return len(pairs) > 1 and len({card[:-1] for pair in pairs[:2] for card in pair}) == 1
    run = own[: line.get("in_a_row", 1)]
    is_run = len(run) == line.get("in_a_row", 1) and all(map(is_tie, run))
    return is_run and (line["on"] == "tie" or player == dealer)


def multiplied(odds, cards, lucky):
    """`lucky` is the suit and the multiplier that were drawn, such as ("h", 5)."""
    for card in cards:
        if lucky and odds > 0 and card[-1] == lucky[0]:
            odds *= lucky[1]
    return odds


def settle_side(rules, bet, pairs, stake=1, lucky=None):
    """The net result of one unit, before any cap; None if the bet is not placed."""
    own = pairs[1:] if bet.get("placed") == "on going to war" else pairs
    if not own:
        return None

    def pays(line):
        if "prize" in line:
            return Fraction(line["prize"] - stake) / stake
        odds = {"push": 0, "lose 1/2": Fraction(-1, 2)}.get(line["odds"], line["odds"])
        return multiplied(odds, winning_cards(line, own[0]), lucky)

    return max((pays(x) for x in bet["pays"] if line_applies(rules, x, pairs, own)), default=-1)


def side_bet(rules, bet, cards, gives_up=(), replacing=False):
    """The chance of each net result, given that the bet is placed."""

    def play(draw):
        always = bet.get("dealt_after_surrender")
        return settle_side(
            rules,
            bet,
            deal_pairs(rules, draw, lambda pair: always or not is_given_up(pair, gives_up)),
        )

    results = every_deal(cards, play, replacing)
    placed = 1 - results.pop(None, 0)
    return {net: chance / placed for net, chance in results.items()}


def every_round(rules, cards, replacing=False):
    """The chance of each run of pairs, with war cards dealt whether or not anyone wants them."""
    return every_deal(cards, lambda draw: tuple(deal_pairs(rules, draw, bool)), replacing)


def settle_round(rules, pairs, gave_up, stakes, lucky=None):
    """The net result and the amount wagered, in money, of each bet that is placed."""
    played, results = pairs[:1] if gave_up else pairs, {}
    net, wagered = settle_main(rules, played)
    net = multiplied(net, pairs[0][:1], lucky)
    for name, stake in stakes.items():
        if name == "main":
            results[name] = net * stake - rules.get("fee", 0), wagered * stake
        elif name == "dealer":
            terms = rules["dealer"]
            base = stake if terms.get("commission_on") == "initial" else wagered * stake
            charges = terms.get("commission", 0) * base + terms.get("fee", 0)
            results[name] = -net * stake - charges, wagered * stake
        else:
            bet = rules["side_bets"][name]
            odds = settle_side(
                rules, bet, pairs if bet.get("dealt_after_surrender") else played, stake, lucky
            )
            if odds is not None:
                results[name] = min(odds * stake, bet.get("max_win", odds * stake)), stake
    extra = rules.get("surcharge", 0)
    return {
        name: (x - extra * at_stake, at_stake * (1 + extra))
        for name, (x, at_stake) in results.items()
    }


def every_draw(rules):
    """The chance of each suit and multiplier."""
    if "multiplier" not in rules:
        return {None: 1}
    weights = rules["multiplier"]["weights"]
    return {
        (s, m): Fraction(w, 4 * sum(weights.values())) for s in "shdc" for m, w in weights.items()
    }


def together(rules, rounds, stakes, gives_up=()):
    """The chance of each total (net, wagered) in units of the first bet, if that is placed."""
    (first, unit), totals = next(iter(stakes.items())), Counter()
    for (pairs, dealt), (lucky, drawn) in product(rounds.items(), every_draw(rules).items()):
        chance = dealt * drawn
        results = settle_round(rules, pairs, is_given_up(pairs[0], gives_up), stakes, lucky)
        if first in results:
            net, wagered = map(sum, zip(*results.values(), strict=True))
            totals[Fraction(net) / unit, Fraction(wagered) / unit] += chance
    return {result: chance / totals.total() for result, chance in totals.items()}


def every_play(rules, cards):
    """Each set of ties that the rules let a player give up, who sees both cards."""
    ties = sorted({pair for pair in permutations(cards, 2) if is_tie(pair)})
    if not {"war", "tie"} <= rules.keys():
        return [()]
    return [play for size in range(len(ties) + 1) for play in combinations(ties, size)]


def worth_of_every_play(rules, cards, stakes):
    """The mean (net, wagered) under each play that places the first bet, in units of that bet."""
    (first, unit), sums = next(iter(stakes.items())), defaultdict(lambda: [0, 0, 0])
    choices = [False] * ("war" in rules) + [True] * ("tie" in rules)
    for (pairs, chance), gave_up in product(every_round(rules, cards).items(), choices):
        if first in (results := settle_round(rules, pairs, gave_up, stakes)):
            for at, amount in enumerate([*map(sum, zip(*results.values(), strict=True)), unit]):
                sums[pairs[0] if is_tie(pairs[0]) else None, gave_up][at] += chance * amount
    firsts, worths = {pair for pair, _ in sums}, []
    for play in every_play(rules, cards):
        parts = [sums[pair, pair in play or choices[0]] for pair in firsts]
        net, wagered, staked = (sum(part[at] for part in parts) for at in range(3))
        worths += [(net / staked, wagered / staked)] if staked else []
    return worths


def sum_of_rounds(one_round, rounds):
    """The chance of each total, over every sequence of results."""
    totals = Counter()
    for results in product(one_round, repeat=rounds):
        chance = Fraction(1)
        for result in results:
            chance *= one_round[result]
        totals[sum(results)] += chance
    return dict(totals)


def counter_at_depth(bet, cards, left):
    """The share of shoes of `left` cards that favour a bet, and the gain from betting on those."""
    values = [mean(side_bet({}, bet, shoe)) for shoe in combinations(cards, left)]
    gains = [value for value in values if value > 0]
    return Fraction(len(gains), len(values)), Fraction(sum(gains), len(values))


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def marginal(chances, pick):
    merged = Counter()
    for result, chance in chances.items():
        merged[pick(result)] += chance
    return dict(merged)
