"""One job: the pipeline's result, and its files. The picture libraries are imported only when needed."""

import os
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from watersort import __version__
from watersort.batch.cards import card_for
from watersort.batch.corrections import corrected
from watersort.batch.job import Card, Job, Outcome
from watersort.batch.writing import WriteError, Writer, page_name
from watersort.formats.files import has_text_suffix, picture_format
from watersort.formats.forms import Format
from watersort.pipeline.drawing import has_picture, picture_files
from watersort.pipeline.result import Result
from watersort.pipeline.stamp import read_stamp
from watersort.pipeline.steps import Settings, process, with_plan
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status

if TYPE_CHECKING:
    from watersort.level import Level

BUG = "watersort failed on this file, which is a bug"


def do_job(job: Job, settings: Settings) -> Outcome:
    """Whatever goes wrong with this input is told in its outcome."""
    try:
        outcome = _with_card(_attempt(job, settings), settings)
    except InputError as error:
        # The message about a text quotes it, and a text that is no board may be a private note.
        is_private = _is_text(job) and not job.level
        outcome = _failure(job, str(error), "this is not a valid board" if is_private else None)
    except MemoryError:
        outcome = _failure(job, "there is not enough memory for this file")
    except Exception as error:
        outcome = _failure(job, f"{BUG}: {error!r}", BUG)  # the error may hold a path
    if job.image and not outcome.images and not outcome.result.plan and os.path.lexists(job.image):
        outcome = replace(outcome, removed=Writer(job).remove_outdated())
    return replace(outcome, result=outcome.result.without_picture())


def _is_text(job: Job) -> bool:
    return not picture_format(job.source) if isinstance(job.source, bytes) else has_text_suffix(job.path)


def _with_card(outcome: Outcome, settings: Settings) -> Outcome:
    if not outcome.job.gallery or outcome.card:
        return outcome
    try:
        return replace(outcome, card=card_for(outcome, outcome.job.gallery, settings))
    except WriteError as error:
        return _unwritten(outcome, error)


def _failure(job: Job, message: str, public: str | None = None) -> Outcome:
    """A gallery shows `public` in place of the message."""
    return Outcome(job, Result(job.name, Status.ERROR, message), card=Card(public or message))


def _unwritten(outcome: Outcome, error: WriteError) -> Outcome:
    """The plan stays in the result. The error's path stays out of the gallery."""
    result = replace(outcome.result, status=Status.ERROR, message=str(error))
    return replace(outcome, result=result, card=Card("its picture could not be written"))


def _attempt(job: Job, settings: Settings) -> Outcome:
    if job.captures:
        return _sequence(job.captures, settings)
    source, settings = job.opened(), corrected(job, settings)
    if not (job.image or job.piped):
        return Outcome(job, process(source, settings, job.name))
    writer = Writer(job, (__version__, settings, job.title))
    return _stored_outcome(writer, settings) or draw(writer, settings, process(source, settings, job.name))


def _sequence(captures: tuple[Job, ...], settings: Settings) -> Outcome:
    """One outcome for all captures of a level."""
    from watersort.pipeline.sequence import process_sequence

    if faulty := next((job for job in captures if job.problem), None):
        return _failure(faulty, str(faulty.problem))
    inputs = ((job.name, job.opened(), corrected(job, settings)) for job in captures)
    result = process_sequence(inputs, settings)
    drawn_on = next(job for job in captures if job.name == result.name)
    return draw(Writer(drawn_on), settings, result)


def _stored_outcome(writer: Writer, settings: Settings) -> Outcome | None:
    """The result that the job's sheet holds, if all its files are up to date."""
    job = writer.job
    is_current = job.image and not settings.since and writer.up_to_date(job.image) == job.image
    stamp = read_stamp(writer.image) if is_current else None
    if not stamp or not stamp.plan or stamp.plan.status is Status.READ:
        return None
    pages = (writer.up_to_date(writer.page(number)) for number in range(2, stamp.pages + 1))
    images = writer.image, *filter(None, pages)
    gif = writer.up_to_date(writer.image.with_suffix(".gif")) if settings.gif else None
    if len(images) < stamp.pages or (settings.gif and not gif):
        return None
    result = with_plan(Result(job.name, Status.READ, "", size=stamp.size), stamp.plan)
    return Outcome(job, result, images, gif, skipped=True)


def draw(writer: Writer, settings: Settings, result: Result) -> Outcome:
    """Write the result's pictures, if it has any. A failure to write keeps the plan in the result."""
    job, outcome = writer.job, Outcome(writer.job, result)
    if not has_picture(result, settings) or not (job.image or job.piped):
        return outcome
    if job.piped:
        (data,) = picture_files(result, settings, job.piped, job.title, split=False)
        return replace(outcome, piped=data)
    pages = _pages(writer.image, writer, settings, result)
    gifs = _pages(writer.image.with_suffix(".gif"), writer, settings, result) if settings.gif else []
    try:
        written = writer.write(pages + gifs)
        outcome = replace(outcome, images=tuple(written[: len(pages)]), gif=written[-1] if gifs else None)
        if result.walkthrough and result.played:
            is_drawn = result.walkthrough is result.plan
            walkthrough = written[0] if is_drawn else write_walkthrough(writer, settings, result)
            outcome = replace(outcome, walkthrough=walkthrough, learnt=write_learnt(writer, result.played))
    except WriteError as error:
        return _unwritten(outcome, error)
    leftovers = takewhile(writer.is_own, map(writer.page, count(len(pages) + 1)))
    return replace(outcome, leftovers=tuple(leftovers))


def write_walkthrough(writer: Writer, settings: Settings, result: Result) -> Path:
    """NAME.walkthrough.png, or the like in the job's format. Raises WriteError."""
    assert result.walkthrough and result.played
    start = result.played.back(0).holding(result.walkthrough)
    whole = replace(with_plan(result, result.walkthrough), recovery=None, done=0, played=start)
    name = writer.beside(f".walkthrough{writer.image.suffix}")
    return writer.write(_pages(name, writer, settings, whole))[0]


def write_learnt(writer: Writer, level: "Level") -> Path:
    """NAME.learnt.txt, the level with all that is known. Raises WriteError."""
    from watersort.level.stored import level_to_text

    return writer.write([(writer.beside(".learnt.txt"), level_to_text(level).encode())])[0]


def _pages(first: Path, writer: Writer, settings: Settings, result: Result) -> list[tuple[Path, bytes]]:
    files = picture_files(result, settings, Format(first.suffix), writer.job.title)
    return [(page_name(first, number), data) for number, data in enumerate(files, 1)]
