"""How many worker processes the machine can hold."""

from contextlib import suppress
from pathlib import Path

# A worker with the picture libraries loaded, while it reads a phone's capture and draws its sheet.
WORKER_BYTES = 280_000_000
# A container's memory limit, under cgroups version 2 and version 1. psutil reports only the host's memory.
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def default_workers() -> int:
    """One for each core, as far as the free memory goes."""
    import psutil
    from joblib import cpu_count

    free = psutil.virtual_memory().available
    for limit in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is none, or it says "max"
            free = min(free, int(limit.read_text()) - psutil.Process().memory_info().rss)
    return int(max(1, min(cpu_count(), free // WORKER_BYTES)))
