"""How Word's styles and lists set a paragraph or a run of text."""

from functools import cache
from xml.etree.ElementTree import Element

from warodds.reading.office import attribute, is_on, settings
from warodds.reading.parts import HIDDEN, STRUCK, Kind

_DOUBTS = {"vanish": HIDDEN, "strike": STRUCK, "dstrike": STRUCK}
# A title stands above every heading, so its section is the whole document.
_LEVELS = {"title": 1, **{f"heading {level}": min(level + 1, 6) for level in range(1, 10)}}


class Styles:
    """A document's styles and lists."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}
        self._usual = {
            attribute(style, "type"): key
            for key, style in self._styles.items()
            if is_on(attribute(style, "default"))
        }
        self.default_font = settings(styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        lists = {attribute(each, "abstractNumId"): each for each in numbering}
        self._labels = {
            (attribute(used, "numId"), attribute(level, "ilvl")): settings(level).get("lvlText", "")
            for used in numbering.iterfind("{*}num")
            for source in (lists.get(settings(used).get("abstractNumId", ""), used), used)
            for level in source.iterfind(".//{*}lvl")
        }
        self._lineage = cache(self._based_on)

    def font(self, element: Element, kind: str, outer: dict[str, str]) -> dict[str, str]:
        """The font in a table ("tbl"), paragraph ("p") or run ("r"), given the one around it."""
        styled: dict[str, str] = {}
        for style in reversed(self._styles_of(element, kind)):
            styled |= settings(style.find("{*}rPr"))
            for region in style.iterfind("{*}tblStylePr/{*}rPr"):  # such as a table's first row
                styled |= {key: on for key, on in settings(region).items() if key in _DOUBTS}
        # Word lets only a run's own setting undo what a style of another kind has switched on.
        kept = {key: outer[key] for key in _DOUBTS if is_on(outer.get(key))}
        return outer | styled | kept | settings(element.find("{*}rPr"))

    def role(self, paragraph: Element) -> tuple[Kind, int]:
        """A paragraph's kind, and its level if it is a heading."""
        for source in (paragraph, *self._styles_of(paragraph, "p")):
            name = attribute(source.find("{*}name"), "val").lower()
            outline = attribute(source.find("{*}pPr/{*}outlineLvl"), "val")
            if name == "caption":
                return Kind.CAPTION, 0
            if level := _LEVELS.get(f"heading {int(outline) + 1}" if outline.isdigit() else name):
                return Kind.HEADING, level
        return Kind.TEXT, 0

    def label(self, paragraph: Element) -> str:
        """The pattern of a list item's number or bullet, such as "Article %1"."""
        listed: dict[str, str] = {}
        for source in (paragraph, *self._styles_of(paragraph, "p")):
            listed = settings(source.find("{*}pPr/{*}numPr")) | listed
        return self._labels.get((listed.get("numId", ""), listed.get("ilvl", "0")), "")

    def _styles_of(self, element: Element, kind: str) -> list[Element]:
        key = attribute(element.find(f"{{*}}{kind}Pr/{{*}}{kind}Style"), "val")
        usual = self._usual.get("paragraph", "") if kind == "p" else ""
        return self._lineage(key if key in self._styles else usual)

    def _based_on(self, key: str) -> list[Element]:
        found: list[Element] = []
        while (style := self._styles.get(key)) is not None and style not in found:
            found.append(style)
            key = attribute(style.find("{*}basedOn"), "val")
        return found


def doubt_of(font: dict[str, str]) -> str:
    """Whether a font hides its text or strikes it out."""
    return next((doubt for key, doubt in _DOUBTS.items() if is_on(font.get(key))), "")
