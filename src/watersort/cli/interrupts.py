"""Ctrl-C that always stops a run, and that cannot cut short the clearing up after it."""

import signal
from time import monotonic

# Long enough to stop the workers and remove their temporary files.
GRACE_SECONDS = 2.0

_raised_at: list[float] = []


def install() -> None:
    """Make Ctrl-C, a request to stop and a closed terminal all raise KeyboardInterrupt."""
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        signal.signal(signal.SIGHUP, _interrupt)


def check() -> None:
    """Raise any earlier KeyboardInterrupt again: a library may swallow one while it is being imported."""
    if _raised_at:
        raise KeyboardInterrupt


def _interrupt(*_: object) -> None:
    if not _raised_at or monotonic() - _raised_at[-1] > GRACE_SECONDS:
        _raised_at.append(monotonic())
        raise KeyboardInterrupt
