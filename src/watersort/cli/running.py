"""One run of `solve` or `read`: gather the jobs, show each result as it comes, and end with a status."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path

import typer

from watersort.batch import pool
from watersort.batch.inputs import gather
from watersort.batch.job import STDIN, Job
from watersort.batch.outputs import Destination, identities
from watersort.batch.stale import remove_outdated
from watersort.batch.summary import Exit, Summary, has_no_board, printable
from watersort.cli import interrupts
from watersort.cli.options import is_single, refuse_if
from watersort.cli.terminal import ending_on_error, note, say, with_progress
from watersort.cli.typed import save_board, standard_input
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings
from watersort.puzzle.errors import WatersortError
from watersort.puzzle.plan import Status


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
    watch: bool = False
    board_file: Path | None = None
    """Where `read` writes its board."""
    summary: Summary = field(default_factory=Summary)
    left_out: list[Job] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.single = is_single(self.names)

    def gather(self) -> list[Job]:
        refuse_if(self.names.count(STDIN) > 1, "INPUT", "standard input cannot be read twice")
        stdin = standard_input() if STDIN in self.names else b""
        jobs, self.left_out = gather(self.names, recursive=self.recursive, stdin=stdin)
        for option, path in ("--report", self.report_path), ("-o", self.board_file):
            clash = path and identities([path]) & identities(job.source for job in jobs)
            refuse_if(clash, option, "it would overwrite an input; give another name")
        return self._prepared(jobs)

    @contextmanager
    def needing(self, name: str) -> Iterator[None]:
        """To read a file that every input needs. If that fails, each input still gets its JSON line."""
        with ending_on_error(name):
            try:
                yield
            except WatersortError as error:
                for job in self.gather() if self.as_json else ():
                    print(json.dumps(Result(job.name, Status.ERROR, f"{name}: {error}").to_json()))
                raise

    def once(self) -> None:
        jobs = self.gather()
        self._leave_out(self.left_out)
        results = with_progress(pool.run(jobs, self.settings, self.workers), len(jobs))
        with self._concluding(), closing(results):
            for result in results:
                self._tell(result)

    def watching(self) -> None:
        from watersort.batch.watch import watch

        def run(jobs: list[Job]) -> pool.Results:
            return pool.run(self._prepared(jobs), self.settings, self.workers)

        note(printable(f"Watching {', '.join(self.names)}. Press Ctrl-C to stop."))
        results = watch(self.names, recursive=self.recursive, run=run, leave_out=self._leave_out)
        with self._concluding(), closing(results), ending_on_error():
            for result in results:
                if result:
                    self._tell(result)
                else:
                    self.summary.forget_vanished_failures()
                    self._report()
                interrupts.check()

    def _leave_out(self, jobs: list[Job]) -> None:
        """A file that is no input may have been one, and have a sheet from then."""
        for job in self._prepared(jobs):
            remove_outdated(job)

    def _prepared(self, jobs: list[Job]) -> list[Job]:
        jobs = [replace(job, force=self.force, thumbnail=bool(self.report_path)) for job in jobs]
        return self.destination.assign(jobs) if self.destination else jobs

    def _tell(self, result: Result) -> None:
        interrupts.check()
        self.summary.add(result)
        if result.piped:
            sys.stdout.buffer.write(result.piped)
            sys.stdout.buffer.flush()
        if self.as_json:
            print(json.dumps(result.to_json()), flush=True)
        elif self.single or self.watch or not has_no_board(result):
            with redirect_stdout(sys.stderr if self.destination and self.destination.piped else sys.stdout):
                self._show(result)
        if self.board_file:
            save_board(result, self.board_file)

    def _show(self, result: Result) -> None:
        from watersort.cli import show

        if not self.settings.solve:
            show.as_text_board(result, titled=not self.single, printed=not self.board_file)
        elif self.single or (result.plan and not result.image):  # with no image, the text is the only plan
            show.in_full(result, self.settings.hint, titled=not self.single)
        else:
            show.in_brief(result)

    @contextmanager
    def _concluding(self) -> Iterator[None]:
        """What was done is summed up and reported also when the run is interrupted."""
        try:
            yield
            status = self.summary.exit
        except KeyboardInterrupt:
            status = Exit.INTERRUPTED
            note("\nInterrupted.")
        if not self.single:
            from watersort.cli import show

            # Standard output is kept to JSON lines, or to text boards, where it holds those.
            tell = say if self.settings.solve and not self.as_json else note
            tell(show.summary(self.summary, [job.name for job in self.left_out]))
        if self.report_path:
            self._report()
            note(printable(f"Report: {self.report_path}"))
        raise typer.Exit(status)

    def _report(self) -> None:
        if self.report_path:
            from watersort.batch.report import write_report

            with ending_on_error():
                write_report(self.report_path, self.summary)
