"""Read a Water Sort screenshot, plan the fewest pours, and draw them.

    reading = watersort.read("shot.png")
    plan = watersort.solve(reading.board)
    watersort.annotate(plan, reading).save("shot.solved.png")

Each name is imported on first use, so that a text board never loads the picture libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from watersort.puzzle.notebook import Previewed

__version__ = "0.3.0"


def _preview(value: Any) -> bytes:
    from watersort.overlay import preview

    return preview(value)


Previewed._draw_preview = _preview

_MODULES = {
    "pipeline.reading": ("correct", "read"),
    "follow.review": ("review",),
    "pipeline.review": ("Review",),
    "pipeline.drawing": ("render",),
    "pipeline.earlier": ("recover",),
    "puzzle.board": ("HIDDEN", "Board", "Box", "Cell", "IllegalPourError", "Pour", "Rules", "Tube"),
    "puzzle.errors": ("InputError", "OtherLevelError", "Reason", "WatersortError"),
    "solver": ("solve",),
    "level": ("Advice", "Answer", "Guide", "Next", "Question"),
    "overlay": ("animate", "annotate", "draw_position", "explain", "scene"),
    "puzzle.plan": ("Plan", "Status"),
    "puzzle.reading": ("Reading", "UnreadableError"),
    "puzzle.recovery": ("Recovery",),
    "formats.forms": ("Format", "Layout", "Preface"),
    "formats.textboard": ("format_board", "parse_board"),
}

if TYPE_CHECKING:
    from watersort.follow.review import review as review
    from watersort.formats.forms import Format as Format
    from watersort.formats.forms import Layout as Layout
    from watersort.formats.forms import Preface as Preface
    from watersort.formats.textboard import format_board as format_board
    from watersort.formats.textboard import parse_board as parse_board
    from watersort.level import Advice as Advice
    from watersort.level import Answer as Answer
    from watersort.level import Guide as Guide
    from watersort.level import Next as Next
    from watersort.level import Question as Question
    from watersort.overlay import animate as animate
    from watersort.overlay import annotate as annotate
    from watersort.overlay import draw_position as draw_position
    from watersort.overlay import explain as explain
    from watersort.overlay import scene as scene
    from watersort.pipeline.drawing import render as render
    from watersort.pipeline.earlier import recover as recover
    from watersort.pipeline.reading import correct as correct
    from watersort.pipeline.reading import read as read
    from watersort.pipeline.review import Review as Review
    from watersort.puzzle.board import HIDDEN as HIDDEN
    from watersort.puzzle.board import Board as Board
    from watersort.puzzle.board import Box as Box
    from watersort.puzzle.board import Cell as Cell
    from watersort.puzzle.board import IllegalPourError as IllegalPourError
    from watersort.puzzle.board import Pour as Pour
    from watersort.puzzle.board import Rules as Rules
    from watersort.puzzle.board import Tube as Tube
    from watersort.puzzle.errors import InputError as InputError
    from watersort.puzzle.errors import OtherLevelError as OtherLevelError
    from watersort.puzzle.errors import Reason as Reason
    from watersort.puzzle.errors import WatersortError as WatersortError
    from watersort.puzzle.plan import Plan as Plan
    from watersort.puzzle.plan import Status as Status
    from watersort.puzzle.reading import Reading as Reading
    from watersort.puzzle.reading import UnreadableError as UnreadableError
    from watersort.puzzle.recovery import Recovery as Recovery
    from watersort.solver import solve as solve
else:
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
