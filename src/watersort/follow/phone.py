"""An Android phone's screen and taps, through the `adb` program on the PATH."""

import re
import shutil
import subprocess
import time

import numpy as np

from watersort.follow.frame import Pixels
from watersort.formats.files import system_reason
from watersort.formats.picture import load_picture
from watersort.puzzle.errors import InputError, WatersortError

TIMEOUT = 20  # seconds

NO_ADB = (
    "adb is not on the PATH. Install Android's platform tools "
    "(developer.android.com/tools/releases/platform-tools), and add their folder to the PATH"
)
NO_PHONE = "no phone is connected. Plug it in, and turn on USB debugging in its developer options"
NOT_READY = {
    "unauthorized": "phone {} is unauthorised. Unlock it, and allow USB debugging when it asks",
    "offline": "phone {} is offline. Unplug it and plug it in again",
    "no permissions": "this user may not use phone {}. Install Android's udev rules "
    "(developer.android.com/studio/run/device), join the plugdev group, and plug it in again",
}
TAPS_REFUSED = (
    "the phone refuses taps from a computer. In its developer options, turn on "
    '"USB debugging (Security settings)", or the like setting that allows simulated input'
)


class PhoneError(WatersortError):
    """The phone cannot be reached, seen or tapped."""


class Phone:
    """The phone with this serial, or the only one. Raises PhoneError saying what to do.

    It has the clock too, so that a simulated phone can be played faster than a real one.
    """

    now, sleep = staticmethod(time.monotonic), staticmethod(time.sleep)

    def __init__(self, serial: str | None = None) -> None:
        if not (program := shutil.which("adb")):
            raise PhoneError(NO_ADB)
        self._program = program
        self.serial = _choose(self._devices(), serial)
        # Taps are in the pixels of the size that overrides the display's own, but screenshots may not be.
        answer = self._adb("-s", self.serial, "shell", "wm", "size").stdout
        size = re.search(rb"Override size: ([1-9]\d*)x([1-9]\d*)", answer)
        self._touch_size = (int(size[1]), int(size[2])) if size else None
        self._scale = (1.0, 1.0)

    def screen(self) -> Pixels | None:
        """None while the phone gives no picture, as for a secure window."""
        # Unlike `shell`, `exec-out` leaves the line ends in the PNG alone.
        run = self._adb("-s", self.serial, "exec-out", "screencap", "-p")
        if run.returncode:
            _choose(self._devices(), self.serial)  # raises if the phone has gone
        start = run.stdout.find(b"\x89PNG")  # a foldable prints a warning first
        try:
            picture = load_picture(run.stdout[max(start, 0) :])
        except InputError:
            return None
        if self._touch_size:
            # `wm size` does not turn with the screen.
            width, height = sorted(self._touch_size, reverse=picture.width > picture.height)
            self._scale = width / picture.width, height / picture.height
        return np.asarray(picture)

    def tap(self, x: int, y: int) -> None:
        """The point is in the pixels of the latest screenshot."""
        point = (str(round(value * scale)) for value, scale in zip((x, y), self._scale, strict=True))
        run = self._adb("-s", self.serial, "shell", "input", "tap", *point)
        # Old phones exit with 0 whatever happened.
        if any(word in run.stdout + run.stderr for word in (b"SecurityException", b"INJECT_EVENTS")):
            raise PhoneError(TAPS_REFUSED)
        if run.returncode:
            _choose(self._devices(), self.serial)
            raise PhoneError(f"the phone did not take a tap ({_said(run)}). Check its cable")

    def _devices(self) -> dict[str, str]:
        run = self._adb("devices")
        if run.returncode:
            raise PhoneError(f"`adb devices` failed ({_said(run)}). Check that it works in a terminal")
        rows = (line.partition("\t") for line in run.stdout.decode(errors="replace").splitlines())
        return {serial: state.strip() for serial, tab, state in rows if tab}

    def _adb(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = [self._program, *arguments]
        try:
            return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT)
        except subprocess.TimeoutExpired:
            message = f"adb did not answer in {TIMEOUT} seconds. Unplug the phone and plug it in again"
            raise PhoneError(message) from None
        except OSError as error:
            raise PhoneError(f"adb cannot be run: {system_reason(error)}. Install it again") from None


def _choose(states: dict[str, str], serial: str | None) -> str:
    if not states:
        raise PhoneError(NO_PHONE)
    ready = [name for name, state in states.items() if state == "device"]
    if serial is None and len(ready) > 1:
        raise PhoneError(f"several phones are connected ({', '.join(ready)}). Choose one with --serial")
    serial = next(iter(ready or states)) if serial is None else serial
    if serial not in states:
        raise PhoneError(f"phone {serial} is not connected: plug it in, or choose from {', '.join(states)}")
    if (state := states[serial]) != "device":
        other = f"phone {serial} is not ready ({state}). Turn on USB debugging, and plug it in again"
        known = (advice.format(serial) for start, advice in NOT_READY.items() if state.startswith(start))
        raise PhoneError(next(known, other))
    return serial


def _said(run: subprocess.CompletedProcess[bytes]) -> str:
    lines = (run.stderr or run.stdout)[:200].decode(errors="replace").strip().splitlines()
    return lines[0] if lines else "it said nothing"
