"""The fewest pours for a board, and the guide through hidden layers. It knows no pixels."""

from watersort.solver.hidden.guide import Advice, Guide, Next
from watersort.solver.hidden.memory import Question
from watersort.solver.solving import is_solvable, solve

__all__ = ["Advice", "Guide", "Next", "Question", "is_solvable", "solve"]
