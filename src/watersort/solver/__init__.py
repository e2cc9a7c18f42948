"""The search for the fewest pours on a board whose layers are all known."""

from watersort.solver.counts import check_board
from watersort.solver.planning import OutOfBudgetError, extra_tube, plan_known

__all__ = ["OutOfBudgetError", "check_board", "extra_tube", "plan_known"]
