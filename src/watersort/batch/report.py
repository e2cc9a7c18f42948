"""A page of thumbnails, verdicts and links to the plans, problems first. It is one file, with no script."""

import os
from base64 import b64encode
from dataclasses import replace
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from watersort.batch.job import STDIN
from watersort.batch.outputs import scratch_name, write_whole
from watersort.batch.result import Result
from watersort.batch.stamp import source_from
from watersort.batch.summary import VERDICTS, Summary, printable

PROBLEMS_FIRST = list(reversed(VERDICTS))


class Report:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: dict[str, Result] = {}

    def add(self, result: Result) -> None:
        """A later result for the same input replaces the earlier one."""
        self.results[result.name] = replace(result, board=None, plan=None, guess=None)

    def write(self) -> None:
        summary = Summary()
        for result in self.results.values():
            summary.add(result)
        results = sorted(self.results.values(), key=lambda result: PROBLEMS_FIRST.index(result.status))
        page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
        text = page.substitute(headline=summary.headline, cards="\n".join(map(self._card, results)))
        write_whole(self.path, text.encode(), scratch_name())

    def _card(self, result: Result) -> str:
        source = result.name if result.name != STDIN and os.path.lexists(result.name) else None
        targets = {"Plan": result.image, "Animation": result.gif, "Original": source}
        links = [f'<a href="{self._link(path)}">{label}</a>' for label, path in targets.items() if path]
        picture = '<span class="picture">no picture</span>'
        if result.thumbnail:
            data = b64encode(result.thumbnail).decode()
            picture = f'<img class="picture" alt="" src="data:image/jpeg;base64,{data}">'
        return (
            f'<li class="{result.status}">{picture}<div><b>{VERDICTS[result.status]}</b>'
            f"<h2>{escape(printable(result.name))}</h2><p>{escape(printable(result.message))}</p>"
            f"<p>{' '.join(links)}</p></div></li>"
        )

    def _link(self, target: str) -> str:
        """Relative where that is possible, so that the folder can be moved or shared."""
        way = Path(source_from(self.path.parent, Path(target)) or target)
        return way.as_uri() if way.is_absolute() else quote(os.fsencode(way.as_posix()))
