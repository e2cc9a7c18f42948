"""Planning for any board, with or without hidden layers, and the guide that remembers them."""

from watersort.hidden.guide import Advice, Guide, Next
from watersort.hidden.memory import Question
from watersort.hidden.planning import solve

__all__ = ["Advice", "Guide", "Next", "Question", "solve"]
