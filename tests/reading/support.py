import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from warodds.errors import InputError
from warodds.reading.formats import read_content
from warodds.reading.parts import Grid, Kind, Paragraph, Unreadable


def parts(file, kind=object):
    return [part for part in read_content(Path(file)).parts if isinstance(part, kind)]


def texts(grid):
    """A grid's rows as lists, with "" in the gaps."""
    return [
        [row.cells[c].text if c in row.cells else "" for c in range(max(row.cells) + 1)]
        for row in grid.rows
    ]


def tables(file):
    return [texts(grid) for grid in parts(file, Grid)]


def prose(file):
    return [paragraph.text for paragraph in parts(file, Paragraph)]


def body(file):
    """The paragraphs' texts and the tables' rows, without page headers and footers."""
    found = [part for part in parts(file) if getattr(part, "kind", None) is not Kind.MARGIN]
    return [texts(part) if isinstance(part, Grid) else part.text for part in found]


def doubts(file):
    """The doubt of each paragraph and cell, by its text."""
    cells = [cell for grid in parts(file, Grid) for row in grid.rows for cell in row.cells.values()]
    return {each.text: each.doubt for each in parts(file, Paragraph) + cells}


def unreadable(file):
    return [part.what for part in parts(file, Unreadable)]


def cell(file, row, column):
    return parts(file, Grid)[0].rows[row].cells[column]


def refusal(file):
    with pytest.raises(InputError) as error:
        read_content(Path(file))
    return str(error.value)


def repack(file, old, new):
    """Change some bytes wherever they stand in an Office file."""
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in data for data in members.values())
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(old, new))


def _picture():
    Image.new("RGB", (120, 60), "grey").save(saved := io.BytesIO(), "png")
    return saved.getvalue()


PICTURE = _picture()
