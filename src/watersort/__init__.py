"""Read a Water Sort screenshot, plan the fewest pours, and draw them.

    reading = watersort.read("shot.png")
    plan = watersort.solve(reading.board)
    watersort.annotate(plan, reading).save("shot.solved.png")

Each name is imported on first use, so that a text board never loads the picture libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_MODULES = {
    "api": ("correct", "read"),
    "board": ("HIDDEN", "Board", "Box", "Cell", "IllegalPourError", "Pour", "Rules", "Tube"),
    "errors": ("InputError", "UnreadableError", "WatersortError"),
    "hidden": ("Advice", "Guide", "Next", "Question", "solve"),
    "overlay": ("animate", "annotate", "explain", "scene"),
    "plan": ("Plan", "Status"),
    "reading": ("Reading",),
    "textboard": ("format_board", "parse_board"),
}

if TYPE_CHECKING:
    from watersort.api import correct as correct
    from watersort.api import read as read
    from watersort.board import HIDDEN as HIDDEN
    from watersort.board import Board as Board
    from watersort.board import Box as Box
    from watersort.board import Cell as Cell
    from watersort.board import IllegalPourError as IllegalPourError
    from watersort.board import Pour as Pour
    from watersort.board import Rules as Rules
    from watersort.board import Tube as Tube
    from watersort.errors import InputError as InputError
    from watersort.errors import UnreadableError as UnreadableError
    from watersort.errors import WatersortError as WatersortError
    from watersort.hidden import Advice as Advice
    from watersort.hidden import Guide as Guide
    from watersort.hidden import Next as Next
    from watersort.hidden import Question as Question
    from watersort.hidden import solve as solve
    from watersort.overlay import animate as animate
    from watersort.overlay import annotate as annotate
    from watersort.overlay import explain as explain
    from watersort.overlay import scene as scene
    from watersort.plan import Plan as Plan
    from watersort.plan import Status as Status
    from watersort.reading import Reading as Reading
    from watersort.textboard import format_board as format_board
    from watersort.textboard import parse_board as parse_board
else:
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
