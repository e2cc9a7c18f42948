"""One run of `solve` or `read`: gather the jobs, show each result as it comes, and end with a status."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from watersort.batch import pool
from watersort.batch.inputs import gather
from watersort.batch.job import STDIN, Job, Settings
from watersort.batch.outputs import Destination, identities
from watersort.batch.result import Result
from watersort.batch.summary import Exit, Summary, printable
from watersort.cli import interrupts
from watersort.cli.options import is_single, refuse_if
from watersort.cli.terminal import ending_on_error, note, progress, say
from watersort.cli.typed import standard_input

if TYPE_CHECKING:
    from watersort.batch.report import Report


@dataclass
class Run:
    names: list[str]
    settings: Settings
    destination: Destination | None
    """None to write no images."""
    as_json: bool
    recursive: bool
    workers: int | None
    force: bool = False
    report_path: Path | None = None
    summary: Summary = field(default_factory=Summary)
    left_out: list[str] = field(default_factory=list)

    def gather(self) -> list[Job]:
        refuse_if(self.names.count(STDIN) > 1, "INPUT", "standard input cannot be read twice")
        stdin = standard_input() if STDIN in self.names else b""
        inputs = gather(self.names, recursive=self.recursive, stdin=stdin)
        self.left_out = inputs.left_out
        if self.report_path:
            clash = identities([self.report_path]) & identities(job.source for job in inputs.jobs)
            refuse_if(clash, "--report", "it would overwrite an input; give another name")
        return self._prepared(inputs.jobs)

    def once(self) -> None:
        jobs = self.gather()
        results = pool.run(jobs, self.settings, self.workers)
        with self._concluding() as report, closing(results), progress(len(jobs)) as step:
            for result in results:
                step(partial(self._tell, result, report))

    def watching(self) -> None:
        from watersort.batch.watch import watch

        def run(jobs: list[Job]) -> pool.Results:
            return pool.run(self._prepared(jobs), self.settings, self.workers)

        note(printable(f"Watching {', '.join(self.names)}. Press Ctrl-C to stop."))
        results = watch(self.names, recursive=self.recursive, run=run)
        with self._concluding() as report, closing(results), ending_on_error():
            for result in results:
                if result:
                    self._tell(result, report)
                elif report:
                    report.write()
                interrupts.check()

    def _prepared(self, jobs: list[Job]) -> list[Job]:
        if self.force or self.report_path:
            jobs = [replace(job, force=self.force, thumbnail=bool(self.report_path)) for job in jobs]
        return self.destination.assign(jobs) if self.destination else jobs

    def _tell(self, result: Result, report: Report | None) -> None:
        interrupts.check()
        self.summary.add(result)
        if report:
            report.add(result)
        if self.as_json:
            print(json.dumps(result.to_json()), flush=True)
            return
        from watersort.cli import show

        if not self.settings.solve:
            show.as_text_board(result, titled=not is_single(self.names))
        elif is_single(self.names) or not self.destination:  # with no image, the text is the only plan
            show.in_full(result, self.settings.hint, titled=not is_single(self.names))
        else:
            show.in_brief(result)

    @contextmanager
    def _concluding(self) -> Iterator[Report | None]:
        """What was done is summed up and reported also when the run is interrupted."""
        report = None
        if self.report_path:
            from watersort.batch.report import Report

            report = Report(self.report_path)
        try:
            yield report
            status = self.summary.exit
        except KeyboardInterrupt:
            status = Exit.INTERRUPTED
            note("\nInterrupted.")
        if not is_single(self.names):
            from watersort.cli import show

            # Standard output is kept to JSON lines, or to text boards, where it holds those.
            tell = say if self.settings.solve and not self.as_json else note
            tell(show.summary(self.summary, self.left_out))
        if report:
            with ending_on_error():
                report.write()
            note(printable(f"Report: {report.path}"))
        raise typer.Exit(status)
