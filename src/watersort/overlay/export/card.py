"""A plan as one compact picture: tiles, each a small position over the pours to make from it.

Arrows would be too fine to survive a chat app's shrinking, so the pours are listed in large type.
"""

from collections.abc import Sequence
from math import ceil, log

import numpy as np

from watersort.overlay.export.sheet import painted, sections
from watersort.overlay.export.story import Story
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import least_pitch
from watersort.overlay.layout.stage import LABEL_WIDTH, WIDTH
from watersort.overlay.layout.steps import Step, after_steps
from watersort.overlay.paint import bands, canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.painter import number_tubes, ring
from watersort.overlay.paint.theme import WARNING
from watersort.overlay.paint.views import View
from watersort.puzzle.board import Board
from watersort.puzzle.wording import move_word

MAX_ASPECT, BEST_ASPECT = 2, 1.5
"""Height to width."""
TILE_WIDTH = 372
"""It is wider if the tubes' numbers need that."""
GAP = 10
TILE_STEPS = 7
MOST_TILES = 20
"""A longer plan gets more steps to a tile."""


def card(story: Story) -> Pixels:
    if not story.pours:
        return _within_aspect(story, [*painted(sections(story))])
    painter, steps = story.painter, story.steps
    count = min(ceil(len(steps) / TILE_STEPS), MOST_TILES)
    size = ceil(len(steps) / count)
    tiles, board = [], story.plan.board
    for start in range(0, len(steps), size):
        view = painter.later if start or story.is_elsewhere else painter.close
        tiles.append(_tile(story, view, board, steps[start : start + size]))
        board = after_steps(board, steps[start : start + size])
    height, width = max(len(tile) for tile in tiles) + GAP, max(tile.shape[1] for tile in tiles) + GAP

    def misfit(columns: int) -> float:
        return abs(log(ceil(len(tiles) / columns) * height / (columns * width) / BEST_ASPECT))

    columns = min(range(2, max(2, len(tiles)) + 1), key=misfit)
    if len(tiles) % columns:
        tiles.append(_tile(story, painter.later, board, []))
    grid = canvas.blank(
        columns * width - GAP, ceil(len(tiles) / columns) * height + GAP, painter.theme.gutter
    )
    for index, tile in enumerate(tiles):
        left, top = index % columns * width, index // columns * height + GAP
        canvas.paste(grid, canvas.blank(width - GAP, height - GAP, painter.theme.band), left, top)
        canvas.paste(grid, tile, left, top)
    notices = [story.preface_words()] if story.preface else []
    *above, below = (
        bands.notice(painter.theme, words, grid.shape[1])
        for words in (*notices, story.opening(), story.closing())
    )
    return _within_aspect(story, [*above, grid, below])


def _tile(story: Story, view: View, board: Board, steps: Sequence[Step]) -> Pixels:
    """With no steps, it shows where the plan ends."""
    painter, stage = story.painter, view.stage
    pitch = least_pitch([slot.glass for slot in stage.slots])
    scale = min(1, max(TILE_WIDTH / WIDTH, (LABEL_WIDTH - 2) / pitch))
    pixels = view.position(board)
    for rect in [] if steps else story.rings(view, story.done + len(story.pours)):
        ring(pixels, rect, WARNING)
    small = np.pad(canvas.scaled(pixels, scale), ((0, 8), (0, 0), (0, 0)), "edge")
    number_tubes(small, stage, scale)
    sky = max(0, round((Rect.bounding(slot.glass for slot in stage.slots).top - 40) * scale))
    width, move = small.shape[1], move_word(board)
    title = bands.title(painter.theme, f"Before {move} {steps[0].number}" if steps else "At the end", width)
    listed = [bands.caption(painter, "", steps, 1, width)] if steps else []
    return np.concatenate([title, small[sky:], *listed])


def _within_aspect(story: Story, strips: Sequence[Pixels]) -> Pixels:
    content = np.concatenate(strips)
    height, width = content.shape[:2]
    size = max(width, ceil(height / MAX_ASPECT)), max(height, ceil(width / MAX_ASPECT))
    pixels = canvas.blank(*size, story.painter.theme.gutter)
    canvas.paste(pixels, content, (size[0] - width) // 2, (size[1] - height) // 2)
    return pixels
