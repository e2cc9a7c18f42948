"""A result as pictures. The picture libraries are imported only when one is drawn."""

from collections.abc import Iterator

from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings


def has_picture(result: Result, settings: Settings) -> bool:
    """A plan is drawn, and so is whatever was found by only reading."""
    return bool(result.plan if settings.solve else result.reading)


def picture_files(result: Result, settings: Settings, suffix: str, comment: str) -> Iterator[bytes]:
    """The content of each file of the result's picture, in the format that `suffix` names."""
    from watersort import overlay

    assert result.reading
    if result.plan:
        yield from overlay.render(
            result.plan, result.reading, format=suffix, hint=settings.hint, comment=comment
        )
        return
    picture = overlay.explain(result.reading, None if result.board else result.message)
    yield (
        overlay.encode_png(picture)
        if suffix == ".png"
        else overlay.encode(picture, "JPEG", quality=92, subsampling=0, comment=comment)
    )
