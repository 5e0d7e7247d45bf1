import pytest

from warodds import InputError
from warodds.files import decode

TEXT = "figure,claimed\nhouse edge,2.88%\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
WINDOWS = ["é", "£5", "€", "½", "“x”", "\xa0", "×", "+AGE-", "é\x0c"]
OTHERS = ["−2", "♠", "日本語", "Война", "\U0001f0a1", "# coding: latin-1\né"]


@pytest.mark.parametrize(
    ("encoding", "extras"), [*((each, WINDOWS + OTHERS) for each in UNICODE), ("cp1252", WINDOWS)]
)
def test_text_is_read_as_it_was_saved(encoding, extras):
    for text in (each for extra in extras for each in (TEXT + extra, extra + TEXT)):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "a,£", TEXT * 10_000 + "£"], ids=len)
def test_a_short_file_or_one_late_letter_is_enough(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_the_mark_gives_the_byte_order(encoding):
    text = "decks\trtp" + "".join(f"\n{n}\t97.{n**3}%" for n in range(40))
    assert decode(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00\x00\x08\x00\xff\x81", b"a,\x81\x8d\n"])
def test_what_is_not_text_in_a_known_encoding_is_refused(data):
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode(data)
