"""What drawing a plan costs, by the size of the board: python -m tools.benchmarks.pictures"""

from statistics import median
from time import process_time

from tools.generator import PLAIN, screenshot
from watersort import solve
from watersort.overlay import render

SEEDS = range(5)
FORMS = {
    "strip": {},
    "card": {"layout": "card"},
    "PDF": {"format": "pdf"},
    "HTML": {"format": "html"},
    "GIF": {"format": "gif"},
    "MP4": {"format": "mp4"},
}


def cost(plan, reading, form):
    start = process_time()
    size = sum(map(len, render(plan, reading, **form)))
    return process_time() - start, size / 1e6


def main():
    print(f"Medians of {len(SEEDS)} generated screenshots: CPU seconds and MB.\n")
    print("| tubes | pours |", " | ".join(FORMS), "|")
    print("|---" * (len(FORMS) + 2) + "|")
    for tubes in (7, 14, 20):
        readings = [
            screenshot(seed, **PLAIN | {"tubes": tubes, "screen": (1080, 2340)}).reading for seed in SEEDS
        ]
        levels = [(solve(reading.board), reading) for reading in readings]
        costs = (zip(*(cost(*level, form) for level in levels), strict=True) for form in FORMS.values())
        cells = (f"{median(seconds):.2f} s, {median(sizes):.1f} MB" for seconds, sizes in costs)
        print(f"| {tubes} | {median(len(plan.pours) for plan, _ in levels)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
