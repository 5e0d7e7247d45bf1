"""The sentences of running prose that cannot be passed over, though they give no figure."""

import re
from itertools import pairwise

from warodds.game.rules import MAIN
from warodds.verify.claims import Facts
from warodds.verify.interpret.parsing import Phrase, with_named_bets
from warodds.verify.interpret.tokens import Token
from warodds.verify.numerals import MONEY_SIGNS

_AT_A_TIE = {"tie", "war", "gowar", "raise", "surrender"}
_LEAVES_A_TIE_OPEN = {"gowar", "surrender", "higher", "lower", "half"}
_MEASURES = {"house_edge", "rtp", "expected_value", "element_of_risk", "probability"}
_MEASURES |= {"hit_frequency", "variance", "standard_deviation"}
_GAME_WORDS = ("soft", "figure", "bet", "play", "base", "rank", "suit", "upon", "refund", "scope")
_THE_FIGURES = ("figure", "figures", "results", "numbers", "values", "odds")
_SWEEPING = ("same", "identical", "any", "independent", "however")
_HABITS = {"always", "never", "whenever", "every time"}
_SIZES = ("than", "half", "percent", "per cent", "cents")
_COINS = ("cent", "cents", "penny", "pennies", "pence", "nickel", "dime")
_SPELT_CHANCE = re.compile(r"\b(?:one|once) (?:\w+ )?(?:in|every) (?:every )?(?P<count>\w+)")


def doubts_in_prose(tokens: list[Token], phrase: Phrase, facts: Facts) -> list[str]:
    """Words that change the game, turn a setting round, or give a rule or a figure unread."""
    if "assumption" in phrase.kinds and phrase.doubts:
        return phrase.doubts
    turning = [
        token.text for token in tokens if token.has("grave") or (facts and token.has("doubt"))
    ]
    turning += [  # "a bottomless shoe"
        word.text
        for word, noun in pairwise(tokens)
        if not word.senses and noun.text in ("shoe", "deck", "decks", "pack", "packs")
    ]
    return (
        turning
        or _figure_in_words(tokens, phrase)
        or _sweeping(tokens)
        or _by_rank(tokens)
        or _of_the_money(tokens, facts)
        or _paraphrase(tokens, phrase, facts)
        or _other_rule(tokens, phrase, facts)
    )


def is_of_the_game(tokens: list[Token]) -> bool:
    """Whether a sentence has any word that could make it a rule."""
    return any(token.has(*_GAME_WORDS) for token in tokens)


def paying_both(tokens: list[Token]) -> list[str]:
    """The word by which a war's pay is for the bet and the raise alike, and so is not the net."""
    is_at_war = _cues(tokens) & {"war", "gowar", "raise"}
    return [t.text for t in tokens if is_at_war and (t.text in ("both", "each") or t.has("every"))]


def share_lost(tokens: list[Token]) -> Facts:
    """What a tie costs, where a sentence says only that: "A tie loses half"."""
    cues = _cues(tokens)
    is_settled = "lose" in cues or any(token.has("refund") for token in tokens)
    is_plain = cues - {"lose", "player", "dealer", "first", "then", "given"} == {"tie", "half"}
    return {"tie.surrender": "1/2"} if is_settled and is_plain else {}


def _cues(tokens: list[Token]) -> set[str]:
    cues = {cue for token in tokens for cue in token.senses.get("event", "").split()}
    return cues | {"tie" for token in tokens if token.has("upon")}


def _figure_in_words(tokens: list[Token], phrase: Phrase) -> list[str]:
    """Such as "two per cent", "one hand in ten", "no house edge" or "$3 for every $100"."""
    counts = [token.text.split()[0] for token in tokens if token.has("count", "rounds")]
    chance = _SPELT_CHANCE.search(" ".join(token.text for token in tokens))
    amounts = [value for value in phrase.values if value[0] in MONEY_SIGNS]
    is_an_example = "win" in _cues(tokens) or any(map(_is_a_payment, tokens))
    is_measured = any(token.senses.get("figure") in _MEASURES for token in tokens)
    return [
        *([chance[0]] if chance and chance["count"] in counts else []),
        *(
            a.text
            for a, b in pairwise(tokens)
            if a.has("count") and b.senses.get("unit") == "percent"
        ),
        *(
            t.text
            for t in tokens
            if t.has("nought") and ("figure" in phrase.facts or "no " in t.text)
        ),
        *(phrase.values if "stake" in phrase.kinds or (is_an_example and amounts[1:]) else []),
        *(token.text for token in tokens if is_measured and _gives_a_size(token)),
    ]


def _gives_a_size(token: Token) -> bool:
    is_few_rounds = token.has("rounds") and bool(re.match(r"\d{1,3} [rhgd]", token.text))
    return token.has("count", "value") or is_few_rounds or token.text.endswith(_SIZES)


def over_every_game(tokens: list[Token]) -> list[str]:
    """Words beside a table by which its figures are for every shoe or play."""
    return [
        f"{word.text} {noun.text}"
        for word, noun in pairwise(token for token in tokens if token.text != "of")
        if (
            word.text in ("all", "any", "every", "each", "either", "both")
            or word.has("regardless", "unaffected")
        )
        and noun.senses.get("role") in ("decks", "strategy")
        and not any(token.has("inert") for token in tokens)
    ]


def _sweeping(tokens: list[Token]) -> list[str]:
    """That the figures hold for every shoe, play or bet, which one game's figures do not show."""
    is_of_figures = any(
        token.senses.get("figure") in _MEASURES or token.text in _THE_FIGURES for token in tokens
    )
    is_of_a_choice = any(
        token.has("play", "remark") or token.senses.get("role") in ("decks", "strategy")
        for token in tokens
    )
    if re.search(r"\bappl(y|ies) to (all|every|each|any|both)\b", " ".join(t.text for t in tokens)):
        return ["applies to"]
    words = [t.text for t in tokens if t.has("regardless", "unaffected") or t.text in _SWEEPING]
    return words if is_of_figures and is_of_a_choice else []


def _by_rank(tokens: list[Token]) -> list[str]:
    """A play or a pay that depends on the rank, ranks that count alike, or suits in order."""
    # "Six" and "eight" are as likely to be counts, unless a card is spoken of.
    is_of_a_card = any(t.text.endswith(("card", "push", "drawn", "dealt")) for t in tokens)
    ranks = [t for t in tokens if t.has("rank", "ranks") and (is_of_a_card or not t.has("count"))]
    is_play = any(token.has("play", "refund") or token.text == "push" for token in tokens)
    if sum(token.has("suit") for token in tokens) > 1 and _cues(tokens) & {"higher", "lower"}:
        return [token.text for token in tokens if token.has("suit")]
    are_many = ranks[1:] or any(token.has("courts") for token in tokens)
    alike = [t.text for t in tokens if t.has("worth") or t.text in ("same", "equal", "equal to")]
    return [token.text for token in ranks if is_play] or (alike if are_many else [])


def _of_the_money(tokens: list[Token], facts: Facts) -> list[str]:
    """A base, a refund or a share of the stake that no setting was read from."""
    is_whole = any(token.has("whole") for token in tokens)
    is_half_a_tie = {"tie", "half"} <= _cues(tokens) and not any(t.has("play") for t in tokens)
    return [
        token.text
        for token in tokens
        if token.text in _COINS
        or (token.has("refund") and is_whole)
        or (token.senses.get("base") == "wagered" and not facts)
        or (token.text == "half" and is_half_a_tie and "tie.surrender" not in facts)
    ]


def _paraphrase(tokens: list[Token], phrase: Phrase, facts: Facts) -> list[str]:
    """Odds, a habit of play or the end of a tied war, in words that are not known."""
    cues, texts = _cues(tokens), [token.text for token in tokens]
    if times := [a.text for a, b in pairwise(tokens) if a.has("count") and b.text == "times"]:
        return times
    is_at_war = bool(cues & {"war", "gowar"}) or "war" in texts
    is_habit = not _HABITS.isdisjoint(texts) and (is_at_war or "tie" in cues)
    plays = [token.text for token in tokens if token.has("play")]
    is_unread = facts.keys().isdisjoint(("play", "best")) and {"may", "can"}.isdisjoint(texts)
    if plays and is_unread and not _HABITS.isdisjoint(texts):
        return plays
    is_tied_war = "tie" in cues and cues & {"war", "2"} and "surrender" not in cues
    is_repeated = "until" in texts and "dealer" in cues
    is_open = (is_tied_war and "bonus" not in facts) or is_repeated
    return phrase.unknown if is_habit or is_open else []


def _other_rule(tokens: list[Token], phrase: Phrase, facts: Facts) -> list[str]:
    """What is said of pays, ties, suits or the raise, beyond what every game of War does."""
    cues = _cues(tokens) | ({"tie"} if "tie" in phrase.facts.get("bet", ()) else set())
    is_read = "odds" in phrase.facts or "bonus" in facts or bool(share_lost(tokens))
    pays = [t.text for t in tokens if _is_a_payment(t)]
    if pays and not is_read and (cues & _AT_A_TIE or "includes" in phrase.kinds):
        return pays
    is_for_both = "2" in cues or "every" in phrase.kinds or any(t.text == "each" for t in tokens)
    is_for_both |= "raise" in cues and ("first" in cues or "bet" in phrase.facts)
    if is_for_both and cues & {"war", "raise"} and len(pays) == 1 and "bonus" not in facts:
        return pays  # a won war pays one of the two, and hands the other back
    if cues - {"player", "then", "given", "first"} in ({"lower", "win"}, {"higher", "lose"}):
        return [token.text for token in tokens if token.has("event") and not token.has("filler")]
    if "suited" in cues and "regardless" not in phrase.kinds:
        return [token.text for token in tokens if token.senses.get("event") == "suited"]
    if "tie" in cues and not is_read and "inert" not in phrase.kinds:
        if suits := [token.text for token in tokens if token.has("suits") and not token.has("bet")]:
            return [] if "regardless" in phrase.kinds else suits
        if "takes" in phrase.kinds:
            return [token.text for token in tokens if token.has("takes")]
        is_settled = cues >= {"dealer", "win"} or cues & {"lose", "push"}
        is_of_a_side_bet = any(
            t.has("named") and t.senses["bet"] != MAIN for t in with_named_bets(tokens)
        )
        if is_settled and not (cues & _LEAVES_A_TIE_OPEN or is_of_a_side_bet):
            return ["tie"]
    return [t.text for t in tokens if t.has("multiple") and cues & {"gowar", "raise"}]


def _is_a_payment(token: Token) -> bool:
    return token.senses.get("figure") == "payout" or token.text == "push" or token.has("refund")
