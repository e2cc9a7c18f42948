"""A result as pictures. The picture libraries are imported only when one is drawn."""

from collections.abc import Iterator

from watersort.formats.forms import Format, Preface
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings
from watersort.puzzle.wording import undo_heading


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
    preface = None
    if result.recovery and result.back_to:
        preface = Preface(undo_heading(result.recovery).capitalize(), result.message)
    return overlay.render(
        result.back_to or result.plan,
        result.reading,
        format=format,
        layout=settings.layout,
        speed=settings.speed,
        hint=settings.hint,
        done=result.done,
        preface=preface,
        comment=comment,
        split=split,
    )
