"""Turn the paths that a user names into jobs, leaving out litter and watersort's own outputs."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from watersort.batch.job import STDIN, Job
from watersort.formats.files import HEAD_BYTES, has_text_suffix, open_input, picture_format, system_reason
from watersort.formats.packs import MAX_PACK_BYTES, split_pack
from watersort.formats.textboard import may_be_board
from watersort.pipeline.stamp import is_marked, is_own_picture
from watersort.puzzle.errors import InputError

PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".heic", ".heif", ".bmp", ".gif", ".tif", ".tiff"}
)
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".webm", ".mkv"})
# What systems keep beside users' files, and the names of downloads and transfers that are under way.
LITTER = re.compile(
    r"\._.*|\.DS_Store|Thumbs\.db|ehthumbs\.db|desktop\.ini|Icon\r|__MACOSX|@eaDir|\$RECYCLE\.BIN"
    r"|System Volume Information|lost\+found|.*\.(?:part|partial|crdownload|download|tmp)",
    re.IGNORECASE | re.DOTALL,
)
OUTPUT_SUFFIXES = (".solved.png", ".solved.gif", ".debug.png")
# The first line of a gallery's table, by which it is known, as a CSV has no place for a mark.
CSV_HEADER = "\ufefffile,level,status,pours,shortest,tubes,same_position_as,picture,message\r\n"
OWN_PICTURE = "watersort drew this picture; give it the game's own screenshot"


def gather(names: Sequence[str], *, recursive: bool, stdin: bytes = b"") -> tuple[list[Job], list[Job]]:
    """A job for each input, in order, and the files that the user may have meant but that are no inputs."""
    jobs, left_out = [], []
    folders = {name for name in names if is_folder(name)}
    # A shell's * also matches litter and watersort's own outputs.
    strays = {name for name in names if LITTER.fullmatch(Path(name).name) or is_output(Path(name))} - folders
    only_strays = len(strays) == len(set(names))
    for name in names:
        if name == STDIN:
            jobs.append(Job(name, stdin, problem=OWN_PICTURE if is_own_picture(stdin) else None))
        elif name in folders:
            found = []
            for job in list_folder(name, recursive=recursive, under_own_name=len(folders) > 1):
                if job.problem or is_input(job.path):
                    found.append(job)
                elif not is_output(job.path):
                    left_out.append(job)
            jobs += found or [Job(name, Path(name), problem=_nothing_in(name, recursive))]
        elif name in strays and not only_strays:
            left_out.append(Job(name, Path(name)))
        else:
            jobs.append(Job(name, Path(name), problem=mistaken_for_input(Path(name))))
    return [level for job in jobs for level in levels_of(job)], left_out


def levels_of(job: Job) -> list[Job]:
    """A job for each level of a pack, or else the job itself."""
    if job.problem or not (job.name == STDIN or has_text_suffix(job.path)):
        return [job]
    data = job.source if isinstance(job.source, bytes) else b""
    if isinstance(job.source, Path):
        with suppress(InputError), open_input(job.source) as file:  # the job itself will tell that error
            data = file.read(MAX_PACK_BYTES + 1)
    try:
        levels = None if picture_format(data) else split_pack(data)
    except InputError as error:
        return [replace(job, problem=str(error))]
    return [replace(job, source=text, level=number) for number, text in enumerate(levels or (), 1)] or [job]


def is_output(path: Path) -> bool:
    ends = _ends_of(path)
    return ends.startswith(CSV_HEADER.encode()) if has_text_suffix(path) else is_own_picture(ends)


def _ends_of(path: Path) -> bytes:
    """Enough of a file to tell its format, and whether it is marked."""
    with suppress(InputError), open_input(path) as file:
        head = file.read(HEAD_BYTES)
        file.seek(max(len(head), path.stat().st_size - HEAD_BYTES))
        return head + file.read()
    return b""


def mistaken_for_input(path: Path) -> str | None:
    """What to tell a user who names this file, if it only looks like an input."""
    if is_output(path):
        return OWN_PICTURE
    if path.suffix.lower() in VIDEO_SUFFIXES and (head := _ends_of(path)) and not picture_format(head):
        return "this is a recording, not a picture: give it to `watersort review`"
    return None


def is_folder(name: str) -> bool:
    return name != STDIN and os.path.isdir(name)  # noqa: PTH112 (Path.is_dir raises for some names)


def list_folder(folder: str, *, recursive: bool, under_own_name: bool) -> Iterator[Job]:
    """The files that may be inputs, judged by name alone.

    With `under_own_name`, their outputs go in a subfolder that is named after this folder.
    """
    return _walk(folder, Path(Path(folder).resolve().name if under_own_name else ""), recursive)


def _walk(folder: str, mirror: Path, recursive: bool) -> Iterator[Job]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: _natural(entry.name))
    except OSError as error:
        yield Job(folder, Path(folder), problem=f"the folder cannot be read: {system_reason(error)}")
        return
    for entry in entries:
        name = entry.name
        if name.startswith(".") or LITTER.fullmatch(name) or name.lower().endswith(OUTPUT_SUFFIXES):
            continue
        if not is_folder(entry.path):
            yield Job(entry.path, Path(entry.path), mirror)
        elif recursive and not entry.is_symlink():  # a link may lead round in a circle
            yield from _walk(entry.path, mirror / name, recursive)


def _natural(name: str) -> tuple[list[str], str]:
    """The order of file managers: level 9 comes before Level 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())], name


def is_input(path: Path) -> bool:
    """Whether a file in a folder is a picture or a text board, or has such a name and should get an error."""
    ends = _ends_of(path)
    if picture_format(ends):
        return not is_marked(ends)
    if has_text_suffix(path):
        return not is_output(path) and may_be_board(path)
    return path.suffix.lower() in PICTURE_SUFFIXES


def _nothing_in(folder: str, recursive: bool) -> str:
    below = list_folder(folder, recursive=True, under_own_name=False)
    deeper = not recursive and any(is_input(job.path) for job in below)
    return "this folder has no pictures or boards" + deeper * "; add --recursive to look in its folders"
