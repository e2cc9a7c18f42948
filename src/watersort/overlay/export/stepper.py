"""A plan as one HTML file. Each position is a section that a link shows, so it steps even with no script."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from string import Template

from watersort.formats.names import to_hex
from watersort.overlay.export.film import POUR_SECONDS
from watersort.overlay.export.scenes import pieces_of
from watersort.overlay.export.story import Story
from watersort.overlay.paint.marks import to_svg
from watersort.overlay.paint.words import Notice
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word


def html_file(story: Story, speed: float) -> bytes:
    drawn, opening = pieces_of(story), story.opening()
    width, height = drawn["size"]
    slides = list(_slides(story, drawn))
    sections = (
        f'<section id="s{index}"><svg viewBox="0 0 {width} {height}" role="img" aria-label="The board">'
        f'<use href="#backdrop"/>{tubes}<use href="#numbers"/>{marks}</svg>'
        f'<div class="words">{words}</div><nav>{_links(index, len(slides))}</nav></section>'
        for index, (tubes, marks, words) in enumerate(slides)
    )
    images = [_image("backdrop", drawn["backdrop"], [0, 0, width, height])]
    images += [_image(f"t{i}", sprite["image"], sprite["box"]) for i, sprite in enumerate(drawn["sprites"])]
    template = Template(files(__package__).joinpath("stepper.html").read_text("utf-8"))
    return template.substitute(
        {name: to_hex(getattr(story.painter.theme, name)) for name in ("ground", "ink", "band")},
        stage=drawn["theme"]["ground"],
        title=escape(story.name),
        opening=_notice(opening),
        images="\n".join(images),
        numbers=drawn["numbers"],
        sections="\n".join(sections),
        pour_ms=round(1000 * POUR_SECONDS / speed),
    ).encode()


def _slides(story: Story, drawn: Json) -> Iterator[tuple[str, str, str]]:
    """The tubes, the marks and the words of each section."""
    tubes = ["".join(f'<use href="#t{index}"/>' for index in shown) for shown in drawn["steps"]]
    view = story.painter.later_in_place
    move = move_word(story.plan.board).capitalize()
    total = f" of {story.done + len(story.plan.pours)}" * story.spoil
    if story.preface:
        yield tubes[0], to_svg(story.preface_marks(view)), _notice(story.preface_words())
    for shown, arrow in zip(tubes, drawn["arrows"], strict=False):
        words = (
            f"<p>{move} {arrow['number']}{total}</p><h2>{arrow['from']} → {arrow['to']} "
            f"{escape(arrow['colour'])}{' (only part fits)' * arrow['split']}</h2>"
        )
        yield shown, arrow["svg"], words
    if story.pours or not story.preface:
        yield tubes[-1], to_svg(story.end_marks(view)), _notice(story.closing()) if story.pours else ""


def _links(index: int, count: int) -> str:
    back = f'<a rel="prev" href="#s{index - 1}">Back</a>' if index else "<span></span>"
    if index + 1 < count:
        return f'{back}<button hidden>Play</button><a rel="next" href="#s{index + 1}">Next</a>'
    # A double tap on the last "Next" must not start again, so that link has another place.
    return f'{back}<a href="#s0">Start</a><span></span>' if index else ""


def _notice(words: Notice) -> str:
    title = f'<h1 dir="auto">{escape(words.title)}</h1>' * bool(words.title)
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in words.sentences)
    return f"{title}<h2>{escape(words.heading)}</h2>{paragraphs}"


def _image(name: str, url: str, box: list[float]) -> str:
    x, y, width, height = box
    return f'<image id="{name}" x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" href="{url}"/>'
