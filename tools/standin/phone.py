"""The game as a phone on a simulated clock, so that a level takes only as long as its frames take to draw."""

import numpy as np

from tools.standin.screen import picture


class SimulatedPhone:
    """The delays are those of a real phone over USB. `meanwhile(game, now)` may act as the player."""

    def __init__(self, game, screenshot_seconds=0.4, tap_seconds=0.15, meanwhile=None):
        self.game, self.time, self.meanwhile = game, 0.0, meanwhile
        self.screenshot_seconds, self.tap_seconds = screenshot_seconds, tap_seconds

    def screen(self):
        if self.meanwhile:
            self.meanwhile(self.game, self.time)
        pixels = np.asarray(picture(self.game, self.time))
        self.time += self.screenshot_seconds
        return pixels

    def tap(self, x, y):
        self.time += self.tap_seconds
        self.game.tap(x, y, self.time)

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds
