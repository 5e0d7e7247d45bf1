"""Reading Markdown, as the page that it makes."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from warodds.reading.html import read_html
from warodds.reading.limits import MAX_NESTING, check_length, check_size
from warodds.reading.parts import Part

_FOOTNOTE = re.compile(r"^\[\^([^\]\s]{1,20})\]:|\[\^([^\]\s]{1,20})\]", re.M)


def read_markdown(file: str, text: str) -> list[Part]:
    """The paragraphs and tables of GitHub's Markdown."""
    text = _FOOTNOTE.sub(lambda m: f"\n<sup>{m[1]}</sup>" if m[1] else f"<sup>{m[2]}</sup>", text)
    lines = text.split("\n")
    check_length(max(map(len, lines)))
    check_size(rows=len(lines) - lines.count("") - 1, cells=text.count("|") - len(lines))
    # Past its own limit on nesting the parser drops text, so ours must be met first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10})
    parser.enable(["table", "strikethrough"]).disable("reference")  # "[1]: text" would vanish
    tokens = list(_with_extra_cells(parser, parser.parse(text), lines))
    return read_html(file, parser.renderer.render(tokens, parser.options, {}))


def _with_extra_cells(parser: MarkdownIt, tokens: list[Token], lines: list[str]) -> Iterator[Token]:
    """Markdown drops the cells of a row that is longer than its header; this puts them back."""
    unread: list[str] = []
    for token in tokens:
        if token.type == "tr_open" and token.map:
            unread = re.split(
                r"(?<!\\)\|", re.sub(r"^[\s>]*([-*+] +(?=\|))?\|?", "", lines[token.map[0]])
            )
        elif token.type in ("td_open", "th_open"):
            del unread[:1]
        elif token.type == "tr_close":
            for cell in filter(str.strip, unread):
                yield Token("html_block", "", 0, content=f"<td>{parser.renderInline(cell)}</td>")
        yield token
