"""Solves shuffled levels of each size beside a textbook A* and a greedy depth-first search.

Each solver and size runs in a fresh process, so that its peak memory is its own.
"""

import argparse
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from heapq import heappop, heappush
from itertools import groupby, permutations
from math import inf
from statistics import mean, median
from time import monotonic, process_time
from typing import NamedTuple

from tests.solver.boards import deal
from watersort.solver.searches import Searches

SIZES = ["5x4+2", "9x4+2", "12x4+2", "16x4+2", "24x4+3", "14x6+3", "12x8+3"]
MAX_MEGABYTES = 1000


class Run(NamedTuple):
    pours: int | None
    settled: bool
    """Whether the search came to its end before the time limit."""
    positions: int
    seconds: float = 0


def ours(board, deadline):
    searches = Searches(board)
    limit = searches.run(deadline)
    return Run(searches.best and len(searches.best), limit is None, searches.positions)


def bound(tubes):
    """Runs, less the colours that lie at the bottom of a tube."""
    return sum(len(list(groupby(tube))) for tube in tubes) - len({tube[0] for tube in tubes if tube})


def onward(tubes, capacity):
    """Each position one pour on, with what a greedy player likes in that pour, the more the better."""
    for i, j in permutations(range(len(tubes)), 2):
        source, target = tubes[i], tubes[j]
        while source and len(target) < capacity and target[-1:] in ((), source[-1:]):
            source, target = source[:-1], target + source[-1:]
        if source is not tubes[i]:
            after = list(tubes)
            after[i], after[j] = source, target
            liking = not source, len(target) - len(tubes[j]), target.count(target[-1])
            yield liking, tuple(sorted(after))


def a_star(board, deadline):
    start, capacity = tuple(sorted(tube.layers for tube in board.tubes)), board.tubes[0].capacity
    queue, fewest = [(bound(start), 0, start)], {start: 0}
    while queue and monotonic() < deadline:
        estimate, minus_pours, tubes = heappop(queue)  # the deepest wins a tie
        if estimate == -minus_pours:
            return Run(estimate, True, len(fewest))
        pours = 1 - minus_pours
        for _, after in onward(tubes, capacity):
            if pours < fewest.get(after, inf):
                fewest[after] = pours
                heappush(queue, (pours + bound(after), -pours, after))
    return Run(None, not queue, len(fewest))


def greedy(board, deadline):
    start, capacity = tuple(sorted(tube.layers for tube in board.tubes)), board.tubes[0].capacity
    stack, seen = [(0, start)], {start}
    while stack and monotonic() < deadline:
        pours, tubes = stack.pop()
        if not bound(tubes):
            return Run(pours, True, len(seen))
        for _, after in sorted(onward(tubes, capacity)):
            if after not in seen:
                seen.add(after)
                stack.append((pours + 1, after))
    return Run(None, not stack, len(seen))


def measure(solver, size, boards, time_limit):
    """Each board's run, and the peak memory of the process in MB."""
    shape, runs = [int(number) for number in size.replace("+", "x").split("x")], []
    for seed in range(boards):
        board, start = deal(seed, *shape), process_time()
        runs.append(solver(board, monotonic() + time_limit)._replace(seconds=process_time() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return runs, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=SIZES, help="colours x capacity + empty tubes")
    parser.add_argument("--boards", type=int, default=20, help="of each size")
    parser.add_argument("--time-limit", type=float, default=10)
    args = parser.parse_args()

    print("| size | solver | settled | median ms | worst ms | median positions | worst | peak MB | excess |")
    print("|---" * 9 + "|")
    faults = []
    for size in args.sizes:
        proven = None
        for name, solver in {"watersort": ours, "A*": a_star, "greedy": greedy}.items():
            with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
                runs, megabytes = pool.submit(measure, solver, size, args.boards, args.time_limit).result()
            proven = proven or runs
            both = [
                (run.pours, best.pours)
                for run, best in zip(runs, proven, strict=True)
                if run.settled and best.settled
            ]
            excess = [pours - fewest for pours, fewest in both if pours and fewest]
            if solver is a_star and any(pours != fewest for pours, fewest in both):
                faults.append(f"{size}: A* disagrees")
            if solver is ours and megabytes > MAX_MEGABYTES:
                faults.append(f"{size}: over {MAX_MEGABYTES} MB")
            times, positions = [1000 * run.seconds for run in runs], [run.positions for run in runs]
            print(
                f"| {size} | {name} | {sum(run.settled for run in runs)}/{len(runs)} "
                f"| {median(times):,.1f} | {max(times):,.0f} | {median(positions):,.0f} | {max(positions):,} "
                f"| {megabytes:.0f} | {f'{mean(excess):.1f}' if excess else '-'} |",
                flush=True,
            )
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main())
