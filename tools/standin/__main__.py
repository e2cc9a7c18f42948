"""Play the stand-in game in a browser tab, and put it behind a stand-in `adb`: python -m tools.standin"""

import argparse
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from tools.standin import Habits, PlayableGame, playable_level
from tools.standin.game import RESTART_AT
from tools.standin.server import GameServer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--levels", type=int, default=3)
parser.add_argument("--hidden", action="store_true")
arguments = parser.parse_args()

seeds = range(arguments.seed, arguments.seed + arguments.levels)
levels = [playable_level(seed, hidden=arguments.hidden, screen=(540, 1170)) for seed in seeds]
game = PlayableGame(levels, Habits(dropped_taps=0.1, pop_ups=0.02, pop_up_seconds=(2, 6)))
with GameServer(game) as server, tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
    server.install_adb(Path(folder))
    print(f"The game is at {server.url}")
    options = "--levels {} --restart-at {},{}".format(len(levels), *RESTART_AT)
    print(f"PATH={folder} $(which watersort) play {options}")
    threading.Event().wait()
