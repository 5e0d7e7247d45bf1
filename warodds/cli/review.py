"""`warodds review`."""

from pathlib import Path
from typing import Annotated

import typer

from warodds.cli.options import GameOptions, argument, option
from warodds.cli.printing import Reply
from warodds.cli.verify import Standards, command_line
from warodds.errors import InputError, plural
from warodds.files import check_writable, write_file
from warodds.output.terminal import wrapped


def review(
    *,
    context: typer.Context,
    files: Annotated[list[Path], argument("FILE...", "The files, as they were submitted.")],
    output: Annotated[
        Path, option("--output", "FILE", "review.html for a browser, or review.toml for an editor.")
    ] = Path("review.html"),
    standards: Standards,
    options: GameOptions,
) -> Reply:
    """A page on which a person decides what verify could not read.

    The page saves a review file. Give that file to verify or report with --review. Give it to this
    command to keep its decisions for a revised submission.

    Example: warodds review filing.md --rules house.toml --output review.html
    """
    from warodds.output.review.page import review_page
    from warodds.output.review.worksheet import Worksheet, refuse_to_lose

    if output.suffix.lower() not in (".html", ".htm", ".toml"):
        raise InputError(f"a review cannot be written as {output}: end the name in .html or .toml.")
    is_page = output.suffix.lower() != ".toml"
    if not is_page:
        refuse_to_lose(output)
    examination = standards.examine(files, options)
    if not (examination.items or examination.result.claims):
        raise InputError(*examination.result.faults)
    check_writable(output, examination.result.sources)
    worksheet = Worksheet(examination)
    saved = "review.toml" if is_page else str(output)
    line = command_line("verify", context, "--review", saved, without=["--review"])
    write_file(output, (review_page(worksheet, line) if is_page else worksheet.as_toml()).encode())
    count = sum(not entry.is_decided for entry in worksheet.entries)
    how = "Open it in a browser, decide each, and save." if is_page else "Decide each in an editor."
    words = f"Wrote {output}, with {plural(count, 'item')} to review. {how if count else ''}"
    text = f"{wrapped(f'{words.strip()} Then run:')}\n\n  {line}\n"
    warnings = [*examination.result.notes, *examination.result.faults]
    return Reply(0, text, warnings=warnings)
