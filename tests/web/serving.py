"""A real `watersort serve` on a free loopback port, and Chromium to visit it."""

import io
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

SERVE = (sys.executable, "-P", "-m", "watersort", "serve", "--no-browser")
SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}


@dataclass
class Server:
    url: str
    process: subprocess.Popen


@contextmanager
def running_server(command=SERVE, **options):
    """It is stopped as a player would stop it, and must not have complained of anything."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", "0"], **pipes, **options) as process:
        try:
            address = re.search(r"http://\S+/", process.stdout.readline())
            assert address, process.stderr.read()
            yield Server(address[0], process)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                complaints = process.communicate(timeout=30)[1]
            finally:
                process.kill()
    assert complaints.strip() in ("", "Interrupted."), complaints


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def new_profile(playwright, flags, **options):
    """Chromium with a fresh profile on disk, as players have. A private window stores data in another way."""
    return playwright.chromium.launch_persistent_context(
        "", executable_path=find_chromium(), args=flags, **options
    )


def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()
