"""The `watersort` command: one module a subcommand, each a thin caller of the library."""

import io
import os
import sys

from watersort.cli import interrupts


def main() -> None:
    try:
        interrupts.install()
        _run()
    except KeyboardInterrupt:  # while the command's own modules were being imported
        sys.exit(130)


def _run() -> None:
    from watersort.batch.pool import tune_process
    from watersort.batch.summary import Exit
    from watersort.cli.app import app
    from watersort.formats.files import system_reason

    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # `read > board.txt` must give a text board, whatever the system's own encoding.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="watersort")
    except OSError as error:  # such as standard output on a full disk; a file's errors are in its result
        print(f"watersort: stopped: {system_reason(error)}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
        sys.exit(Exit.FAILED)
