"""What the guide asks, and what the player has answered."""

from dataclasses import dataclass
from typing import Literal

from watersort.puzzle.board import Cell, Pour

Kind = Literal["colour", "contents"]


@dataclass(frozen=True)
class Question:
    """What is asked after the pours: the colour on top of a tube and how many units of it show or, with the
    `kind` "contents", all that is in a covered tube that has opened."""

    text: str
    tube: int
    colours: tuple[str, ...]
    """The known colours that the counts allow."""
    new_colour: bool
    """Whether they allow a colour that has not been seen."""
    max_units: int
    max_carried: int
    """How many hidden units could have gone along with the last pour: see `Guide.carried`."""
    kind: Kind = "colour"
    pour: Pour | None = None
    """The pour that raised it."""


@dataclass(frozen=True)
class Answer:
    number: int
    """From 1, in the order given. `Guide.amend` takes it."""
    question: Question
    layers: tuple[str, ...]
    """The units that showed, bottom first."""
    carried: int = 0
    cells: tuple[Cell, ...] = ()
    """Where those units are in the first position. None are given for an answer that had to be dropped."""

    @property
    def kind(self) -> Kind:
        return self.question.kind

    @property
    def tube(self) -> int:
        return self.question.tube
