"""Write files whole or not at all."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from watersort.formats.files import system_reason
from watersort.puzzle.errors import InputError

# A temporary file's name holds its writer's process id. Release 0.1.0 used a random number instead.
_TEMPORARY = re.compile(r"\.watersort-(?:(?P<pid>\d{1,9})-\d+|[0-9a-f]{12})\.part")


def write_whole(path: Path, data: bytes) -> None:
    write_all([(path, data)])


def write_all(files: Iterable[tuple[Path, bytes]]) -> list[Path]:
    """Write each under a temporary name, then rename them in turn. Raises InputError naming the cause."""
    temporary: dict[Path, Path] = {}
    path = Path("the output")  # making the first file's content can fail too
    try:
        for path, data in files:
            with suppress(FileNotFoundError):
                if not stat.S_ISREG(path.stat().st_mode):
                    raise InputError(f"cannot write {path}: a folder or a device has that name")
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary[path] = path.with_name(f".watersort-{os.getpid()}-{len(temporary)}.part")
            with temporary[path].open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, part in temporary.items():
            part.replace(path)
    except OSError as error:
        advice = "Free some space" if "space" in system_reason(error) else "Choose another place"
        raise InputError(f"cannot write {path}: {system_reason(error)}. {advice}") from error
    finally:
        remove(temporary.values())
    return list(temporary)


def remove(paths: Iterable[Path]) -> None:
    """As far as the system allows."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def clear_abandoned(folders: Iterable[Path]) -> None:
    """Remove the temporary files that killed processes left in these folders."""
    for folder in set(folders):
        with suppress(OSError, ValueError):
            remove(filter(_is_abandoned, folder.glob(".watersort-*.part")))


def _is_abandoned(path: Path) -> bool:
    import psutil  # seldom needed

    name = _TEMPORARY.fullmatch(path.name)
    return name is not None and not (name["pid"] and psutil.pid_exists(int(name["pid"])))
