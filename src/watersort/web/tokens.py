"""The token that lets a phone in. It is kept between starts, so that the phone stays let in."""

import logging
import re
import secrets
from contextlib import suppress
from pathlib import Path

from click import get_app_dir

TOKEN_BYTES = 16


def lan_token(*, renew: bool = False) -> str:
    """The token in the user's settings folder, or a new one. One that cannot be kept serves this run."""
    path = Path(get_app_dir("watersort"), "lan-token")
    with suppress(OSError, UnicodeError):
        if not renew and re.fullmatch(r"[\w-]{22}", kept := path.read_text("ascii")):
            return kept
    token = secrets.token_urlsafe(TOKEN_BYTES)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(0o600)
        path.write_text(token, "ascii")
    except OSError:
        logging.getLogger(__name__).warning(
            "The token cannot be kept in %s, so it holds for this run only.", path
        )
    return token
