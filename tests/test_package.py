import ast

import pytest

import warodds
from tests.support import ROOT

LAYERS = [
    "errors",
    "progress",
    "amounts",
    "exact",
    "values",
    "files",
    "meanings",
    "game",
    "engine",
    "analysis",
    "reading",
    "verify",
    "audit",
    "output",
    "cli",
]
MODULES = sorted((ROOT / "warodds").rglob("*.py"))


def test_the_public_names():
    assert all(callable(getattr(warodds, name)) for name in warodds.__all__)
    assert {"Analysis", "Rounds", "Seats", "Verdict", "Verification"} <= set(warodds.__all__)


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_imports_only_those_below_it(layer):
    own = [
        path
        for path in MODULES
        if path.relative_to(ROOT / "warodds").parts[0].removesuffix(".py") == layer
    ]
    nodes = [node for path in own for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    used = {module.split(".")[1] for module in modules if module.startswith("warodds.")}
    assert own
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])
