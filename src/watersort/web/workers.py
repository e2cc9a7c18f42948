"""Where the slow work runs, and how much of it at once.

Pictures are handled in threads, which share the loaded vision libraries. A search is plain Python and would
hold the GIL against those threads, so each runs in a process, which can also be stopped.
"""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf
from typing import Any, TypeVar

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process
from fastapi import HTTPException

T = TypeVar("T")

PICTURE_THREADS = 2
SEARCHES = 4
# One more than a lone player needs, so that a hard board leaves a process ready for the next.
WARM_SEARCHES = 2
TIME_LIMIT = 10.0
# Only this many searches get the whole time limit, so that hard boards never take every process.
LONG_SEARCHES = 2
SHORT_TIME_LIMIT = 1.0


class Workers:
    def __init__(self) -> None:
        # The processes start as `python -m`, which would import a random.py from the working folder.
        os.environ["PYTHONSAFEPATH"] = "1"
        logging.getLogger("asyncio").addFilter(_is_not_lost_exit_status)
        self._threads = ThreadPoolExecutor(PICTURE_THREADS)
        self._processes = CapacityLimiter(SEARCHES)
        self._long_searches = 0

    async def draw(self, job: Callable[..., T], *arguments: Any) -> T:
        """Run a job that reads or draws a picture."""
        return await asyncio.wrap_future(self._threads.submit(job, *arguments))

    async def search(self, job: Callable[..., T], most_seconds: float = inf) -> T:
        """Run `job(time_limit=seconds)`, which must pickle. Cancelling this ends the search."""
        long = self._long_searches < LONG_SEARCHES
        self._long_searches += long
        try:
            limited = partial(job, time_limit=min(most_seconds, TIME_LIMIT if long else SHORT_TIME_LIMIT))
            return await to_process.run_sync(limited, cancellable=True, limiter=self._processes)
        except (BrokenWorkerProcess, KeyboardInterrupt):  # Ctrl-C reaches the processes too
            raise HTTPException(503, "The search was stopped before it could answer. Try again.") from None
        finally:
            self._long_searches -= long


def _is_not_lost_exit_status(record: logging.LogRecord) -> bool:
    """Filter out asyncio's warning that a stopped process was already reaped: its exit status is unused."""
    return "will report returncode 255" not in str(record.msg)


async def unless_abandoned(work: Awaitable[T], hang_up: Awaitable[object]) -> T:
    """The result of `work`, which is cancelled if the player stops waiting for it."""
    working, waiting = asyncio.ensure_future(work), asyncio.ensure_future(hang_up)
    try:
        await asyncio.wait((working, waiting), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise HTTPException(499, "The request was abandoned.")
        return working.result()
    finally:
        working.cancel()
        waiting.cancel()
