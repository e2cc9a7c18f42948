"""The ways in which games differ."""

from dataclasses import dataclass
from random import Random
from typing import Any

SELECTIONS = {"raised": 10, "glowing": 2, "tinted": 1, "marked": 1, "enlarged": 1, "unseen": 1, "bobbing": 1}
POURINGS = {
    "tilted": 5,
    "flat": 2,
    "in place": 2,
    "frozen": 1,
    "delayed": 1,
    "instant": 1,
    "stepwise": 1,
    "swung": 1,
}
REVEALS = ("joins", "singly", "carries")
ENTRANCES = (None, "fading", "sliding")
WIN_SCREENS = ("dialog", "advert", None)
DIALOG_TIMES = ("during", "as it ends", "after")
POP_UPS = ("dialog", "panel", "toast", "advert", "board advert")


@dataclass(frozen=True)
class Habits:
    selection: str = "raised"
    """How a selected tube shows: one of SELECTIONS. Where balls are "raised", only the top one is."""
    lift: float = 0.4
    """In tube widths."""
    reselects: bool = False
    """Whether a tap on a tube that cannot take the pour selects that tube."""
    pouring: str = "tilted"
    """One of POURINGS. With "flat", the source lies still above its row, and the levels change at the end.
    "frozen" shows one picture from the middle of the pour, and "delayed" shows none.
    "stepwise" moves one unit or throws one ball at a time, with the tubes in place.
    With "swung", the source tips and comes back unchanged, and only then does the result show."""
    pour_seconds: float = 0.9
    """For one unit. Each further unit takes a third longer."""
    overlaps: bool = False
    """Whether other tubes can be tapped during a pour."""
    other_rules: bool = False
    """The picture misleads: balls move as whole runs, or liquid a unit at a time."""
    reveals: str = "joins"
    """Hidden units of the top's colour show with it ("joins"), or singly. With "carries" they pour unseen."""
    dims_complete: bool = False
    """A complete tube is dimmed and ticked."""
    snow: bool = False
    """Flakes drift behind the tubes, so that the screen is never quite still."""
    confetti: bool = False
    """It bursts from a tube that has been completed."""
    ripples: bool = False
    """A disc shows where the screen was touched, as in many recordings."""
    hover: float = 0
    """How far the tube that was clicked last is raised, as the pointer stays on it. In tube widths."""
    entrance: str | None = None
    """One of ENTRANCES: how a level appears, also at a restart."""
    dropped_taps: float = 0
    pop_ups: float = 0
    """The chance that one of POP_UPS follows a tap."""
    pop_up_seconds: tuple[float, float] = (2, 20)
    takes_last_tap: str | None = None
    """One of POP_UPS, which comes just before the tap that would win, once a level."""
    win_screen: str | None = "dialog"
    """One of WIN_SCREENS. With None, the next level comes at once."""
    dead_end_dialog: bool = False
    """A dialog comes, and stays, when the level can no longer be won."""
    dialog_time: str = "after"
    """One of DIALOG_TIMES: when those two come, measured by the last pour."""
    win_seconds: float = 3

    @classmethod
    def random(cls, seed: int, **overrides: Any) -> "Habits":
        """Those of a game that drops taps and shows pop-ups."""
        rng = Random(f"{seed} habits")
        habits: dict[str, Any] = {
            "selection": rng.choices([*SELECTIONS], [*SELECTIONS.values()])[0],
            "lift": rng.uniform(0.15, 0.9),
            "reselects": rng.random() < 0.5,
            "pouring": rng.choices([*POURINGS], [*POURINGS.values()])[0],
            "pour_seconds": rng.uniform(0.6, 1.6),
            "reveals": rng.choice(REVEALS),
            "snow": rng.random() < 0.15,
            "dropped_taps": 0.1,
            "pop_ups": 0.02,
            "win_screen": rng.choice(WIN_SCREENS),
            "dialog_time": rng.choice(DIALOG_TIMES),
            "confetti": rng.random() < 0.3,
            "ripples": rng.random() < 0.2,
            "entrance": rng.choice(ENTRANCES),
            "dims_complete": rng.random() < 0.25,
            "other_rules": rng.random() < 0.15,
            "takes_last_tap": rng.choice(POP_UPS) if rng.random() < 0.2 else None,
            "hover": rng.uniform(0.05, 0.2) * (rng.random() < 0.15),
        }
        return cls(**(habits | overrides))
