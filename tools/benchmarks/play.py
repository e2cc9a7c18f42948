"""Play generated levels on the stand-in game, on a simulated clock: python -m tools.benchmarks.play

Of every six levels, one has hidden layers and one has curtains. Every game drops taps and shows pop-ups.
"""

import argparse
import sys
from random import Random
from time import process_time

from tools.standin import Habits, PlayableGame, playable_level
from tools.standin.game import RESTART_AT
from tools.standin.phone import SimulatedPhone
from watersort.follow.autoplay import Autoplay
from watersort.follow.coach import Coach
from watersort.follow.follower import Follower
from watersort.puzzle.errors import WatersortError

MIN_WON_SHARE = 0.98


def game_for(seed):
    rng = Random(f"{seed} play")
    traits = {"tubes": rng.randint(6, 14), "hidden": seed % 6 == 0, "curtains": 0, "screen": (540, 1170)}
    traits["corks"] = rng.random() < 0.3
    if seed % 6 == 3:
        traits |= {"curtains": rng.randint(1, 2), "twins": False, "stepped": False, "short_tube": 0}
    return PlayableGame([playable_level(seed, **traits)], Habits.random(seed), seed)


def play(seed, report=lambda line: None):
    """The game after `play` has ended, the follower, and the error if it failed."""
    game, follower = game_for(seed), Follower()
    try:
        phone = SimulatedPhone(game, screenshot_seconds=Random(seed).uniform(0.1, 0.8))
        Autoplay(phone, follower, Coach(2), report, restart_at=RESTART_AT).play_level()
    except WatersortError as error:
        return game, follower, str(error)
    return game, follower, None if game.wins else "it claimed a win that the game did not give"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    totals = dict.fromkeys(("won", "stray taps", "hasty taps", "taps", "pours", "restarts", "reads"), 0)
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.levels):
        game, follower, error = play(seed)
        counts = (
            not error,
            len(game.stray_taps),
            game.hasty_taps,
            game.taps,
            game.pours,
            game.restarts,
            follower.reads,
        )
        totals = {name: total + count for (name, total), count in zip(totals.items(), counts, strict=True)}
        if error or game.stray_taps:
            print(
                f"seed {seed}, after {game.pours} pours, {len(game.stray_taps)} stray taps: {error}",
                flush=True,
            )
    print(f"{arguments.levels} levels:", ", ".join(f"{count} {name}" for name, count in totals.items()))
    print(f"{process_time():.0f} CPU seconds")
    return totals["won"] < MIN_WON_SHARE * arguments.levels or totals["stray taps"] > 0


if __name__ == "__main__":
    sys.exit(main())
