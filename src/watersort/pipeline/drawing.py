"""A result as pictures. The picture libraries are imported only when one is drawn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from watersort.formats.forms import Format, Layout, Preface
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import stamped
from watersort.pipeline.steps import Settings
from watersort.puzzle.board import Board
from watersort.puzzle.errors import Reason
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.recovery import Recovery
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word, undo_heading

if TYPE_CHECKING:
    from watersort.level import Level

# A picture scaled down to this keeps no legible text and no face.
BLURRED_SIZE = (8, 8)


def render(
    plan: Plan,
    reading: Reading | None = None,
    *,
    format: Format | str = Format.PNG,
    layout: Layout | str = Layout.STRIP,
    speed: float = 1,
    hint: int | None = None,
    spoil: bool = True,
    preface: Preface | None = None,
    title: str = "",
    done: int = 0,
    level: Level | None = None,
) -> Iterator[bytes]:
    """The content of each of the plan's files. Only pages, and a very long strip, take several.

    Each is marked, so that it is never taken for a screenshot, and a PNG holds the plan, for `recover`.
    `hint` shows only that many pours. Without `spoil` nothing shows how many there are. A PNG holds no
    more of the plan than it shows. `done` pours were made before the plan. With the `level` that the plan is
    for, a PNG holds all that was seen of it.
    """
    from watersort import overlay

    telling: dict[str, Any] = {"hint": hint, "spoil": spoil, "preface": preface, "title": title, "done": done}
    files = overlay.render(plan, reading, format=format, layout=layout, speed=speed, **telling)
    stored = _to_store(plan, level, 1 if hint is None and not spoil else hint)
    return (stamped(data, *stored) for data in files)


def has_picture(result: Result, settings: Settings) -> bool:
    """A plan is drawn, and so is whatever was found by only reading."""
    return bool(result.plan if settings.solve else result.reading)


def picture_files(
    result: Result, settings: Settings, format: Format, title: str = "", *, split: bool = True
) -> list[bytes]:
    """The stamped content of each file of the result's picture. Without `split`, a strip is one file."""
    from watersort import overlay

    assert result.reading
    if not result.plan:
        return [findings_file(result, format)]
    files = list(
        overlay.render(
            result.back_to or result.plan,
            result.reading,
            format=format,
            layout=settings.layout,
            speed=settings.speed,
            hint=settings.hint,
            done=result.done,
            preface=_undo_preface(result.recovery) if result.recovery and result.back_to else None,
            title=title,
            split=split,
        )
    )
    stored = _to_store(result.plan, result.played, settings.hint)
    return [stamped(data, *stored, result.size, len(files)) for data in files]


def findings_file(result: Result, format: Format) -> bytes:
    """The numbered picture of what was read. Where there is no level, it shows none of the screenshot."""
    from watersort import overlay

    reading = None if result.reason is Reason.NO_BOARD else result.reading
    picture = overlay.explain(reading, None if result.board else result.message)
    return stamped(overlay.picture_file(picture, format), None)


def refusal_file(result: Result) -> bytes:
    """A JPEG of the findings, to publish. All but the tubes is blurred, in case this is no game at all."""
    from PIL.Image import Resampling

    assert result.reading and result.reading.picture
    picture = result.reading.picture
    blurred = picture.resize(BLURRED_SIZE, Resampling.BOX).resize(picture.size, Resampling.BILINEAR)
    for x, y, width, height in (tube.box for tube in result.reading.board.tubes if tube.box):
        blurred.paste(picture.crop((x, y, x + width, y + height)), (x, y))
    return findings_file(replace(result, reading=replace(result.reading, picture=blurred)), Format.JPG)


def thumbnail_file(board: Board, reading: Reading) -> bytes:
    """A small JPEG of the board alone, in the reading's look."""
    from watersort import overlay

    picture = overlay.thumbnail(replace(reading, board=board))
    assert picture
    return overlay.encode(picture, "JPEG", quality=80)


def _to_store(plan: Plan, level: Level | None, shown: int | None) -> tuple[Plan | None, Json | None]:
    """The stamp's plan and level, for a picture that shows this many pours, or all of them."""
    if level:
        return None, level.snapshot(shown).to_json()
    if shown is None:
        return plan, None
    return Plan(plan.board, Status.READ, "", plan.pours[:shown], extra_tubes=plan.extra_tubes), None


def _undo_preface(recovery: Recovery) -> Preface:
    plan = recovery.plan
    text = plan.message
    if recovery.mistake and not recovery.certain:
        text += f"; the crossed {move_word(plan.board)} is only the likeliest slip"
    return Preface(undo_heading(recovery).capitalize(), text, recovery.mistake, plan.board)
