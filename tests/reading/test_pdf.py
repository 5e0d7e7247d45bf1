import hashlib
import io
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfgen.canvas import Canvas

from tests.reading.support import PICTURE, doubts, parts, prose, refusal, tables, texts, unreadable
from warodds.reading.parts import HIDDEN, STRUCK, Grid, Kind, Paragraph, Unreadable

ROWS = [["Bet", "Edge", "RTP"], ["Main", "2.88%", "97.12%"], ["Tie", "18.65%", "81.35%"]]
ROWS += [["Fold", "3.70%", "96.30%"]]


@pytest.fixture
def canvas(write):
    return Canvas("r.pdf")


def draw(canvas, by_column=False):
    cells = [(r, c, text) for r, row in enumerate(ROWS) for c, text in enumerate(row)]
    for row, column, text in sorted(cells, key=lambda cell: cell[by_column]):
        canvas.drawString(100 + 80 * column, 400 - 18 * row, text)


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize("angle", [0, 90, 180])
def test_neither_the_order_of_drawing_nor_the_way_up_matters(canvas, by_column, angle):
    canvas.translate(*{0: (0, 0), 90: (595, 0), 180: (595, 842)}[angle])
    canvas.rotate(angle)
    draw(canvas, by_column)
    canvas.save()
    assert tables("r.pdf") == [ROWS]


@pytest.mark.parametrize("seed", range(3))
def test_words_scattered_at_random_each_come_out_once(canvas, seed):
    chance, drawn = random.Random(seed), []
    for _ in range(40):
        spots = [(column, row) for row in range(chance.randint(1, 12)) for column in range(6)]
        spots = chance.sample(spots, chance.randint(1, len(spots)))
        if chance.random() < 0.7:
            spots.sort(key=lambda spot: spot[::-1])
        for column, row in spots:
            drawn.append(str(1000 + len(drawn)))
            x, y = 50 + 85 * column + chance.choice([0, 0, 20]), 820 - 15 * row
            canvas.setFont(chance.choice(["Helvetica"] * 3 + ["Helvetica-Bold"]), 9)
            canvas.drawString(x, y, chance.choice(["{}", "w{}", "Word {} of."]).format(drawn[-1]))
            if chance.random() < 0.2:
                canvas.rect(x - 3, y - 3, 85, 15)
        canvas.showPage()
    canvas.save()
    rows = [row for grid in parts("r.pdf", Grid) for row in grid.rows]
    found = prose("r.pdf") + [c.text for row in rows for c in row.cells.values() if not c.is_copy]
    assert sorted(re.findall(r"\d+", " ".join(found))) == drawn


def test_a_table_typed_with_spaces(canvas):
    canvas.setFont("Courier", 10)
    for number, row in enumerate(ROWS):
        canvas.drawString(100, 400 - 12 * number, "".join(text.ljust(8) for text in row))
    canvas.save()
    assert tables("r.pdf") == [ROWS]


def test_a_table_across_pages_is_one_grid_that_knows_its_pages(write):
    rows = [ROWS[0], *([f"Bet {n}", f"{n}%", "1"] for n in range(100))]

    def number(canvas, _):
        canvas.drawString(280, 820, "Lab")
        canvas.drawString(280, 30, f"Page {canvas.getPageNumber()}")

    story = [platypus.Table(rows, repeatRows=1)]
    platypus.SimpleDocTemplate("r.pdf").build(story, number, number)
    (grid,) = parts("r.pdf", Grid)
    assert texts(grid) == rows
    assert str(grid.place_of(grid.rows[3], 1)) == "r.pdf, page 1, table 1, B4"
    assert str(grid.place_of(grid.rows[-1])) == "r.pdf, page 3, table 1 (continued), row 101"
    assert [(p.text, p.kind) for p in parts("r.pdf", Paragraph)] == [
        (text, Kind.MARGIN) for text in ("Lab", "Page 1", "Page 2", "Page 3")
    ]


def test_a_title_at_the_top_of_each_page_is_no_margin(canvas):
    for decks in (6, 8):
        canvas.drawString(100, 800, f"For {decks} decks")
        draw(canvas)
        canvas.showPage()
    canvas.save()
    assert [(p.text, p.kind) for p in parts("r.pdf", Paragraph)] == [
        ("For 6 decks", Kind.TEXT),
        ("For 8 decks", Kind.TEXT),
    ]
    assert tables("r.pdf") == [ROWS, ROWS]


def test_a_watermark_and_a_comment_are_kept_out_of_the_table(canvas):
    draw(canvas)
    canvas.textAnnotation("Eight decks", Rect=(0, 0, 20, 20))
    canvas.rotate(45)
    canvas.drawString(350, 130, "DRAFT COPY")
    canvas.save()
    assert (tables("r.pdf"), prose("r.pdf")) == ([ROWS], ["DRAFT COPY", "Eight decks"])
    watermark, comment = parts("r.pdf", Paragraph)
    assert ("at an angle" in watermark.doubt, comment.kind) == (True, Kind.COMMENT)


def test_text_that_is_not_painted_or_is_struck_out_is_in_doubt(canvas):
    draw(canvas)
    canvas.line(180, 385.5, 215, 385.5)
    canvas.drawString(100, 700, "Underlined")
    canvas.line(100, 698.5, 160, 698.5)
    canvas.drawString(100, 600, "Marked by a reader")
    mark = {"Subtype": PDFName("StrikeOut"), "Rect": PDFArray([100, 597, 140, 610])}
    canvas._addAnnotation(PDFDictionary(mark))
    canvas.drawString(-200, 550, "Off the page")
    canvas.drawString(100, 500, "Partly ")
    canvas.drawString(134, 500, "invisible", mode=3)
    canvas.setFillAlpha(0)
    canvas.drawString(100, 200, "Transparent")
    canvas.save()
    assert {text: doubt for text, doubt in doubts("r.pdf").items() if doubt} == {
        "2.88%": STRUCK,
        "Marked by a reader": STRUCK,
        **dict.fromkeys(["Off the page", "Partly invisible", "Transparent"], HIDDEN),
    }
    assert (tables("r.pdf"), unreadable("r.pdf")) == ([ROWS], [])


def test_headings_captions_and_pictures_come_in_their_order(canvas):
    for y, size, text in ((700, 16, "Tie bet"), (500, 12, "Figure 1: Edge")):
        canvas.setFont("Helvetica-Bold", size)
        canvas.drawString(100, y, text)
    canvas.setFont("Helvetica", 12)
    draw(canvas)
    for y, colour in ((600, "red"), (200, "blue"), (100, "red")):
        canvas.drawImage(ImageReader(Image.new("RGB", (120, 60), colour)), 100, y)
    canvas.save()
    heading, red, caption, _, blue, red_again = parts("r.pdf")
    assert (heading.kind, heading.level, caption.kind) == (Kind.HEADING, 1, Kind.CAPTION)
    assert red.digest == red_again.digest != blue.digest


def test_what_is_not_text_is_named(canvas):
    picture = ImageReader(io.BytesIO(PICTURE))
    canvas.drawImage(picture, 0, 0, 595, 842)
    canvas.showPage()
    canvas.drawImage(picture, 50, 50)
    canvas.drawString(100, 600, "Signed")
    canvas.acroForm.textfield(value="5%")
    polygon(canvas, [(100, 300), (150, 350), (200, 370)])
    canvas.save()
    assert unreadable("r.pdf") == ["scanned page", "chart", "picture", "form field"]
    assert all(part.digest for part in parts("r.pdf", Unreadable))
    assert parts("r.pdf")[-1].wording == "5%"


def polygon(canvas, points, **style):
    path = canvas.beginPath()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    canvas.drawPath(path, **style)


def test_a_chart_takes_its_scale_with_it_and_is_known_by_its_line(canvas):
    for end in (570, 590):
        canvas.drawString(100, 640, "Tie bet")
        for y, tick in ((500, "0%"), (600, "20%")):
            canvas.line(100, y, 240, y)
            canvas.drawRightString(95, y - 4, tick)
        for x, tick in ((110, "1"), (170, "4"), (230, "8")):
            canvas.drawString(x, 485, tick)
        polygon(canvas, [(110, 510), (170, 550), (230, end)])
        draw(canvas)
        canvas.showPage()
    canvas.save()
    first, second = parts("r.pdf", Unreadable)
    assert first.wording == second.wording == "20% 0% 1 4 8"
    assert first.digest != second.digest
    assert (prose("r.pdf"), tables("r.pdf")) == (["Tie bet"] * 2, [ROWS] * 2)


def test_a_solid_shape_behind_a_table_takes_nothing_from_it(canvas):
    polygon(canvas, [(90, 300), (200, 450), (330, 300)], fill=1)
    draw(canvas)
    canvas.save()
    assert (tables("r.pdf"), unreadable("r.pdf")) == ([ROWS], ["drawing"])


def test_an_attached_file_is_named(canvas):
    canvas.showPage()
    canvas.save()
    document = pypdfium2.PdfDocument("r.pdf")
    document.new_attachment("par.csv").set_data(b"RTP,97%")
    document.save("s.pdf")
    (attached,) = parts("s.pdf")
    assert (attached.what, attached.wording) == ("attached file", "par.csv")
    assert attached.digest == hashlib.sha256(b"RTP,97%").hexdigest()


def test_several_threads_can_read_at_once(canvas):
    draw(canvas)
    canvas.save()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tables, ["r.pdf"] * 16)) == [[ROWS]] * 16


def test_a_locked_or_damaged_file_is_refused(write):
    locked = Canvas("r.pdf", encrypt="secret")
    draw(locked)
    locked.save()
    assert "needs a password" in refusal("r.pdf")
    assert "damaged" in refusal(write("cut.pdf", b"%PDF-1.7\n1 0 obj"))


def test_a_header_above_values_is_not_taken_for_a_groups(canvas):
    for x, text in ((55, "Outcome"), (115, "CombinatioProbabilityPays"), (294, "Return")):
        canvas.drawString(x, 700, text)
    for y in (685, 670):
        for x, text in ((55, "Tie"), (141, "7,176"), (185, "0.0739"), (278, "10"), (310, "0.7395")):
            canvas.drawString(x, y, text)
    canvas.save()
    assert tables("r.pdf")[0][0].count("Return") == 1
