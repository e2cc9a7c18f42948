"""Ways to run the command: in this process, in its own, and at a terminal."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from click.testing import CliRunner

from watersort.cli.app import app

COMMAND = [sys.executable, "-m", "watersort"]
# Only a test that is failing waits this long.
PATIENCE = 120
# A board of one pour, whose pictures are quick to draw.
TINY = "red 0\nred 0\n"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def lines(*arguments, stdin=None):
    return parsed(run(*arguments, "--json", stdin=stdin).stdout)


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)
    return value


def run_apart(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE} | options
    return subprocess.run([*COMMAND, *map(str, arguments)], encoding="utf-8", **options)


@contextmanager
def started(*arguments, **options):
    """The command in a process group of its own, as a shell starts it. Whatever is left of it is killed."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    call = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(call, encoding="utf-8", start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            for member in group_of(process):
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def group_of(process):
    """The living processes among a command and all that it started."""
    members = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == process.pid and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                members.append(psutil.Process(pid))
    return members


class Terminal:
    def __init__(self, process, screen):
        self.process, self.screen = process, screen

    def read(self, until=None):
        """What is shown, without its styles, until it ends with `until` or the command ends."""
        shown = b""
        while not (until and shown.endswith(until.encode())):
            assert select.select([self.screen], [], [], PATIENCE)[0], f"stuck after {shown}"
            try:
                more = os.read(self.screen, 65536)
            except OSError:  # how Linux says that the other end is closed
                more = b""
            if not more:
                break
            shown += more
        return re.sub(r"\x1b\[[\d;?]*\w|\r", "", shown.decode())

    def type(self, line):
        os.write(self.screen, f"{line}\n".encode())

    def close(self):
        """Hang up, as closing its window does."""
        if self.screen is not None:
            os.close(self.screen)
            self.screen = None
            self.process.send_signal(signal.SIGHUP)


@contextmanager
def at_terminal(*arguments):
    screen, device = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color"}
    with started(*arguments, stdin=device, stdout=device, stderr=device, env=environment) as process:
        os.close(device)
        yield (terminal := Terminal(process, screen))
    terminal.close()
