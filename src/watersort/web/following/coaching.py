"""The live coach: a shared window's frames in, the next pour out. No frame is written to disk."""

import asyncio
import base64
import secrets
from dataclasses import replace
from functools import partial
from math import isfinite
from time import monotonic

import numpy as np
from fastapi import HTTPException

from watersort.follow.coach import Action, Tip, tip_for
from watersort.follow.follower import Follower, Glimpse, Visibility
from watersort.follow.history import History
from watersort.formats.picture import load_picture
from watersort.formats.video import MAX_FRAME_PIXELS
from watersort.level import Level
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word
from watersort.web import drawings
from watersort.web.bodies import DATA_URL
from watersort.web.verdicts import SPOILS, sentences
from watersort.web.workers import Workers

MAX_SESSIONS = 4
# In seconds.
IDLE = 120
"""A session with no frames ends after this."""
ABANDONED = 5
"""A session with no frames for this long gives up its place to a new one."""
QUICK_SEARCH = 0.06
"""Most searches end within this, and need no other process."""
PROMPT_SEARCH = 2.0
"""The limit for a harder search: a player who is waiting prefers a short plan now to the shortest later."""
PROMPT = 0.2
"""How long a frame's answer waits for advice. Slower advice goes with a later frame, so none is held up."""


class Session:
    def __init__(self, rules: Rules | None, whole_pours: bool) -> None:
        self.last_used = monotonic()
        self.follower = Follower(rules, whole_pours=whole_pours)
        self.expiry: asyncio.TimerHandle | None = None
        self._turn = asyncio.Lock()
        self._advised: tuple[History, Level, str | None] | None = None
        self._advice: asyncio.Task[Json] | None = None
        self._plan: tuple[History, Plan | None] | None = None

    async def see(self, frame: bytes, has: str, workers: Workers) -> Json:
        """The answer to a frame. The advice is left out if the page `has` it."""
        self.last_used = monotonic()
        async with self._turn:
            glimpse = await workers.draw(self._look, frame, self.last_used)
            # Advise also when the board is out of sight: a pour that was under way then counts as made.
            if (history := glimpse.history) and glimpse.state is not Visibility.MOVING:
                self._advise(history, workers)
        if self._advice:
            await asyncio.wait([self._advice], timeout=PROMPT)
        advice, reader, look = self._ready(), self.follower.reader, glimpse.look
        is_unread = glimpse.state in (Visibility.SEARCHING, Visibility.LOST) and not (look and look.dimmed)
        return {
            "state": glimpse.state,
            "pouring": bool(look and look.pouring),
            "refusal": reader.refusal if is_unread else None,
            "unread_level": is_unread and isfinite(reader.unread_since),
            "thinking": bool(self._advice and not advice),
            "advice": advice if advice and advice["id"] != has else None,
        }

    def drop_advice(self) -> None:
        if self._advice:
            self._advice.cancel()
        self._advised = self._advice = None

    def _ready(self) -> Json | None:
        """The advice, if it is there. A failure is raised once, and the next frame tries again."""
        if not (self._advice and self._advice.done()):
            return None
        if error := self._advice.exception():
            self.drop_advice()
            raise error
        return self._advice.result()

    def _look(self, frame: bytes, time: float) -> Glimpse:
        try:
            picture = load_picture(base64.b64decode(frame.removeprefix(DATA_URL.encode()), validate=True))
        except ValueError:
            raise InputError("a frame must be a JPEG's data URL") from None
        if picture.width * picture.height > MAX_FRAME_PIXELS:
            raise InputError("the frame is too large: the limit is 4K")
        return self.follower.see(np.asarray(picture), time)

    def _advise(self, history: History, workers: Workers) -> None:
        """Start on the advice for this position, unless that has been done."""
        if (situation := (history, history.confirmed, history.doubt)) != self._advised:
            self.drop_advice()
            self._advised, self._advice = situation, asyncio.create_task(self._think(history, workers))

    async def _think(self, history: History, workers: Workers) -> Json:
        level = history.confirmed
        if self._plan and self._plan[0] is history:
            level = level.holding(self._plan[1])
        began = monotonic()
        tip = await workers.draw(tip_for, level, QUICK_SEARCH)
        is_on_plan = tip.plan and tip.plan == level.plan
        if tip.action is Action.STUCK or (monotonic() - began >= QUICK_SEARCH and not is_on_plan):
            tip = await workers.search(partial(tip_for, level), PROMPT_SEARCH)
        self._plan = history, tip.plan or level.plan
        return await workers.draw(_advice, history, level, tip)


class Sessions:
    def __init__(self) -> None:
        self._held: dict[str, Session] = {}

    def named(self, name: str, rules: Rules | None, whole_pours: bool) -> Session:
        """The session of this name, which begins with these rules if there is none."""
        if name not in self._held and len(self._held) == MAX_SESSIONS:
            stalest = min(self._held, key=lambda held: self._held[held].last_used)
            if monotonic() - self._held[stalest].last_used < ABANDONED:
                raise HTTPException(503, f"The coach follows {MAX_SESSIONS} games at most. Stop one of them.")
            self.end(stalest)
        session = self._held[name] = self._held.get(name) or Session(rules, whole_pours)
        if session.expiry:
            session.expiry.cancel()
        session.expiry = asyncio.get_running_loop().call_later(IDLE, self.end, name)
        return session

    def end(self, name: str) -> None:
        if (session := self._held.pop(name, None)) and session.expiry:
            session.expiry.cancel()
            session.drop_advice()


def _advice(history: History, level: Level, tip: Tip) -> Json:
    """The board is drawn as it is believed to be, so that the player can see a misreading."""
    reading = _in_layout(tip.board, history.layout)
    board, is_dead_end = reading.board, tip.action in (Action.UNDO, Action.RESTART, Action.STUCK)
    doubt = history.doubt or (history.layer_doubt if is_dead_end else None)
    return {
        "id": secrets.token_hex(4),
        "action": tip.action,
        "words": {spoil: _words(level, doubt, tip, spoil) for spoil in SPOILS},
        "made": len(level.steps),
        "move_word": move_word(board),
        "moves": [pour.to_json() for pour in tip.pours],
        "finishes": tip.finishes,
        "undo": tip.undo,
        "colours": dict(board.colours),
        "inks": drawings.inks(board.colours.values()),
        "frames": drawings.frames(Plan(board, Status.READ, "", tip.pours[:1]), reading, len(level.steps)),
        "level": None if history.doubt or tip.action is Action.WON else level.snapshot(0).to_json(),
    }


def _in_layout(position: Board, layout: Reading) -> Reading:
    """The position, with its tubes where they were last read."""
    pairs = zip(position.tubes, layout.board.tubes, strict=True)
    tubes = tuple(replace(tube, box=seen.box) for tube, seen in pairs)
    return Reading(replace(position, tubes=tubes), cells=layout.cells)


def _words(level: Level, doubt: str | None, tip: Tip, spoil: str) -> Json:
    move, details = move_word(tip.board), [tip.message]
    match tip.action:
        case Action.POUR if not tip.finishes:
            tone, icon, title = "warn", "question", "No dead end so far"
            details = ["not all is in sight yet", "the coach learns each layer as it appears"]
        case Action.POUR:
            title = f"{counted(len(tip.pours), move)} to go" if spoil == "all" else "Still solvable"
            tone, icon = "good", "check"
        case Action.WON:
            tone, icon, title, details = "good", "check", "Level finished", ["open the next one"]
        case Action.WAIT:
            tone, icon, title = "plain", "eye", "One moment"
        case Action.UNDO:
            tone, icon, title = "bad", "undo", f"Undo {counted(tip.undo, move)}"
        case Action.RESTART:
            tone, icon, title = "bad", "restart", "A dead end"
        case Action.STUCK:
            tone, icon, title = "bad", "warning", "No plan"
    if level.steps and not level.steps[-1].watched:
        details = ["the coach did not see every pour, and goes on from what it sees now", *details]
    if doubt and tip.action is not Action.WON:
        details = ["compare it with the game", f"if they agree: {title.lower()}"]
        tone, icon, title = "warn", "question", "Not sure of the board"
    return {"tone": tone, "icon": icon, "title": title, "details": sentences(details)}
