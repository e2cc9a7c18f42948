"""A result as pictures. The picture libraries are imported only when one is drawn."""

from collections.abc import Iterator

from watersort.formats.forms import Format, Layout, Preface
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import MARK, stamped
from watersort.pipeline.steps import Settings
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading
from watersort.puzzle.recovery import Recovery
from watersort.puzzle.wording import undo_heading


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
) -> Iterator[bytes]:
    """The content of each of the plan's files. Only pages, and a long strip, of PNG or JPEG take several.

    Each is marked, so that it is never taken for a screenshot, and a PNG holds the plan, for `recover`.
    `hint` shows only that many pours. Without `spoil` nothing shows how many there are.
    """
    from watersort import overlay

    files = overlay.render(
        plan,
        reading,
        format=format,
        layout=layout,
        speed=speed,
        hint=hint,
        spoil=spoil,
        preface=preface,
        comment=MARK,
    )
    return (stamped(data, plan) for data in files)


def has_picture(result: Result, settings: Settings) -> bool:
    """A plan is drawn, and so is whatever was found by only reading."""
    return bool(result.plan if settings.solve else result.reading)


def picture_files(
    result: Result, settings: Settings, format: Format, comment: str, *, split: bool = True
) -> Iterator[bytes]:
    """The content of each file of the result's picture. Without `split`, a strip is one file."""
    from watersort import overlay

    assert result.reading
    if not result.plan:
        picture = overlay.explain(result.reading, None if result.board else result.message)
        if format is Format.PNG:
            return iter([overlay.encode_png(picture)])
        return iter([overlay.encode(picture, "JPEG", quality=92, subsampling=0, comment=comment)])
    return overlay.render(
        result.back_to or result.plan,
        result.reading,
        format=format,
        layout=settings.layout,
        speed=settings.speed,
        hint=settings.hint,
        done=result.done,
        preface=_undo_preface(result.recovery) if result.recovery and result.back_to else None,
        comment=comment,
        split=split,
    )


def _undo_preface(recovery: Recovery) -> Preface:
    """The pour that lost the level is shown too, if it is known."""
    undo, strayed = recovery.undo or 0, recovery.strayed
    mistake = strayed[-undo] if 0 < undo <= len(strayed) else None
    return Preface(undo_heading(recovery).capitalize(), recovery.plan.message, mistake)
