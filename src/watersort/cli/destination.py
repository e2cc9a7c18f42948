"""What `-o` means: a file of some format, a folder, or standard output."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from click import BadParameter

from watersort.batch.inputs import PICTURE_SUFFIXES, is_folder
from watersort.batch.outputs import Destination
from watersort.cli.options import is_single, refuse_if
from watersort.formats.files import TEXT_SUFFIXES
from watersort.formats.forms import Format

# A name with one of these suffixes is meant as a file, not a folder. The system's table of media types would
# not do: it differs between machines, and has suffixes that folders have too, such as .1 and .old.
_OTHER_TYPES = """
    apng svg ico psd jxl jp2 tga ppm eps ps  pdf html htm xhtml mhtml xml md rtf tex epub xps
    doc docx odt pages ppt pptx odp key xls xlsx ods numbers  jsonl yaml yml toml log
    mp4 m4v mov avi mkv webm wmv flv mpg mpeg ogv 3gp  mp3 m4a wav ogg flac  zip tar gz tgz 7z rar
"""
FILE_SUFFIXES = {*PICTURE_SUFFIXES, *TEXT_SUFFIXES, *(f".{name}" for name in _OTHER_TYPES.split())}


def destination_of(
    output: str | None,
    names: Sequence[str],
    label: str,
    offered: Sequence[Format],
    format: Format | None = None,
    sequence: bool = False,
) -> Destination:
    """The default name is NAME.`label`.`format`. `output` is a folder unless it is named like a file."""
    beside = Destination(label, format or Format.PNG)
    several = not (sequence or is_single(names))
    if output is None:
        return beside
    refuse_if(not output, "-o", "give the name of a file or a folder")
    if output == "-":
        refuse_if(several, "-o -", "standard output holds one image, so give one input")
        refuse_if(sys.stdout.isatty(), "-o -", "a terminal cannot show the image; pipe it to a program")
        return replace(beside, piped=True)
    path, formats = Path(output), ", ".join(f".{format}" for format in offered)
    if is_folder(output) or output.endswith(("/", os.sep)) or path.suffix.lower() not in FILE_SUFFIXES:
        is_file = os.path.lexists(path) and not is_folder(output)
        refuse_if(is_file, "-o", f"that is a file, but of none of the formats {formats}; give another name")
        return replace(beside, folder=path)
    named = _format_of(path)
    if not named or named not in offered:
        advice = f"The formats are {formats}; for a folder, end its name with /"
        raise BadParameter(f"{path.suffix} is not offered. {advice}", param_hint="-o")
    refuse_if(format not in (None, named), "--format", f"-o names a {path.suffix} file")
    refuse_if(several, "-o", "one file cannot hold the images of several inputs; give a folder")
    return Destination(label, named, file=path)


def _format_of(path: Path) -> Format | None:
    try:
        return Format(path.suffix)
    except ValueError:
        return None
