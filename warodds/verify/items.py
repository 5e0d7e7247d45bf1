"""The open items of a submission, gathered from its texts."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from warodds.errors import plural
from warodds.verify.submission import Item, Subject, Submission, Text, Use, table_text


class Unread(NamedTuple):
    """An open item. `values` wait for it, and it stands in `places` places."""

    place: str
    problem: str
    text: str
    subject: Subject
    values: int = 0
    places: int = 1
    under: tuple[str, ...] = ()  # the games that its titles name

    @property
    def sentence(self) -> str:
        """The item with its place."""
        verb = "waits" if self.values == 1 else "wait"
        waiting = f" {plural(self.values, 'value')} {verb} for it." if self.values else ""
        stop = "" if self.text.endswith(".") else "."
        return f'{self.place}: "{self.text}"{stop} {self.problem}{waiting}'


def merge_unplaced_tables(submission: Submission, is_decided: Callable[[Item], bool]) -> None:
    """Make one item of each table in which nothing was placed, if it would raise several."""
    waits = (text.waits_for for text in submission.texts() if text.waits_for)
    titles = {item for item in waits if item.subject is Subject.PARAGRAPH}  # others wait for these
    for lines in submission.tables:
        texts = [text for line in lines for text in line.values()]
        if any(text.use is Use.CLAIM for text in texts):
            continue
        raised = [x for x in texts if x.item and not (x.item in titles or is_decided(x.item))]
        items = dict.fromkeys(text.item for text in raised if text.item)
        in_header = {text.item for text in lines[0].values()}
        # An open header over values stays an item of its own, so that it can be given a meaning.
        is_of_headers = all(x in in_header and x.subject is Subject.LABEL for x in items)
        if not is_of_headers and len(items) > 1:
            problem = f"Nothing in this table could be checked. {next(iter(items)).problem}"
            table = Item(Subject.TABLE, table_text(lines), problem)
            for text in raised:
                text.item = table
            for text in texts:
                text.waits_for = table if text.waits_for in items else text.waits_for


def account_for_values(submission: Submission, judged: Collection[Text]) -> None:
    """Open any value that is not judged, ignored or waiting for an item that is listed."""
    texts = list(submission.texts())
    listed = {text.item.text for text in texts if text.item}
    for text in texts:
        is_waiting = text.waits_for is not None and text.waits_for.text in listed
        if text.is_value and not (text in judged or is_waiting or text.use is Use.IGNORED):
            text.wait_for(text.open(Subject.ROW, "This value could not be placed."))


def gather(submission: Submission) -> dict[Item, Unread]:
    """Each item once, in order. A text that is a label anywhere is a label."""
    raising: dict[str, list[Text]] = {}
    waiting: dict[str, int] = {}
    for text in submission.texts():
        if text.item:
            raising.setdefault(text.item.text, []).append(text)
        if text.waits_for:
            waiting[text.waits_for.text] = waiting.get(text.waits_for.text, 0) + 1
    found = {}
    for words, texts in raising.items():
        items = [text.item for text in texts if text.item]
        item = next((each for each in items if each.subject is Subject.LABEL), items[0])
        is_whole = item.subject in (Subject.ROW, Subject.TABLE)
        places = 1 if is_whole else sum(not text.is_copy for text in texts) or 1
        place, values = str(texts[0].place), waiting.get(words, 0)
        under = tuple(dict.fromkeys(name for text in texts for name in text.under))
        found[item] = Unread(place, item.problem, words, item.subject, values, places, under)
    return found
