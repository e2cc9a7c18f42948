"""What drawing a plan costs, by the size of the board: python -m tools.benchmarks.pictures"""

from statistics import median
from time import process_time

from tools.generator import screenshot
from watersort import animate, annotate, solve
from watersort.overlay import encode_gif, encode_png
from watersort.overlay.layout.panels import panels
from watersort.overlay.layout.stage import redraw, set_stage

SEEDS = range(9)
ORDINARY = {"capacity": 4, "moment": "start", "screen": (1080, 2340), "scale": 1, "window": False}
WATER = dict.fromkeys(("balls", "hidden", "stepped", "short_tube", "repeats"), False)
COLUMNS = ("pours", "panels", "sheet px", "draw ms", "encode ms", "PNG kB", "GIF ms", "GIF kB")


def timed(work):
    start = process_time()
    return work(), 1000 * (process_time() - start)


def measure(seed, tubes):
    reading = screenshot(seed, tubes=tubes, **ORDINARY, **WATER).reading
    plan, stage = solve(reading.board), set_stage(reading.board, reading)
    sheet, draw_ms = timed(lambda: annotate(plan, reading))
    png, encode_ms = timed(lambda: encode_png(sheet))
    gif, gif_ms = timed(lambda: encode_gif(animate(plan, reading)))
    groups = len(list(panels(stage, redraw(stage, plan.board), plan.pours)))
    return len(plan.pours), groups, sheet.height, draw_ms, encode_ms, len(png) / 1000, gif_ms, len(gif) / 1000


def main():
    print(f"Medians of {len(SEEDS)} generated screenshots; times are CPU times.\n")
    print("| tubes |", " | ".join(COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for tubes in (7, 11, 14, 20):
        columns = zip(*(measure(seed, tubes) for seed in SEEDS), strict=True)
        print(f"| {tubes} |", " | ".join(f"{median(column):,.0f}" for column in columns), "|")


if __name__ == "__main__":
    main()
