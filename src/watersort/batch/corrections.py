"""NAME.board.txt, the text board that corrects the capture NAME beside it.

Players save one screenshot over another, so `read` seals the file with the picture that it was read from.
The seal stays through their edits, and tells when the correction has outlived its picture. One with no seal
can only be compared with what the picture shows.
"""

import glob
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from watersort.batch.inputs import is_input
from watersort.batch.job import STDIN, Job
from watersort.batch.seal import content_digest, proven_origin, sealed, stated_origin
from watersort.batch.writing import WriteError, Writer, write_all
from watersort.formats.files import has_text_suffix
from watersort.formats.settings import setting_lines
from watersort.pipeline.reading import checked_text
from watersort.pipeline.steps import Settings
from watersort.puzzle.errors import InputError

ENDING = ".board.txt"
GUESS = "# A guess, not to be trusted"


def with_corrections(jobs: Sequence[Job]) -> list[Job]:
    """shot.board.txt or shot.png.board.txt corrects shot.png, and is then no input of its own."""
    jobs = [with_correction(job) for job in jobs]
    used = {job.correction for job in jobs}
    return [job for job in jobs if job.path not in used]


def with_correction(job: Job) -> Job:
    path = job.path
    if job.problem or job.name == STDIN or has_text_suffix(path):
        return job
    exact, short = (path.parent / (name + ENDING) for name in (path.name, path.stem))
    if os.path.lexists(exact):
        return replace(job, correction=exact)
    if not os.path.lexists(short) or not is_input(path):
        return job
    namesakes = [
        other for other in path.parent.glob(f"{glob.escape(path.stem)}.*") if other.stem == path.stem
    ]
    captures = [other for other in namesakes if not has_text_suffix(other) and is_input(other)]
    problem = f"{short.name} could correct more than one picture; if it is for this one, name it {exact.name}"
    return replace(job, correction=short, problem=problem if len(captures) > 1 else None)


def corrected(job: Job, settings: Settings) -> Settings:
    """The settings with the job's own correction. An error in that file is prefixed with its name."""
    if not job.correction:
        return settings
    name, advice = job.correction.name, "remove it, or give it as --board"
    try:
        text = checked_text(job.correction, settings.top_first)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    origin = stated_origin(text.encode())
    if origin and origin.content != content_digest(job.source):
        raise InputError(f"the picture has changed since {name} was made: {advice}")
    if text.startswith(GUESS) and proven_origin(job.correction):
        raise InputError(f"{name} is still only a guess: correct it or, if it is right, delete line 1")
    if origin:
        return replace(settings, correction=text)
    stale = f"{name} is not of the position in the picture: {advice}"
    is_older = _saved_at(job.correction) < _saved_at(job.path)
    return replace(settings, correction=text, stale_correction=stale, correction_is_older=is_older)


def write_correction(job: Job, path: Path, text: str, *, is_picture: bool) -> None:
    """Start a correction from what was read. Raises WriteError rather than lose one that was edited."""
    if path.is_file() and path.stat().st_size and not proven_origin(path):
        raise WriteError(f"{path} may hold your corrections, so it was kept; remove it to start again")
    # Without these lines, the picture's own rules would apply, and a --top-first that is meant for others.
    stated = setting_lines({"order": "bottom", "rules": None if "# rules:" in text else "water"})
    data = (text + "".join(f"{line}\n" for line in stated)).encode()
    if is_picture:
        data = sealed(data, path, Writer(replace(job, image=path)).origin)
    write_all([(path, data)])


def _saved_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0  # reading the file will give the error
