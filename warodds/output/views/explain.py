"""`warodds explain`: the derivation."""

from collections.abc import Iterator, Sequence

from warodds.analysis.explain.arithmetic import Step
from warodds.analysis.explain.derivation import Derivation
from warodds.exact import fraction
from warodds.output.document import Block, Document, Equation, Heading, Paragraph
from warodds.output.numbers import Numbers
from warodds.output.views.game import game_document


def view(steps: Derivation, numbers: Numbers) -> Document:
    """Each step with its arithmetic."""
    blocks: list[Block] = []
    for number, step in enumerate(steps, 1):
        blocks += [Heading(f"{number}. {step.title}"), *working_blocks(step, numbers)]
    blocks.append(Paragraph("Fractions are exact; decimals are rounded."))
    return game_document(steps.game, blocks, {"steps": steps_data(steps)})


def steps_data(steps: Sequence[Step]) -> list[dict[str, object]]:
    """The steps, for JSON."""
    return [vars(step) | {"calculations": list(map(vars, step.calculations))} for step in steps]


def working_blocks(step: Step, numbers: Numbers) -> Iterator[Block]:
    """One step's reasoning and arithmetic."""
    yield Paragraph(step.reasoning)
    for line in step.calculations:
        sides = [line.arithmetic]
        if line.value.is_Rational and fraction(line.value) != line.arithmetic:
            sides.append(fraction(line.value))
        if not line.value.is_Integer:
            sides[-1] += f" = {numbers.decimal(line.value)}"
        yield Equation(line.label, sides)
