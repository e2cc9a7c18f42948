"""Planning for any board, with or without hidden layers."""

from watersort.hidden.planning import solve

__all__ = ["solve"]
