"""The search for the fewest pours on a board whose layers are all known."""

from watersort.solver.counts import check_board
from watersort.solver.planning import plan_known

__all__ = ["check_board", "plan_known"]
