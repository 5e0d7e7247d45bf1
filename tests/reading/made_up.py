"""Seeded documents in which no word occurs twice, and each way of saving them."""

import csv
import itertools
import random
from dataclasses import dataclass
from html import escape

import docx
import xlsxwriter
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle

ENDINGS = ("csv", "tsv", "xlsx", "docx", "pdf", "html", "md")


@dataclass
class Heading:
    text: str


@dataclass
class Prose:
    text: str
    is_justified: bool = False


@dataclass
class Table:
    rows: list
    ruling: str = "grid"  # or "across", "header" or "none"
    numbers: str = "right"  # or "left" or "center"
    valign: str = "top"  # or "middle" or "bottom"
    padding: int = 2
    widths: list | None = None
    repeats_header: bool = False

    def __post_init__(self):
        others = len(self.rows[0]) - 1
        self.widths = self.widths or [120, *[min(90, 320 / max(others, 1))] * others]


def document(seed, tables=8):
    """Tables with wrapped cells and gaps, among headings and prose."""
    chance = random.Random(seed)
    syllables = [c + v for c in "bdfklmnprstw" for v in "aeiou"]
    vocabulary = ["".join(parts) for parts in itertools.product(syllables, repeat=3)]
    unused, numbers = iter(chance.sample(vocabulary, 600 * tables)), itertools.count(101)

    def words(*counts):
        return " ".join(next(unused) for _ in range(chance.choice(counts))).capitalize()

    def number():
        return chance.choice(["{}", "0.0{}", "{}.5%", "{} to 1", "-{}/311"]).format(next(numbers))

    blocks = []
    for _ in range(tables):
        if chance.random() < 0.5:
            blocks.append(Heading(words(1, 3)))
        blocks.append(Prose(words(3, 25, 60) + ".", chance.random() < 0.3))
        figures, has_notes = chance.randint(1, 3), chance.random() < 0.4
        rows = [[words(1, 1, 2, 3) for _ in range(1 + figures + has_notes)]]
        for _ in range(chance.choice([1, 3, 6, 12, 40])):
            values = [
                number(),
                *(number() if chance.random() < 0.85 else "" for _ in range(1, figures)),
            ]
            rows.append([words(1, 1, 2, 5), *values, *[words(0, 1, 6)] * has_notes])
        if (
            len(rows) > 2 and chance.random() < 0.2 and len(rows[0]) > 2
        ):  # one header alone would be a title
            rows[0][0] = ""
        blocks.append(
            Table(
                rows,
                chance.choice(["grid", "across", "header", "none"]),
                chance.choice(["left", "right", "right", "center"]),
                chance.choice(["top", "middle", "bottom"]),
                chance.choice([0, 2, 5]),
                [105, *[72] * figures, *[105] * has_notes],
                chance.random() < 0.5,
            )
        )
    return blocks


def expected(blocks):
    """Each paragraph's text and each table's rows, without the blanks that end them."""

    def trimmed(row):
        return row if row[-1] else trimmed(row[:-1])

    return [[trimmed(row) for row in b.rows] if isinstance(b, Table) else b.text for b in blocks]


def save(blocks, path):
    """Write the blocks in the format that the path's ending names, and give the path."""
    match path.suffix:
        case ".csv" | ".tsv":
            with path.open("w", encoding="utf-8", newline="") as file:
                separator = "," if path.suffix == ".csv" else "\t"
                csv.writer(file, delimiter=separator).writerows(as_rows(blocks))
        case ".xlsx":
            with xlsxwriter.Workbook(path) as book:
                sheet = book.add_worksheet("Summary")
                for number, row in enumerate(as_rows(blocks)):
                    sheet.write_row(number, 0, row)
        case ".docx":
            save_word(blocks, path)
        case ".pdf":
            save_reportlab(blocks, path)
        case ".html":
            path.write_text(as_html(blocks), "utf-8")
        case ".md":
            path.write_text(as_markdown(blocks), "utf-8")
    return path


def as_rows(blocks):
    """The blocks as one sheet, with an empty row after each table."""
    return [row for b in blocks for row in ([*b.rows, []] if isinstance(b, Table) else [[b.text]])]


def _align(table, column):
    return table.numbers if table.widths[column] < 100 else "left"


def as_html(blocks):
    page = ["<!doctype html><style>body {font: 10pt sans-serif} tr {break-inside: avoid}</style>"]
    for block in blocks:
        if isinstance(block, Heading):
            page.append(f"<h2>{block.text}</h2>")
        elif isinstance(block, Prose):
            page.append(f'<p align="{"justify" if block.is_justified else "left"}">{block.text}')
        else:
            page.append('<table style="border-collapse: collapse">')
            for number, row in enumerate(block.rows):
                is_ruled = block.ruling == "across" or (block.ruling == "header" and not number)
                border = "border" if block.ruling == "grid" else "border-bottom"
                style = f"padding: {block.padding}pt 2pt; vertical-align: {block.valign};"
                if is_ruled or block.ruling == "grid":
                    style += f"{border}: 1px solid;"
                tag = "td" if number else "th"
                line = "<tr>" + "".join(
                    f'<{tag} style="{style} width: {block.widths[c]}pt; '
                    f'text-align: {_align(block, c)}">{escape(text)}'
                    for c, text in enumerate(row)
                )
                page.append(
                    f"<thead>{line}</thead>" if block.repeats_header and not number else line
                )
            page.append("</table>")
    return "\n".join(page)


def as_markdown(blocks):
    def written(block):
        if not isinstance(block, Table):
            return f"## {block.text}" if isinstance(block, Heading) else block.text
        rows = [block.rows[0], ["---"] * len(block.widths), *block.rows[1:]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    return "\n\n".join(map(written, blocks))


def save_word(blocks, path, footer=""):
    word = docx.Document()
    word.styles["Normal"].font.size = Pt(9)
    word.sections[0].footer.paragraphs[0].text = footer
    for block in blocks:
        if isinstance(block, Heading):
            word.add_heading(block.text, 1)
        elif isinstance(block, Prose):
            paragraph = word.add_paragraph(block.text)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY if block.is_justified else None
            paragraph.paragraph_format.space_before = Pt(8)
        else:
            _add_word_table(word, block)
    word.save(path)


def _add_word_table(word, block):
    styles = {"grid": "Table Grid", "across": "Light List", "header": "Light Shading"}
    table = word.add_table(0, len(block.widths), styles.get(block.ruling))
    table.autofit = False
    for column, width in zip(table.columns, block.widths, strict=True):
        column.width = Pt(width)
    for number, texts in enumerate(block.rows):
        row = table.add_row()
        settings = row._tr.get_or_add_trPr()
        settings.append(docx.oxml.OxmlElement("w:cantSplit"))
        if block.repeats_header and not number:
            settings.append(docx.oxml.OxmlElement("w:tblHeader"))
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT[
                block.valign.upper().replace("MIDDLE", "CENTER")
            ]
            (paragraph,) = cell.paragraphs
            paragraph.add_run(text).bold = not number
            paragraph.alignment = WD_ALIGN_PARAGRAPH[_align(block, column).upper()]
            paragraph.paragraph_format.space_after = Pt(block.padding)


def save_reportlab(blocks, path):
    def paragraph(text, align="left", **style):
        alignment = {"left": 0, "center": 1, "right": 2, "justify": 4}[align]
        return platypus.Paragraph(escape(text), ParagraphStyle("", alignment=alignment, **style))

    story = []
    for block in blocks:
        if isinstance(block, Heading):
            story.append(paragraph(block.text, fontSize=14, leading=18, spaceBefore=12))
        elif isinstance(block, Prose):
            align = "justify" if block.is_justified else "left"
            story.append(paragraph(block.text, align, spaceBefore=8, spaceAfter=8))
        else:
            lines = {
                "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
                "across": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
                "header": [("LINEBELOW", (0, 0), (-1, 0), 1, "black")],
            }
            settings = {"VALIGN": block.valign.upper(), "LEFTPADDING": 1.5, "RIGHTPADDING": 1.5}
            settings |= {"TOPPADDING": block.padding, "BOTTOMPADDING": block.padding}
            style = [(key, (0, 0), (-1, -1), value) for key, value in settings.items()]
            rows = [
                [paragraph(t, _align(block, c)) for c, t in enumerate(row)] for row in block.rows
            ]
            style += lines.get(block.ruling, [])
            story.append(
                platypus.Table(
                    rows, block.widths, style=style, repeatRows=int(block.repeats_header)
                )
            )
    platypus.SimpleDocTemplate(str(path)).build(story)
