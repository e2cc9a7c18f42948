"""Times each of the shared boards with drain rules or special tubes. Each must be settled within a second."""

import argparse
import sys
from pathlib import Path
from statistics import median
from time import process_time

from tests.solver.boards import shared_obstacles
from watersort import solve

MAX_SECONDS = 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[3] / "shared")
    args = parser.parse_args()

    seconds, faults = {}, []
    for entry, board in shared_obstacles(args.shared):
        start = process_time()
        plan = solve(board)
        seconds[entry["id"]] = process_time() - start
        is_settled = plan.shortest or plan.status == "unsolvable"
        if not is_settled or (len(plan.pours) or None) != entry["shortest"]:
            faults.append(f"{entry['id']}: {plan.message}")
    slowest = max(seconds, key=seconds.get)
    print(f"{len(seconds) - len(faults)}/{len(seconds)} proven")
    print(f"CPU seconds: median {median(seconds.values()):.3f}, worst {seconds[slowest]:.3f} ({slowest})")
    faults += [f"{name}: {spent:.1f} s" for name, spent in seconds.items() if spent >= MAX_SECONDS]
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
