"""Exact odds for the card game Casino War.

The names here and in `warodds.docs` are the public interface; other modules are private.
Each name is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from warodds.analysis.compare import compare as compare
    from warodds.analysis.dealer import dealer_odds as dealer_odds
    from warodds.analysis.depth import depth as depth
    from warodds.analysis.derivation import explain as explain
    from warodds.analysis.formulas import formula as formula
    from warodds.analysis.game import Analysis as Analysis
    from warodds.analysis.game import analyse as analyse
    from warodds.analysis.removal import removal as removal
    from warodds.analysis.rounds import rounds as rounds
    from warodds.analysis.seats import seats as seats
    from warodds.analysis.solve import solve as solve
    from warodds.analysis.sums.contour import Estimate as Estimate
    from warodds.errors import InputError as InputError
    from warodds.game.loading import load_rules as load_rules
    from warodds.game.loading import presets as presets
    from warodds.game.rules import Rules as Rules
    from warodds.game.wording import describe as describe
    from warodds.game.writing import to_toml as to_toml
    from warodds.output.report.writing import report as report
    from warodds.verify.verification import verify_claims as verify_claims

__version__ = "1.0.0"

_HOMES = {
    "Analysis": "analysis.game",
    "Estimate": "analysis.sums.contour",
    "InputError": "errors",
    "Rules": "game.rules",
    "analyse": "analysis.game",
    "compare": "analysis.compare",
    "dealer_odds": "analysis.dealer",
    "depth": "analysis.depth",
    "describe": "game.wording",
    "explain": "analysis.derivation",
    "formula": "analysis.formulas",
    "load_rules": "game.loading",
    "presets": "game.loading",
    "removal": "analysis.removal",
    "report": "output.report.writing",
    "rounds": "analysis.rounds",
    "seats": "analysis.seats",
    "solve": "analysis.solve",
    "to_toml": "game.writing",
    "verify_claims": "verify.verification",
}

if not TYPE_CHECKING:  # a type checker must still catch a misspelt name
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'warodds' has no attribute {name!r}")
        return getattr(import_module(f"warodds.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
