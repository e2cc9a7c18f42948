"""A plan as one HTML file. Each position is a section that a link shows, so it steps even with no script."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from watersort.formats.names import to_hex
from watersort.overlay.export.film import POUR_SECONDS
from watersort.overlay.export.pieces import pieces_of
from watersort.overlay.export.story import Story
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.paint.words import Notice

Json = dict[str, Any]


def stepper(story: Story, speed: float, comment: str) -> bytes:
    drawn, opening = pieces_of(story), story.opening()
    width, height = drawn["size"]
    slides = list(_slides(story, drawn))
    sections = (
        f'<section id="s{index}"><svg viewBox="0 0 {width} {height}" role="img" aria-label="The board">'
        f'<use href="#backdrop"/>{shapes}<use href="#numbers"/></svg>'
        f'<div class="words">{words}</div><nav>{_links(index, len(slides))}</nav></section>'
        for index, (shapes, words) in enumerate(slides)
    )
    images = [_image("backdrop", drawn["backdrop"], [0, 0, width, height])]
    images += [_image(f"t{i}", sprite["image"], sprite["box"]) for i, sprite in enumerate(drawn["sprites"])]
    template = Template(files(__package__).joinpath("stepper.html").read_text("utf-8"))
    return template.substitute(
        drawn["theme"],
        band=to_hex(story.painter.theme.band),
        comment=escape(comment),
        title=escape(opening.heading),
        opening=_notice(opening),
        images="\n".join(images),
        numbers="".join(map(_number, drawn["tubes"])),
        sections="\n".join(sections),
        pour_ms=round(1000 * POUR_SECONDS / speed),
    ).encode()


def _slides(story: Story, drawn: Json) -> Iterator[tuple[str, str]]:
    """The shapes and the words of each section."""
    tubes = ["".join(f'<use href="#t{index}"/>' for index in shown) for shown in drawn["steps"]]
    view = story.painter.later_in_place
    if story.preface:
        yield tubes[0], _notice(story.preface_words())
    for shapes, arrow in zip(tubes, drawn["arrows"], strict=False):
        rings = "".join(map(_ring, story.rings(view, arrow["number"])))
        words = (
            f"<p>{story.pour_title(arrow['number'])}</p><h2><b>{arrow['from']}</b> → <b>{arrow['to']}</b> "
            f"{escape(arrow['colour'])}{' (only part fits)' * arrow['split']}</h2>"
        )
        yield shapes + rings + _arrow(arrow, drawn), words
    if story.pours or not story.preface:
        rings = "".join(map(_ring, story.rings(view, story.done + len(story.pours))))
        yield tubes[-1] + rings, _notice(story.closing()) if story.pours else ""


def _links(index: int, count: int) -> str:
    back = f'<a rel="prev" href="#s{index - 1}">Back</a>' if index else "<span></span>"
    if index + 1 < count:
        return f'{back}<button hidden>Play</button><a rel="next" href="#s{index + 1}">Next</a>'
    # A double tap on the last "Next" must not start again, so that link has another place.
    return f'{back}<a href="#s0">Start</a><span></span>' if index else ""


def _notice(words: Notice) -> str:
    return f"<h2>{escape(words.heading)}</h2>" + "".join(f"<p>{escape(text)}</p>" for text in words.sentences)


def _image(name: str, url: str, box: list[float]) -> str:
    return f'<image id="{name}" {_placed(*box)} href="{url}"/>'


def _placed(x: float, y: float, width: float, height: float) -> str:
    return f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'


def _ring(rect: Rect) -> str:
    rect = rect.grown(4)
    return f'<rect class="ring" rx="10" {_placed(rect.left, rect.top, rect.width, rect.height)}/>'


def _number(tube: Json) -> str:
    x, y, width, height = tube["label"]
    return (
        f'<rect fill="#fff" stroke="#000" {_placed(x + 2, y, width - 4, height)}/>'
        f'<text x="{x + width / 2:g}" y="{y + height / 2:g}" font-size="24">{tube["number"]}</text>'
    )


def _arrow(arrow: Json, drawn: Json) -> str:
    theme, liquid, width = drawn["theme"], drawn["liquids"][arrow["colour"]], arrow["width"]
    corners, (x, y, radius) = " ".join(f"{x},{y}" for x, y in arrow["head"]), arrow["badge"]
    shapes = [
        f'<path d="{arrow["path"]}" stroke="{colour}" stroke-width="{width + more:g}"/>'
        f'<polygon points="{corners}" fill="{colour}" stroke="{colour}" stroke-width="{more}"/>'
        for colour, more in ((theme["ground"], 9), (theme["ink"], 5), (liquid["fill"], 0))
    ]
    if arrow["split"]:
        shapes.append(f'<path class="dots" d="{arrow["path"]}" stroke="{liquid["ink"]}"/>')
    return "".join(shapes) + (
        f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{liquid["fill"]}" stroke="{theme["ink"]}"/>'
        f'<text x="{x}" y="{y}" fill="{liquid["ink"]}" font-size="32">{arrow["number"]}</text>'
    )
