"""How easy plans are to follow, in the order that the search finds their pours and in the order given."""

import argparse
from itertools import islice, pairwise
from statistics import mean
from time import process_time

from tests.solver.boards import levels
from watersort.solver.ordering import easy_order
from watersort.solver.searches import Searches


def report(name, plans):
    steps = [list(pairwise(pours)) for pours in plans]
    changes = [[(a, b) for a, b in pairs if a.colour != b.colour] for pairs in steps]
    jumps = [sum(not {a.source, a.target} & {b.source, b.target} for a, b in pairs) for pairs in changes]
    print(
        f"{name}: {mean(map(len, changes)):.1f} changes of colour, {mean(jumps):.1f} of them to other tubes"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, default=100)
    parser.add_argument("--colours", type=int, default=12)
    args = parser.parse_args()

    searches = [Searches(level) for level in islice(levels(args.colours), args.levels)]
    for search in searches:
        search.run(float("inf"))
    start = process_time()
    ordered = [easy_order(search.board, search.best) for search in searches]
    seconds = process_time() - start
    splits = sum(pour.split for pours in ordered for pour in pours)
    print(f"{mean(map(len, ordered)):.1f} pours a plan; {splits} split pours in all")
    report("as found", [search.best for search in searches])
    report("as given", ordered)
    print(f"CPU ms to order a plan: {1000 * seconds / len(ordered):.2f}")


if __name__ == "__main__":
    main()
