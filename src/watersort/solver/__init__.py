"""The fewest pours for a board, the guide through a level, and the way back after a slip."""

from watersort.solver.guide.advising import Next
from watersort.solver.guide.guide import Advice, Guide
from watersort.solver.guide.questions import Answer, Question
from watersort.solver.recovery import recover
from watersort.solver.solving import is_solvable, solve

__all__ = ["Advice", "Answer", "Guide", "Next", "Question", "is_solvable", "recover", "solve"]
