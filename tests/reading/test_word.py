import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.reading.programs import converted
from tests.reading.support import PICTURE, cell, parts, prose, refusal, tables, unreadable
from warodds.reading.parts import Grid, Paragraph

FOOTNOTED = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
 xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
 office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>
<text:p>The deviation is 1.05<text:note text:note-class="footnote"><text:note-citation/>
<text:note-body><text:p>Eight decks.</text:p></text:note-body></text:note> a round.</text:p>
<text:p>Signed<draw:frame text:anchor-type="paragraph" svg:width="5cm" svg:y="3cm">
<draw:text-box><text:p>Edge 5%</text:p>
</draw:text-box></draw:frame></text:p></office:text></office:body></office:document>"""


@pytest.fixture
def word(write):
    return docx.Document()


def test_headings_margins_and_comments(word):
    word.sections[0].header.paragraphs[0].text = "Lab"
    word.add_heading("Tie bet", 2)
    word.add_comment(word.add_paragraph("Edge:\t18.65%").runs, "Eight decks")
    word.save("r.docx")
    assert [(p.place, p.text, p.level, p.is_margin) for p in parts("r.docx")] == [
        ("r.docx, page header", "Lab", 0, True),
        ("r.docx, paragraph 1", "Tie bet", 2, False),
        ("r.docx, paragraph 2", "Edge: 18.65%", 0, False),
        ("r.docx, comment 1", "Eight decks", 0, False),
    ]


def test_a_table_with_its_caption_merges_and_marks(word):
    word.add_paragraph("Six decks", "Caption")
    table = word.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Decks"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Tie"
    table.cell(1, 2).text = "SD"
    table.cell(2, 1).paragraphs[0].add_run("5%").font.hidden = True
    table.cell(2, 2).text = "1.05"
    table.cell(2, 2).paragraphs[0].add_run("1").font.superscript = True
    word.save("misnamed.xlsx")
    (grid,) = parts("misnamed.xlsx")
    assert tables("misnamed.xlsx") == [
        [["Decks", "Tie", "Tie"], ["Decks", "", "SD"], ["", "5%", "1.05"]]
    ]
    assert (grid.name, grid.rows[1].cells[0].is_copy) == ("Six decks", True)
    assert (cell("misnamed.xlsx", 2, 1).hidden, cell("misnamed.xlsx", 2, 2).marks) == (True, ("1",))


def test_a_caption_under_one_table_does_not_name_the_next(word):
    for caption in ("First", "Second"):
        word.add_table(1, 2).cell(0, 0).text = "a"
        word.add_paragraph(caption, "Caption")
    word.save("r.docx")
    assert [grid.name for grid in parts("r.docx", Grid)] == ["", ""]
    assert prose("r.docx") == ["First", "Second"]


@pytest.mark.parametrize(
    ("xml", "text", "kinds"),
    [
        ("<w:ins {}><w:r><w:t>5%</w:t></w:r></w:ins>", "Edge 5%", ["tracked changes"]),
        ("<w:del {}><w:r><w:delText>5%</w:delText></w:r></w:del>", "Edge", ["tracked changes"]),
        ("<w:r {}><w:rPr><w:strike/></w:rPr><w:t>5%</w:t></w:r>", "Edge 5%", ["struck-out text"]),
        ("<m:oMath {}><m:r><m:t>5</m:t></m:r></m:oMath>", "Edge", ["equation"]),
        ("<w:sdt {}><w:sdtContent><w:r><w:t>5%</w:t></w:r></w:sdtContent></w:sdt>", "Edge 5%", []),
        ("<w:r {}><w:noBreakHyphen/><w:t>5%</w:t></w:r>", "Edge -5%", []),
        ('<w:r {}><w:sym w:font="Symbol" w:char="F02D"/><w:t>5%</w:t></w:r>', "Edge -5%", []),
        ("<w:r {}><w:instrText>PAGE</w:instrText></w:r>", "Edge", []),
    ],
)
def test_whatever_a_paragraph_holds_is_read_or_named(word, xml, text, kinds):
    word.add_paragraph("Edge ")._p.append(parse_xml(xml.format(nsdecls("w", "m"))))
    word.save("r.docx")
    assert (prose("r.docx"), unreadable("r.docx")) == ([text], kinds)


def test_a_picture_is_named(word):
    word.add_picture(io.BytesIO(PICTURE))
    word.save("r.docx")
    assert unreadable("r.docx") == ["picture"]


@pytest.mark.parametrize("ending", ["docx", "pdf"])
def test_a_footnote_keeps_its_mark(tmp_path, ending):
    (source := tmp_path / "r.fodt").write_text(FOOTNOTED)
    (file,) = converted([source], ending)
    marked = [(p.text, p.marks) for p in parts(file, Paragraph) if p.marks]
    assert marked == [("The deviation is 1.05 a round.", ("1",)), ("Eight decks.", ("1",))]
    assert unreadable(file) == ["text box"] if ending == "docx" else "Edge 5%" in prose(file)


def test_a_damaged_document_is_refused(write):
    assert "not a readable Word document" in refusal(write("r.docx", b"PK\x03\x04cut"))


def test_a_drop_down_list_is_unread(word):
    field = f"<w:fldChar {nsdecls('w')}><w:ffData><w:ddList/></w:ffData></w:fldChar>"
    word.add_paragraph("Number of decks:").add_run()._r.append(parse_xml(field))
    word.save("r.docx")
    assert [part.what for part in parts("r.docx")[1:]] == ["form control"]
