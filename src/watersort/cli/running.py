"""One run of `solve` or `read`: gather the jobs, show each outcome as it comes, and end with a status."""

import json
import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from watersort.batch import corrections, pool
from watersort.batch.inputs import gather
from watersort.batch.job import STDIN, Job, Outcome
from watersort.batch.outputs import Destination
from watersort.batch.seal import identities, proven_origin
from watersort.batch.summary import Exit, Summary, has_no_board
from watersort.batch.writing import Writer, write_all
from watersort.cli import interrupts
from watersort.cli.options import is_single, refuse_if
from watersort.cli.terminal import ending_on_error, note, say, standard_input, with_progress
from watersort.formats.textboard import refuse_keys_as_names
from watersort.pipeline.result import Result
from watersort.pipeline.steps import Settings
from watersort.puzzle.errors import InputError, WatersortError
from watersort.puzzle.plan import Status


@dataclass
class Run:
    names: Sequence[str]
    settings: Settings
    destination: Destination | None
    """None to write no images."""
    as_json: bool
    recursive: bool
    jobs: int | None
    """How many worker processes to use."""
    force: bool = False
    report: Path | None = None
    watch: bool = False
    title: str = ""
    name_titles: bool = False
    sequence: bool = False
    protected: tuple[Path, ...] = ()
    extras: str = ""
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
        if self.settings.solve and self.settings.correction is None:
            jobs = corrections.with_corrections(jobs)
        for option, path in ("--report", self.report), ("-o", self.board_file):
            clash = path and identities([path]) & identities([*(job.path for job in jobs), *self.protected])
            refuse_if(clash, option, "it would overwrite an input; give another name")
        if self.sequence:
            # The text board that an earlier run left in the folder is no capture.
            captures = [job for job in jobs if job.name in self.names or not proven_origin(job.path)]
            self.single, jobs = True, self._prepared(captures or jobs)
            return [replace(jobs[0], captures=tuple(jobs))]
        if self.single and len(jobs) > 1:
            self.single, pack = False, f"this is a pack of {len(jobs)} levels"
            to_one_file = self.destination and (self.destination.file or self.destination.piped)
            refuse_if(to_one_file or self.board_file, "-o", f"{pack}, and one file cannot hold them")
            refuse_if(self.settings.correction is not None, "--board", f"{pack}, not a screenshot")
        return self._prepared(jobs)

    @contextmanager
    def exit_if_unreadable(self, name: str) -> Iterator[None]:
        """Wrap the reading of a file that all inputs need. An error exits, with a JSON line for each."""
        with ending_on_error(name):
            try:
                yield
            except WatersortError as error:
                for job in self.gather() if self.as_json else ():
                    failure = Result(job.name, Status.ERROR, f"{name}: {error}")
                    print(json.dumps(Outcome(job, failure).to_json()))
                raise

    def once(self) -> None:
        jobs = self.gather()
        self._leave_out(self.left_out)
        self._go_through(with_progress(pool.run(jobs, self.settings, self.jobs), len(jobs)))

    def watching(self) -> None:
        from watersort.batch.watch import watch

        def run(jobs: list[Job]) -> pool.Outcomes:
            return pool.run(self._prepared(jobs), self.settings, self.jobs)

        note(f"Watching {', '.join(self.names)}. Press Ctrl-C to stop.")
        self._go_through(watch(self.names, recursive=self.recursive, run=run, leave_out=self._leave_out))

    def _go_through(self, outcomes: Generator[Outcome | None, None, None]) -> None:
        """Tell each outcome, and exit. What was done is summed up also when the run is interrupted."""
        try:
            with closing(outcomes), ending_on_error():
                for outcome in outcomes:
                    if outcome:
                        self._tell(outcome)
                    else:  # a watch has dealt with all that has landed
                        self.summary.forget_vanished()
                        self._write_gallery()
                        interrupts.check()
            status = self.summary.exit
        except KeyboardInterrupt:
            status = Exit.INTERRUPTED
            note("", "Interrupted.")
        if not self.single:
            # Keep the summary out of standard output when that holds JSON lines or text boards.
            tell = say if self.settings.solve and not self.as_json else note
            tell("", *self.summary.lines([job.name for job in self.left_out]))
        if table := self._write_gallery():
            note(f"Report: {self.report}, and as a table: {table}")
        sys.exit(status)

    def _leave_out(self, jobs: list[Job]) -> None:
        """Remove any outdated sheet of these files, which are no inputs now but may once have been."""
        for job in self._prepared(jobs):
            if job.image and os.path.lexists(job.image):
                _tell_removal(Writer(job).remove_outdated())

    def _prepared(self, jobs: list[Job]) -> list[Job]:
        with_options = partial(replace, force=self.force, gallery=self.report, protected=self.protected)
        jobs = [with_options(job, title=self._title(job), extras=self._extras(job)) for job in jobs]
        return self.destination.assign(jobs) if self.destination else jobs

    def _title(self, job: Job) -> str:
        name = job.path.stem + job.level_words if self.name_titles else ""
        return ": ".join(filter(None, ["" if self.report else self.title, name]))

    def _extras(self, job: Job) -> str:
        is_corrected = job.correction or self.settings.correction is not None
        return self.extras + " board" * bool(is_corrected)

    def _tell(self, outcome: Outcome) -> None:
        interrupts.check()
        if not (self.settings.solve or self.as_json):
            outcome = _checked_as_text(outcome)
        self.summary.add(outcome)
        if outcome.piped:
            sys.stdout.buffer.write(outcome.piped)
            sys.stdout.buffer.flush()
        if self.as_json:
            print(json.dumps(outcome.to_json()), flush=True)
        elif self.single or self.watch or not has_no_board(outcome.result):
            with redirect_stdout(sys.stderr if self.destination and self.destination.piped else sys.stdout):
                self._show(outcome)
        _tell_removal(outcome.removed)
        if outcome.leftovers:
            note(f"Left from an earlier picture: {', '.join(map(str, outcome.leftovers))}")
        if self.board_file:
            _save_board(outcome, self.board_file)

    def _show(self, outcome: Outcome) -> None:
        from watersort.cli import show

        if not self.settings.solve:
            show.as_text_board(outcome, titled=not self.single, printed=not self.board_file)
        elif self.single or (outcome.result.plan and not outcome.images):  # the text is then the only plan
            show.in_full(outcome, self.settings.hint, titled=not self.single)
        else:
            show.in_brief(outcome)

    def _write_gallery(self) -> Path | None:
        if not self.report:
            return None
        from watersort.batch.gallery import write_gallery

        with ending_on_error():
            return write_gallery(self.report, self.title, self.summary)


def _checked_as_text(outcome: Outcome) -> Outcome:
    """A failure in place of a board from JSON whose names no text board can hold."""
    try:
        refuse_keys_as_names(outcome.result.board.colours if outcome.result.board else ())
    except InputError as error:
        return replace(outcome, result=Result(outcome.job.name, Status.ERROR, str(error)))
    return outcome


def _save_board(outcome: Outcome, path: Path) -> None:
    """Write what `read` found, as JSON or as a text board, by the file's name."""
    from watersort.cli import show

    text, board = show.board_text(outcome), outcome.result.board
    if path.suffix.lower() == ".json":  # it has no comments, to say that a board is only a guess
        text = json.dumps(board.to_json()) + "\n" if board else None
    if not text:
        if outcome.result.guess:
            note(f"{path} was not written: a guess needs --debug and a .txt name")
        return
    if path.name.endswith(corrections.ENDING):
        corrections.write_correction(outcome.job, path, text, is_picture=bool(outcome.result.size))
    else:
        write_all([(path, text.encode())])
    note(f"Board: {path}")


def _tell_removal(path: Path | None) -> None:
    if path:
        note(f"Removed {path}: its input has changed, and now has no plan")
