"""The shapes of text that no list of words can hold: numbers, deck counts, dates and the like."""

import re
from collections.abc import Iterator
from typing import Any

from warodds.verify.numerals import MONEY_SIGNS

_ONE_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {word: count for count, word in enumerate(_ONE_TO_TWELVE.split(), 1)}
COUNTS |= {"single": 1, "double": 2, "fifteen": 15, "twenty": 20, "forty": 40, "fifty": 50}
INFINITE = ("infinite", "infinity", "inf", "unlimited", "endless", "∞")
WORD = "word"
CARDS_IN_A_DECK = 52

_COUNT = rf"(?:\d{{1,9}}|{'|'.join((*COUNTS, *INFINITE))})"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NUMERAL = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d+)?"
_CURRENCY = rf"(?:us\$|[{MONEY_SIGNS}])"
_END = rf"{_CURRENCY}?{_NUMERAL} ?%?"
_BOUND = r"(?:[<>]=?|[≤≥~]|at (?:least|most)|(?:more|less|greater) than|over|under|above|below)"
_PAYTABLE = r"(?:pay ?table|pay schedule|pt)[ :#-]*"
_NUMBERED = (
    "pages?|pp?|sections?|sec|rev|revision|version|ver|v|table|figure|fig|appendix|annex|clause|"
    "item|no|number|ref|issue|part|chapter|schedule|exhibit|sheet|step|note|build|release|draft|"
    "edition|rule|standard|option|config|case|scenario|variant|para|paragraph|article|tab|test|pit"
)
_NOT_A_FIGURE = r"(?![.,:/]?\d| ?(?:%|(?:to|for|in) \d|-?(?:deck|pack|card)))"

# At each point of the text the first kind that fits is taken.
_KINDS = {
    "decks": (
        r"(?<![\w.])(?!\d+ to 1\b|[3-9] to 2\b)"  # odds may stand just before the decks
        rf"{_COUNT}(?: ?(?:-|to|or|and|/|,|&) ?{_COUNT})*(?: ?\(\d\))?(?: ?x)?[ -]*"
        r"(?:(?:standard|full|french|regular|complete|ordinary|52[ -]cards?|card)[ ,-]+)*"
        r"(?:decks?|packs?|dks?)\b",
        r"\ba (?:standard |regular |single )?"
        r"(?:52[ -]card (?:deck|pack)|(?:deck|pack) of 52(?: cards)?)\b",
        r"\b\d{1,2}d\b|\b(?:infinite|endless) shoe\b|\b\d{1,2} ?x ?52\b(?:[ -]cards?)?",
    ),
    "cards": (r"\b\d{2,4}[ -]cards?\b",),
    "rounds": (
        rf"\b(?:{_NUMERAL}|one|ten|10\^\d+) ?(?:(?:[mb]|tr)illion|thousand|bn|[kmb])?[ -]"
        r"(?:simulated )?(?:rounds|hands|games|trials|deals|plays)\b",
        rf"\b{_NUMERAL} ?(?:[mb]illion|bn|[kmb])\b|\b10\^\d+|\bn ?= ?{_NUMERAL}",
    ),
    "stake": (rf"\b(?:per|(?:for|on|of|out of) (?:every|each|a)) {_CURRENCY}{_NUMERAL}",),
    "paytable": (
        rf"\b(?!pay ?tables\b){_PAYTABLE}(?:[a-z]|[ivx]+|[a-z]*-?\d+[a-z]?)\b{_NOT_A_FIGURE}",
    ),
    "reference": (
        r"\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ t]\d\d:\d\d(?::\d\d)?z?)?",
        r"\b\d\d?[-/.]\d\d?[-/.]\d{2,4}\b(?:[.:]\d+)*|\b\d+(?:[.:]\d\d?\b){2,}",
        rf"\b(?:\d\d?(?:st|nd|rd|th)?[ -])?{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}\b",
        rf"(?:\b(?:{_NUMBERED})\.? ?|[§#] ?)\d+(?:[.-]\d+)*[a-z]?\b"
        rf"(?: ?(?:of|/) ?\d+)?{_NOT_A_FIGURE}",
        r"\b(?:strategy|option|case|scenario|variant|appendix|annex|part|section) [a-z](?=:| - )",
        r"\b\d{3,}(?:-\d+)+\b(?! ?%)|\b(?:19|20)\d\d\b(?![.,/]\d| ?%)",
        r"[^\s@]{1,64}@\S+|(?:https?|file)://\S+|\b(?=\d*[a-f])[0-9a-f]{16,}\b",
        r"\b(?!tie|war|pays?|rtp|edge|decks?|x\d)[a-z]+[-/]?\d+(?:[-/.]?[a-z\d])*\b"
        r"(?! ?%|[.:]\d|[ -](?:deck|to))",
        r"\b(?:18|19|21)(?:\+| (?:years )?(?:or|and) (?:older|over)\b)",
        r"\b\d\d?:\d\d(?::\d\d)? ?[ap]m\b|\btable [ivx]{1,4}$",
        rf"\b{_COUNT} ?(?:decimal places|decimals|d\.?p\b\.?|significant (?:figures|digits))",
    ),
    "unit": (
        r"(?<![\d.] )(?<![\d.])(?:\b(?:[xn][ -]?)?(?:to|for)[ -]1\b|\b[xn]:1\b)(?![.,]?\d)",
        r"\b1[ -]in(?:[ -][xn])?\b(?![ -]?\d)|\b1/p\b",
    ),
    "ranks": (r"\b(?:(?:[2-9]|10)(?:-| to )[jqka]|[ajqk](?:-| to )(?:[2-9]|10|[jqka]))\b",),
    "ordinal": (r"\d(?:st|nd|rd|th)\b|\b4(?= of a kind)",),
    "range": (
        rf"between {_END} and {_END}|{_NUMERAL} ?%? ?(?:-|to) ?{_NUMERAL} ?%",
        rf"{_CURRENCY}{_NUMERAL} ?(?:-|to) ?{_CURRENCY}?{_NUMERAL}(?! ?%)",
    ),
    "value": (
        rf"(?:{_BOUND} ?)?(?:^[-+] |(?<![\w%)])[-+])?(?:{_CURRENCY} ?-?)?{_NUMERAL}(?:/{_NUMERAL})?"
        rf"(?: ?(?:%|per ?cent\b|pct\b)| ?(?:{_CURRENCY}|usd\b|dollars\b|x\b(?! ?\d))"
        rf"|[ -]*(?:to|for|in|:|/)[ -]*{_NUMERAL}(?![\d.,]* ?%)(?: against)?)?",
        r"\beven money\b|\bevens\b",
    ),
    WORD: (r"[^\W\d_]+",),
    "mark": (
        r"[,;:()\[\]|/=≈&%$£€#?\u2610]|(?<=\w{3})\.(?=[a-z]{3})|-+>|→|(?<![a-z])-|-(?![a-z])",
    ),
}
_PATTERN = re.compile("|".join(f"(?P<{kind}>{'|'.join(own)})" for kind, own in _KINDS.items()))
_SPELT_ODDS = re.compile(rf"\b({'|'.join(COUNTS)})[ -](to|for)[ -](one|two)\b")
_LEADS_TO = re.compile(  # "Surrendering raises the edge to 3.70%" gives the edge
    r"\b(?:raise|lower|increase|reduce|cut|push|bring|take|lift|drop)e?s?"
    r"(?= (?:the|your) (?:[a-z']+ ){1,4}to \d[\d.,]* ?%)"
)
_MARKS: dict[str, dict[str, Any]] = {
    "%": {"unit": "percent"},
    "#": {"role": "reference"},
    "\u2610": {"grave": True},  # a box that is not ticked
    **{sign: {"unit": "money"} for sign in "$£€"},
    **{sign: {"event": "then"} for sign in ("&", "->", "-->", "→")},
}


def scan(text: str) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """Each piece of a levelled text with its senses, or with None if it is a word to look up."""
    text = _SPELT_ODDS.sub(lambda odds: f"{COUNTS[odds[1]]} {odds[2]} {COUNTS[odds[3]]}", text)
    text = re.sub(r"\b(?:p|pr|prob)\(([^()]*)\)", r"probability of \1", text)
    text = re.sub(r"(?:(?<=aces)|(?<=ace)):(?= (?:high|low))", "", _LEADS_TO.sub("", text))
    text = re.sub(r"\blower (?=rtp|return|payback)", "min ", text)
    text = re.sub(r"\branges (?=from|between)", "is ", text)
    for match in _PATTERN.finditer(re.sub(r"\bone in (?=\d)", "1 in ", text)):
        kind, piece = str(match.lastgroup), match[0]
        if kind in (WORD, "ordinal"):
            yield "four" if piece == "4" else piece, None
        elif kind == "range":
            ends = (end.strip() for end in re.findall(_END, piece))
            piece = "..".join(end + "%" * ("%" in piece and "%" not in end) for end in ends)
            yield piece, {"value": piece}
        else:
            yield piece, _senses(kind, piece)


def _senses(kind: str, text: str) -> dict[str, Any]:
    if kind == "decks":
        return {"decks": _deck_counts(text)}
    if kind == "cards":
        decks, odd = divmod(int(re.split("[ -]", text)[0]), CARDS_IN_A_DECK)
        return {"grave": True} if odd else {"decks": (str(decks),)} if decks > 1 else {"soft": True}
    if kind == "stake":
        return {"stake": text.split()[-1]}
    if kind == "paytable":
        return {"paytable": re.sub(f"^{_PAYTABLE}", "", text)}
    if kind == "unit":
        return {"unit": "one_in" if text[0] == "1" else "for" if "for" in text else "to"}
    if kind == "value" and (whole := re.fullmatch(r"(\d{1,9})(\.0)?", text)):
        return {"value": text, "count": int(whole[1])}
    return _MARKS.get(text, {"break": text}) if kind == "mark" else {kind: text}


def _deck_counts(text: str) -> tuple[str, ...]:
    text = re.sub(r"52[ -]cards?|(?:x|of) ?52|\(\d\)", "", re.sub("^a ", "1 ", text))
    counts = [COUNTS.get(n, n if n.isdigit() else "inf") for n in re.findall(_COUNT, text)]
    for low, high in re.findall(r"(\d{1,2}) ?(?:-|to) ?(\d{1,2})\b", text):
        counts += range(int(low), int(high))
    return tuple(dict.fromkeys(map(str, counts)))
