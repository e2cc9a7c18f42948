"""A run as a page that can be published with its folder, and as a table beside it.

Inputs are named from the folder that the user gave, and every link stays inside the page's own folder.
"""

import csv
import hashlib
import io
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple
from urllib.parse import quote

from watersort.batch.inputs import CSV_HEADER
from watersort.batch.job import Card, Job
from watersort.batch.seal import choose, content_digest, digest
from watersort.batch.summary import Summary, printable
from watersort.batch.writing import variants, write_all
from watersort.formats.files import HEAD_BYTES, open_input
from watersort.pipeline.stamp import MARK
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status

# The page's sections, in order: the heading, and the word on a card.
SECTIONS = {
    Status.SOLVED: ("Whole plans", "whole plan"),
    Status.PARTIAL: ("Partial plans", "partial plan"),
    Status.UNSOLVABLE: ("Dead ends", "dead end"),
    Status.UNDECIDED: ("Undecided", "undecided"),
    Status.UNREADABLE: ("Refused", "refused"),
    Status.ERROR: ("Failed", "failed"),
}
# A spreadsheet takes these for a formula, a number or a date.
_NOT_TEXT = re.compile(r"\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\W\deE]+$")


class Entry(NamedTuple):
    number: int
    job: Job
    status: Status
    card: Card
    twin: "Entry | None"
    """The first entry with the same position, if that is another."""

    @property
    def name(self) -> str:
        return printable(self.job.path.name) + self.job.level_words

    @property
    def folder(self) -> str:
        return printable("".join(f"{part}/" for part in self.job.mirror.parts))


def write_gallery(page: Path, title: str, summary: Summary) -> Path:
    """Returns the name that the table got."""
    entries = list(_entries(summary))
    table, table_path = _table(entries, page.parent), _table_path(page)
    links, sections = [], []
    for status, (heading, _) in SECTIONS.items():
        if cards := [_card(entry, page.parent) for entry in entries if entry.status is status]:
            counts = f"{heading} <span>{len(cards)}</span>"
            links.append(f'<a href="#{status}" class="{status}">{counts}</a>')
            sections.append(f'<section id="{status}"><h2>{counts}</h2><ul>{"".join(cards)}</ul></section>')
    omitted = len(summary.without_board)
    assets = files(__package__)
    script = assets.joinpath("gallery.js").read_text("utf-8")
    text = Template(assets.joinpath("gallery.html").read_text("utf-8")).substitute(
        mark=MARK,
        table_proof=digest(table_path.name, digest(table)),
        table=_link(table_path, page.parent),
        title=escape(printable(title or "Water Sort levels")),
        total=len(entries),
        omitted=f"Left out: {counted(omitted, 'picture')} with no level." if omitted else "",
        links="\n".join(links),
        sections="\n".join(sections),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_all([(table_path, table), (page, text.encode())])
    return table_path


def _entries(summary: Summary) -> Iterator[Entry]:
    firsts: dict[str | None, Entry] = {}
    for number, outcome in enumerate(summary.having(*SECTIONS), 1):
        card = outcome.card or Card(outcome.result.message)
        entry = Entry(number, outcome.job, outcome.result.status, card, firsts.get(card.position))
        if card.position:
            firsts.setdefault(card.position, entry)
        yield entry


def _table_path(page: Path) -> Path:
    """The CSV's name. It has no place for a seal, so the page holds the hash that proves it unchanged."""
    head = b""
    with suppress(InputError), open_input(page) as file:
        head = file.read(HEAD_BYTES)

    def is_own(path: Path) -> bool:
        return not path.is_symlink() and digest(path.name, content_digest(path)).encode() in head

    return choose(variants(page.with_suffix(".csv")), is_own, lambda path: not os.path.lexists(path))


def _table(entries: list[Entry], folder: Path) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for entry in entries:
        card, twin = entry.card, entry.twin
        picture = _relative_path(card.pictures[0], folder) if card.pictures else None
        source = [entry.folder + entry.job.path.name, entry.job.level]
        result = [entry.status.value, card.pours, card.shortest, card.tubes]
        same_as = twin and twin.folder + twin.name
        writer.writerow(map(_cell, [*source, *result, same_as, picture, card.message]))
    return (CSV_HEADER + text.getvalue()).encode()


def _cell(value: object) -> object:
    """An apostrophe in front keeps text as text."""
    if not isinstance(value, str):
        return value
    return "'" * bool(_NOT_TEXT.match(value)) + printable(value)


def _card(entry: Entry, folder: Path) -> str:
    card, word = entry.card, SECTIONS[entry.status][1]
    pictures = [_link(path, folder) for path in card.pictures]
    shown = _link(card.thumbnail, folder) if card.thumbnail else next(iter(pictures), None)
    picture = f'<img loading="lazy" alt="" src="{shown}">' if shown else ""
    name = f"<bdi>{escape(entry.name)}</bdi>"
    name = f'<a href="{pictures[0]}">{name}</a>' if pictures else name
    links = [f'<a href="{link}">Page {number}</a>' for number, link in enumerate(pictures[1:], 2)]
    if card.gif:
        links.append(f'<a href="{_link(card.gif, folder)}">Animation</a>')
    if twin := entry.twin:
        twin_name = escape(twin.folder + twin.name)
        links.append(f'<a href="#card-{twin.number}">Same position as <bdi>{twin_name}</bdi></a>')
    facts = {"folder": entry.folder, "name": entry.name, "pours": card.pours, "tubes": card.tubes}
    data = "".join(f' data-{key}="{escape(str(value))}"' for key, value in facts.items() if value is not None)
    return (
        f'\n<li id="card-{entry.number}" class="{entry.status}"{data}>{picture}<div><b>{word}</b>'
        f"<h3><small><bdi>{escape(entry.folder)}</bdi></small>{name}</h3>"
        f'<p>{escape(printable(card.message))}</p><p class="more">{" ".join(links)}</p></div></li>'
    )


def _relative_path(target: Path, folder: Path) -> str:
    return Path(os.path.relpath(target, folder)).as_posix()


def _link(target: Path, folder: Path) -> str:
    return quote(os.fsencode(_relative_path(target, folder)))
