"""A page of thumbnails, verdicts and links to the plans, problems first. It is one file, with no script."""

import os
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from watersort.batch.job import STDIN
from watersort.batch.outputs import write_whole
from watersort.batch.stamp import source_from
from watersort.batch.summary import Summary, printable, verdict_word
from watersort.pipeline.result import Result
from watersort.puzzle.plan import Status


def write_report(path: Path, summary: Summary) -> None:
    cards = (_card(result, path.parent) for status in reversed(Status) for result in summary.having(status))
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    write_whole(path, page.substitute(headline=summary.headline, cards="\n".join(cards)).encode())


def _card(result: Result, folder: Path) -> str:
    source = result.name if result.name != STDIN and os.path.lexists(result.name) else None
    targets = {"Plan": result.image, "Animation": result.gif, "Original": source}
    links = [f'<a href="{_link(path, folder)}">{label}</a>' for label, path in targets.items() if path]
    picture = '<span class="picture">no picture</span>'
    if result.thumbnail:
        data = b64encode(result.thumbnail).decode()
        picture = f'<img class="picture" alt="" src="data:image/jpeg;base64,{data}">'
    return (
        f'<li class="{result.status}">{picture}<div><b>{verdict_word(result.status)}</b>'
        f"<h2>{escape(printable(result.name))}</h2><p>{escape(printable(result.message))}</p>"
        f"<p>{' '.join(links)}</p></div></li>"
    )


def _link(target: str, folder: Path) -> str:
    """Relative where that is possible, so that the folder can be moved or shared."""
    way = Path(source_from(folder, Path(target)) or target)
    return way.as_uri() if way.is_absolute() else quote(os.fsencode(way.as_posix()))
