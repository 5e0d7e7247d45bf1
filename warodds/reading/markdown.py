"""Reading Markdown, as the page that it makes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from warodds.reading.html import read_html
from warodds.reading.limits import MAX_NESTING, check_length, check_size
from warodds.reading.parts import Kind, Paragraph, Part

_NOTE = re.compile(r"^\[\^([^\]\s]{1,50})\]:", re.M)
_REFERENCE = re.compile(r"\[\^([^\]\s]{1,50})\]")


def read_markdown(file: str, text: str) -> list[Part]:
    """The paragraphs and tables of GitHub's Markdown."""
    labels = set(_NOTE.findall(text))
    cited = dict.fromkeys(label for label in _REFERENCE.findall(text) if label in labels)
    numbers = {label: str(number) for number, label in enumerate(cited, 1)}
    marks = {label: f"<sup>({number})</sup>" for label, number in numbers.items()}
    text = _NOTE.sub(lambda note: f"\n{marks[note[1]]}", text)
    text = _REFERENCE.sub(lambda reference: marks.get(reference[1], reference[0]), text)
    lines = text.split("\n")
    check_length(max(map(len, lines)))
    check_size(rows=len(lines) - lines.count("") - 1, cells=text.count("|") - len(lines))
    # Past its own limit on nesting the parser drops text, so ours must be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10, "inline_definitions": True})
    parser.enable(["table", "strikethrough"])
    tokens = list(_with_what_is_dropped(parser, parser.parse(text), lines))
    notes = set(numbers.values())
    return [
        replace(part, kind=Kind.NOTE)
        if isinstance(part, Paragraph) and part.own_mark in notes
        else part
        for part in read_html(file, parser.renderer.render(tokens, parser.options, {}))
    ]


def _with_what_is_dropped(
    parser: MarkdownIt, tokens: list[Token], lines: list[str]
) -> Iterator[Token]:
    """Markdown shows no definition of a link, and no cell past the end of its table's header."""
    unread: list[str] = []
    for token in tokens:
        if token.type == "definition" and token.map:
            defined = escape(" ".join(lines[slice(*token.map)]))
            token = Token("html_block", "", 0, content=f"<p hidden>{defined}</p>")
        elif token.type == "tr_open" and token.map:
            unread = re.split(
                r"(?<!\\)\|", re.sub(r"^[\s>]*([-*+] +(?=\|))?\|?", "", lines[token.map[0]])
            )
        elif token.type in ("td_open", "th_open"):
            del unread[:1]
        elif token.type == "tr_close":
            for cell in filter(str.strip, unread):
                yield Token("html_block", "", 0, content=f"<td>{parser.renderInline(cell)}</td>")
        yield token
