"""Draw one generated screenshot, and print its traits and its true board."""

import argparse
from pathlib import Path

from tools.generator import screenshot, spoiled
from watersort.formats.textboard import format_board

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--spoiled", action="store_true", help="cover, fade or cut a tube")
    options = parser.parse_args()
    shot = (spoiled if options.spoiled else screenshot)(options.seed)
    shot.picture.save(options.output)
    print(f"# {shot.traits}\n{format_board(shot.board)}", end="")
