import hashlib
import io
import zipfile

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.reading.programs import converted
from tests.reading.support import (
    PICTURE,
    doubts,
    parts,
    prose,
    refusal,
    repack,
    tables,
    unreadable,
)
from warodds.reading.parts import HIDDEN, STRUCK, TRACKED, Kind, Paragraph, Unreadable

FOOTNOTED = """<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
 xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
 office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>
<text:p>The deviation is 1.05<text:note text:note-class="footnote"><text:note-citation/>
<text:note-body><text:p>Eight decks.</text:p></text:note-body></text:note> a round.</text:p>
<text:p>Signed<text:note text:note-class="endnote"><text:note-citation/><text:note-body>
<text:p>By</text:p><text:p>The lab.</text:p></text:note-body></text:note><draw:frame
 text:anchor-type="paragraph" svg:width="5cm" svg:y="3cm">
<draw:text-box><text:p>Edge 5%</text:p>
</draw:text-box></draw:frame></text:p></office:text></office:body></office:document>"""


@pytest.fixture
def word(write):
    return docx.Document()


def test_headings_margins_and_comments(word):
    word.sections[0].header.paragraphs[0].text = "Lab"
    word.add_heading("War", 0)
    word.add_heading("Tie bet", 1)
    word.add_comment(word.add_paragraph("Edge:\t18.65%").runs, "Eight decks")
    word.save("r.docx")
    assert [(str(p.place), p.text, p.kind, p.level) for p in parts("r.docx")] == [
        ("r.docx, page header", "Lab", Kind.MARGIN, 0),
        ("r.docx, paragraph 1", "War", Kind.HEADING, 1),
        ("r.docx, paragraph 2", "Tie bet", Kind.HEADING, 2),
        ("r.docx, paragraph 3", "Edge: 18.65%", Kind.TEXT, 0),
        ("r.docx, comment 1", "Eight decks", Kind.COMMENT, 0),
    ]


@pytest.mark.parametrize("is_used", [False, True])
def test_each_header_comes_once_and_one_that_no_page_shows_is_hidden(word, is_used):
    second = word.add_section()
    first = word.sections[0]
    second.header.is_linked_to_previous = False
    for margin in (first.header, second.header):
        margin.paragraphs[0].text = "Lab"
    first.first_page_header.paragraphs[0].text = "First"
    first.even_page_footer.paragraphs[0].text = "Even"
    second.different_first_page_header_footer = is_used
    word.settings.odd_and_even_pages_header_footer = is_used
    word.save("r.docx")
    doubt = "" if is_used else HIDDEN
    assert sorted(prose("r.docx")) == ["Even", "First", "Lab"]
    assert doubts("r.docx") == {"Lab": "", "First": doubt, "Even": doubt}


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
    caption, grid = parts("misnamed.xlsx")
    assert tables("misnamed.xlsx") == [
        [["Decks", "Tie", "Tie"], ["Decks", "", "SD"], ["", "5%", "1.05"]]
    ]
    assert (caption.text, caption.kind) == ("Six decks", Kind.CAPTION)
    assert grid.rows[1].cells[0].is_copy
    assert (grid.rows[2].cells[1].doubt, grid.rows[2].cells[2].marks) == (HIDDEN, ("1",))


@pytest.mark.parametrize(
    ("xml", "text", "doubt"),
    [
        ("<w:ins {}><w:r><w:t>5%</w:t></w:r></w:ins>", "Edge 5%", TRACKED),
        ("<w:del {}><w:r><w:delText>5%</w:delText></w:r></w:del>", "Edge 5%", TRACKED),
        ("<w:pPr {}><w:rPr><w:del/></w:rPr></w:pPr>", "Edge", TRACKED),
        ("<w:r {}><w:rPr><w:strike/></w:rPr><w:t>5%</w:t></w:r>", "Edge 5%", STRUCK),
        ("<w:r {}><w:rPr><w:dstrike/></w:rPr><w:t>5%</w:t></w:r>", "Edge 5%", STRUCK),
        ('<w:r {}><w:rPr><w:strike w:val="0"/></w:rPr><w:t>5%</w:t></w:r>', "Edge 5%", ""),
        ("<w:r {}><w:rPr><w:vanish/></w:rPr><w:noBreakHyphen/></w:r>", "Edge -", HIDDEN),
        ('<w:r {}><w:rPr><w:position w:val="6"/></w:rPr><w:t>1</w:t></w:r>', "Edge", ""),
        ("<w:sdt {}><w:sdtContent><w:r><w:t>5%</w:t></w:r></w:sdtContent></w:sdt>", "Edge 5%", ""),
        ("<w:r {}><w:noBreakHyphen/><w:t>5%</w:t></w:r>", "Edge -5%", ""),
        ('<w:r {}><w:sym w:font="Symbol" w:char="F02D"/><w:t>5%</w:t></w:r>', "Edge -5%", ""),
        (
            '<w:r {}><w:sym w:char="F0FC"/></w:r>',
            "Edge \ufffd",
            "Some of its characters cannot be read.",
        ),
        ("<w:r {}><w:instrText>PAGE</w:instrText></w:r>", "Edge", ""),
    ],
)
def test_whatever_text_a_paragraph_holds_is_read(word, xml, text, doubt):
    word.add_paragraph("Edge ")._p.append(parse_xml(xml.format(nsdecls("w"))))
    word.save("r.docx")
    assert (doubts("r.docx"), unreadable("r.docx")) == ({text: doubt}, [])


@pytest.mark.parametrize(
    ("xml", "what", "wording"),
    [
        ("<m:oMath {}><m:r><m:t>5</m:t></m:r></m:oMath>", "equation", "5"),
        (
            '<w:ffData {}><w:ddList><w:listEntry w:val="6"/></w:ddList></w:ffData>',
            "form control",
            "6",
        ),
        ("<w:instrText {}>MACROBUTTON a Six</w:instrText>", "field", "MACROBUTTON a Six"),
    ],
)
def test_what_is_not_text_is_named_with_its_words(word, xml, what, wording):
    word.add_paragraph("Decks:").add_run()._r.append(parse_xml(xml.format(nsdecls("w", "m"))))
    word.save("r.docx")
    assert [(part.what, part.wording) for part in parts("r.docx")[1:]] == [(what, wording)]


@pytest.mark.parametrize(("setting", "doubt"), [("hidden", HIDDEN), ("strike", STRUCK)])
@pytest.mark.parametrize("kind", ["CHARACTER", "PARAGRAPH", "TABLE"])
def test_a_style_passes_on_its_doubt_unless_the_run_undoes_it(word, kind, setting, doubt):
    base, style = (word.styles.add_style(name, WD_STYLE_TYPE[kind]) for name in "AB")
    setattr(base.font, setting, True)
    style.base_style = base
    table = word.add_table(1, 2)
    for text, (paragraph,) in zip("ab", (c.paragraphs for c in table.rows[0].cells), strict=True):
        run = paragraph.add_run(text)
        {"CHARACTER": run, "PARAGRAPH": paragraph, "TABLE": table}[kind].style = style
    setattr(run.font, setting, False)
    word.add_paragraph("Plain")
    word.save("r.docx")
    assert doubts("r.docx") == {"a": doubt, "b": "", "Plain": ""}


def test_the_default_style_can_hide_text(word):
    word.styles["Normal"].font.hidden = True
    word.add_paragraph("One deck")
    word.save("r.docx")
    assert doubts("r.docx") == {"One deck": HIDDEN}


@pytest.mark.parametrize(("setting", "doubt"), [("hidden", HIDDEN), ("del", TRACKED)])
def test_a_row_passes_on_its_doubt(word, setting, doubt):
    table = word.add_table(2, 1)
    table.cell(0, 0).text, table.cell(1, 0).text = "a", "b"
    table.rows[1]._tr.get_or_add_trPr().append(parse_xml(f"<w:{setting} {nsdecls('w')}/>"))
    word.save("r.docx")
    assert doubts("r.docx") == {"a": "", "b": doubt}


def test_a_lists_number_is_left_out_unless_it_says_something(word):
    word.add_paragraph("One deck.", "List Number")
    table = word.add_table(1, 2)
    table.cell(0, 0).paragraphs[0].style = "List Number"
    word.save("r.docx")
    item, grid = parts("r.docx")
    assert item == Paragraph(item.place, "One deck.")
    assert "list number" in grid.rows[0].cells[0].doubt
    repack("r.docx", b'lvlText w:val="%1."', b'lvlText w:val="Paytable %1:"')
    assert "list number" in doubts("r.docx")["Paytable #: One deck."]


def test_a_picture_has_its_alt_text_and_bytes(word):
    for picture in (
        word.sections[0].header.paragraphs[0].add_run().add_picture(io.BytesIO(PICTURE + b"\0")),
        word.add_picture(io.BytesIO(PICTURE)),
    ):
        picture._inline.docPr.set("descr", "Pay table")
    word.save("r.docx")
    assert [(p.what, p.wording, p.digest, p.image) for p in parts("r.docx")] == [
        ("picture", "Pay table", hashlib.sha256(data).hexdigest(), data)
        for data in (PICTURE + b"\0", PICTURE)
    ]


def test_a_linked_picture_is_known_by_its_address(word):
    word.add_picture(io.BytesIO(PICTURE))
    word.save("r.docx")
    repack("r.docx", b"r:embed", b"r:link")
    repack("r.docx", b'"media/image1.png"', b'"file:///scan.png" TargetMode="External"')
    (picture,) = parts("r.docx")
    assert (picture.digest, picture.image) == (hashlib.sha256(b"file:///scan.png").hexdigest(), b"")


def test_a_document_with_a_workbook_in_it_is_still_a_document(word):
    word.add_paragraph("Six decks")
    word.save("r.docx")
    openpyxl.Workbook().save("c.xlsx")
    with zipfile.ZipFile("r.docx", "a") as archive:
        archive.write("c.xlsx", "word/embeddings/c.xlsx")
    assert prose("r.docx") == ["Six decks"]


@pytest.mark.long
@pytest.mark.parametrize("ending", ["docx", "pdf"])
def test_a_footnote_keeps_its_mark(tmp_path, ending):
    (source := tmp_path / "r.fodt").write_text(FOOTNOTED)
    (file,) = converted([source], ending)
    found = [(p.text, p.kind, p.marks, p.own_mark) for p in parts(file, Paragraph)]
    assert ("The deviation is 1.05 a round.", Kind.TEXT, ("1",), "") in found
    if ending == "pdf":
        assert {("Eight decks.", Kind.TEXT, (), "1"), ("Edge 5%", Kind.TEXT, (), "")} < set(found)
    else:
        assert found[1:] == [
            ("Eight decks.", Kind.NOTE, (), "1"),
            ("Signed", Kind.TEXT, ("i",), ""),
            ("By The lab.", Kind.NOTE, (), "i"),
        ]
        assert [(p.what, p.wording) for p in parts(file, Unreadable)] == [("text box", "Edge 5%")]


def test_a_damaged_document_is_refused(write):
    assert "not a readable Word document" in refusal(write("r.docx", b"PK\x03\x04cut"))
