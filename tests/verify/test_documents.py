"""Claims in PDF, Word, HTML and Markdown, as several programs save them."""

import io
import re

import docx
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import warodds
from tests.reading import made_up
from tests.reading.made_up import Heading, Prose, Table
from tests.reading.programs import converted, printed
from tests.reading.support import PICTURE
from tests.support import game
from warodds.exact import percent

DECKS = range(1, 71)  # enough rows to run over a page
PLACES = {
    "html": r"par\.html, table 2, C{row}",
    "md": r"par\.md, table 2, C{row}",
    "docx": r"par\.docx, table 2, C{row}",
    "libreoffice docx": r"par\.docx, table 2, C{row}",
    **dict.fromkeys(
        ("reportlab", "chromium", "libreoffice pdf"),
        r"par\S*\.pdf, page [23], table 1 \(continued\), C{row}",
    ),
}


def verify(file, **options):
    try:
        return warodds.verify_claims(file, **options)
    except warodds.IncompleteError as error:
        return error.verification


def table(rows, ruling="grid", repeats_header=True):
    return Table(rows, ruling, "right", "top", 2, [105, *[90] * (len(rows[0]) - 1)], repeats_header)


def submission(ruling, wrong_decks=None):
    """A sentence, an outcome table, and a long table by decks: 146 claims."""
    by_decks = [["Decks", "House edge", "Tie bet house edge"]]
    for decks in DECKS:
        edge, tie = (game(decks=decks).figure(f) for f in ("house_edge", "tie.house_edge"))
        by_decks.append(
            [str(decks), percent(edge, 3), percent(tie * (1 + (decks == wrong_decks)), 2)]
        )
    outcomes = [["Outcome", "Pays", "Probability"], ["Win", "10", "0.073955"]]
    return [
        Heading("Main bet"),
        Prose("With six decks the house edge is 2.88% and the standard deviation is 1.05.", False),
        Heading("Tie bet, 6 decks"),
        table([*outcomes, ["Lose", "-1", "0.926045"]], ruling),
        Heading("House edge by decks"),
        table(by_decks, ruling, repeats_header=ruling != "none"),
    ]


def saved(blocks, folder, maker):
    page, word = folder / "par.html", folder / "par.docx"
    page.write_text(made_up.as_html(blocks), "utf-8")
    (folder / "par.md").write_text(made_up.as_markdown(blocks), "utf-8")
    if maker == "reportlab":
        made_up.save_reportlab(blocks, folder / "par.pdf")
        return folder / "par.pdf"
    if maker == "chromium":
        no_margins = '<style>@page {@top-left {content: ""} @bottom-left {content: ""}}</style>'
        page.write_text(made_up.as_html(blocks) + no_margins, "utf-8")
        return printed(page)
    made_up.save_word(blocks, word)
    program, _, ending = maker.rpartition(" ")
    return converted([word], ending)[0] if program else folder / f"par.{ending}"


RULINGS = [(maker, "grid") for maker in PLACES] + [
    (maker, "none") for maker in ("reportlab", "chromium", "libreoffice pdf")
]


@pytest.mark.parametrize("margin", ["12/25/26, 12:32 PM", "1/2"])
def test_what_a_browser_prints_in_the_margin_is_harmless(write, margin):
    assert verify(write("par.html", f"<title>{margin}</title><p>House edge: 2.88%"))


@pytest.mark.parametrize(("maker", "ruling"), RULINGS)
def test_every_claim_is_judged_and_the_wrong_one_is_placed(tmp_path, maker, ruling):
    result = verify(saved(submission(ruling, wrong_decks=66), tmp_path, maker))
    assert len(result.verdicts) == 2 + 4 + 2 * len(DECKS)
    (wrong,) = (verdict for verdict in result.verdicts if not verdict.holds)
    assert (wrong.figure, str(wrong.game.shoe)) == ("tie.house_edge", "66 decks")
    assert re.fullmatch(PLACES[maker].format(row=67), wrong.place)
    assert not result.unread


@pytest.mark.parametrize("maker", ["html", "md", "docx", "reportlab"])
def test_a_right_document_passes_and_a_wrong_sentence_is_placed(tmp_path, maker):
    blocks = submission("across")
    assert verify(saved(blocks, tmp_path, maker))
    blocks[1].text = blocks[1].text.replace("six", "eight")
    (wrong,) = (v for v in verify(saved(blocks, tmp_path, maker)).verdicts if not v.holds)
    assert (wrong.claimed, wrong.correct) == ("2.88%", "2.90%")
    assert re.search("paragraph 2|page 1", wrong.place)


def is_only_unread(file, what):
    """Whether the one claim holds, and only this keeps the file from passing."""
    result = verify(file)
    assert [verdict.holds for verdict in result.verdicts] == [True]
    assert verify(file, allow_unread=True)
    return result.status == "INCOMPLETE" and all(what in each.problem for each in result.unread)


@pytest.mark.parametrize(("size", "what"), [((595, 842), "scan"), ((120, 60), "picture")])
def test_a_scan_or_a_picture_in_a_pdf_is_unread(tmp_path, size, what):
    pdf = Canvas(str(file := tmp_path / "par.pdf"))
    pdf.drawString(72, 600, "The house edge is 2.88%.")
    if what == "scan":
        pdf.showPage()
    pdf.drawImage(ImageReader(io.BytesIO(PICTURE)), 0, 0, *size)
    pdf.save()
    assert is_only_unread(file, what)


TEXT_BOX = (
    '<w:pict xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml"><v:shape style="width:90pt;height:40pt"><v:textbox>'
    "<w:txbxContent><w:p><w:r><w:t>Eight decks</w:t></w:r></w:p></w:txbxContent>"
    "</v:textbox></v:shape></w:pict>"
)


@pytest.mark.parametrize("what", ["picture", "text box"])
def test_a_picture_or_a_text_box_in_word_is_unread(tmp_path, what):
    word = docx.Document()
    word.add_paragraph("The house edge is 2.88%.")
    if what == "picture":
        word.add_picture(io.BytesIO(PICTURE))
    else:
        word.add_paragraph().add_run()._r.append(docx.oxml.parse_xml(TEXT_BOX))
    word.save(file := tmp_path / "par.docx")
    assert is_only_unread(file, what)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("par.html", '<p>The house edge is 2.88%.</p><img src="paytable.png">'),
        ("par.md", "The house edge is 2.88%.\n\n![](paytable.png)"),
    ],
)
def test_a_picture_in_a_page_is_unread(write, name, text):
    assert is_only_unread(write(name, text), "picture")
