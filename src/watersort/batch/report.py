"""A page of thumbnails, verdicts and links, plans first, with a filter. It is one file, with no script."""

import os
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from watersort.batch.job import STDIN
from watersort.batch.marks import source_from
from watersort.batch.summary import Summary, printable, verdict_word
from watersort.batch.writing import write_whole
from watersort.pipeline.result import DEAD_ENDS, FAILURES, Result
from watersort.pipeline.stamp import MARK
from watersort.puzzle.plan import Status


def write_report(path: Path, summary: Summary) -> None:
    groups = {
        "Plans": summary.having(Status.SOLVED, Status.PARTIAL),
        "No plan": summary.having(*DEAD_ENDS),
        "Problems": summary.having(*FAILURES),
        "No level": summary.without_board,
    }
    groups = {title: results for title, results in groups.items() if results}
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    choice = '<label><input type="radio" name="show" value="{}">{} ({})</label>'
    text = page.substitute(
        mark=MARK,
        headline=summary.headline,
        choices="\n".join(choice.format(title, title, len(results)) for title, results in groups.items()),
        cards="\n".join(_card(result, title, path.parent) for title in groups for result in groups[title]),
    )
    write_whole(path, text.encode())


def _card(result: Result, group: str, folder: Path) -> str:
    source = result.name if result.name != STDIN and os.path.lexists(result.name) else None
    parts = {f"Part {number}": path for number, path in enumerate(result.images[1:], 2)}
    targets = {"Plan": result.image, **parts, "Animation": result.gif, "Original": source}
    links = [f'<a href="{_link(path, folder)}">{label}</a>' for label, path in targets.items() if path]
    picture = '<span class="picture">no picture</span>'
    if result.thumbnail:
        data = b64encode(result.thumbnail).decode()
        picture = f'<img class="picture" alt="" src="data:image/jpeg;base64,{data}">'
    return (
        f'<li class="{result.status}" data-group="{group}">{picture}<div><b>{verdict_word(result.status)}</b>'
        f"<h2>{escape(printable(result.name))}</h2><p>{escape(printable(result.message))}</p>"
        f"<p>{' '.join(links)}</p></div></li>"
    )


def _link(target: str, folder: Path) -> str:
    """Relative where that is possible, so that the folder can be moved or shared."""
    way = Path(source_from(folder, Path(target)) or target)
    return way.as_uri() if way.is_absolute() else quote(os.fsencode(way.as_posix()))
