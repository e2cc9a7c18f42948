"""The sheet cut into columns: each on a page of a phone's shape, or side by side on a card or on paper."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import ceil, sqrt

from PIL import Image

from watersort.overlay.export.sheet import MAX_SIDES, Section, joined, sections
from watersort.overlay.export.story import Story
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.theme import WHITE

CARD_ASPECT, MAX_ASPECT = 1.2, 2
"""A card's ideal ratio of height to width, and the limit on its longer side over its shorter."""
COLUMN_GAP = 40
PAGE_HEIGHT, FOOTER = 1560, 44
MIN_SHARE = 0.7
"""Panels may shrink to this scale to share a column. A page filled to less than this share is cut short."""
PAPER, PAPER_MARGIN, PAGES_ON_PAPER = (2339, 1654), 50, 3
"""A4 on its side, at 200 dpi."""


def card(story: Story) -> Pixels:
    parts = sections(story)
    groups = _columns(parts, sqrt(sum(part.height for part in parts) * WIDTH * CARD_ASPECT))
    pitch, height = WIDTH + COLUMN_GAP, max(sum(part.height for part in group) for group in groups)
    width = len(groups) * pitch - COLUMN_GAP
    size = max(width, ceil(height / MAX_ASPECT)), max(height, ceil(width / MAX_ASPECT))
    scale = min(1, (MAX_SIDES - 2) / sum(size))
    pixels = canvas.blank(ceil(size[0] * scale), ceil(size[1] * scale), story.painter.theme.gutter)
    for index, group in enumerate(groups):
        left = (size[0] - width) // 2 + index * pitch
        canvas.paste(pixels, canvas.scaled(joined(*group), scale), left * scale, 0)
    return pixels


def pages(story: Story) -> Iterator[Pixels]:
    theme, room = story.painter.theme, PAGE_HEIGHT - FOOTER
    groups = _columns(sections(story), room)
    for number, group in enumerate(groups, 1):
        content = joined(*group)
        page = canvas.blank(
            WIDTH, FOOTER + (room if len(content) > MIN_SHARE * room else len(content)), theme.band
        )
        _fill(page[:-FOOTER], content)
        canvas.write(page, f"{number} / {len(groups)}", complex(WIDTH / 2, len(page) - FOOTER / 2), theme.ink)
        yield page


def papers(pictures: Iterator[Pixels], each: int) -> Iterator[Image.Image]:
    """Sheets to print, with this many pictures side by side on each."""
    pitch = (PAPER[0] - PAPER_MARGIN) // each
    while row := list(islice(pictures, each)):
        paper = canvas.blank(*PAPER, WHITE)
        for index, picture in enumerate(row):
            _fill(
                paper[PAPER_MARGIN:-PAPER_MARGIN, PAPER_MARGIN + index * pitch : (index + 1) * pitch], picture
            )
        yield Image.fromarray(paper)


def _columns(parts: Sequence[Section], room: float) -> list[Sequence[Section]]:
    """The breaks that keep the columns nearest to this height, by dynamic programming."""
    best: list[tuple[float, list[int]]] = [(0, [0])]  # by number of parts: the least cost, and its breaks
    for end in range(1, len(parts) + 1):
        options, height = [], 0
        for start in reversed(range(end)):
            height += parts[start].height
            if start < end - 1 and room / height < MIN_SHARE:
                break
            waste = 1 - min(height / room, room / height)
            options.append((best[start][0] + waste**3, [*best[start][1], end]))
        best.append(min(options))
    return [parts[start:end] for start, end in pairwise(best[-1][1])]


def _fill(area: Pixels, content: Pixels) -> None:
    """Paste the content into the area, scaled to fit, at the top and centred."""
    content = canvas.scaled(content, min(len(area) / len(content), area.shape[1] / content.shape[1]))
    canvas.paste(area, content, (area.shape[1] - content.shape[1]) // 2, 0)
