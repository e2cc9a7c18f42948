"""A JSON file of many levels, split into one small JSON board for each.

A level is parsed only later and by itself, so that a faulty one does not lose the others.
"""

import json

from watersort.puzzle.errors import InputError

MAX_LEVELS = 20_000
# An indented level of 14 tubes takes about 2 kB.
MAX_PACK_BYTES = 50_000_000


def split_pack(data: bytes) -> list[bytes] | None:
    """The text of each level, or None if this is not a pack. Raises InputError if none can be read."""
    if len(data) > MAX_PACK_BYTES:
        raise InputError(f"this is too large for a pack of levels; the limit is {MAX_PACK_BYTES // 10**6} MB")
    if b"[" not in data:
        return None
    from watersort.formats.typed.levels import levels_in

    try:
        levels = levels_in(data.decode("utf-8-sig"))
        if len(levels) > MAX_LEVELS:
            raise InputError(f"the pack has {len(levels):,} levels; the limit is {MAX_LEVELS:,}")
        texts = (level if isinstance(level, str) else json.dumps(level) for level in levels)
        return [text.encode(errors="backslashreplace") for text in texts] or None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: a pack of levels must be valid JSON ({error.msg.lower()})") from None
    except (ValueError, RecursionError):
        return None  # reading it as one board gives the error
