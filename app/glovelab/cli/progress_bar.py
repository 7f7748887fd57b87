"""A run's progress on standard error: a bar with the time left in a terminal, plain lines anywhere else."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from glovelab.cli.reporting import escape_controls
from glovelab.training.progress import ProgressListener


class _ProgressPrinter(ProgressListener):
    """A `ProgressListener` that updates a progress bar and prints messages above it."""

    def __init__(self, bar: Progress, quiet: bool) -> None:
        self.bar, self.quiet = bar, quiet
        self.task = bar.add_task("Starting", total=None)

    def begin(self, stage: str, total: float | None, done: float = 0) -> None:
        self.bar.remove_task(self.task)
        self.task = self.bar.add_task(stage, total=total, completed=int(done))

    def advance(self, amount: float) -> None:
        self.bar.advance(self.task, amount)

    def report(self, message: str) -> None:
        if not self.quiet:
            self.notice(message)

    def notice(self, message: str) -> None:
        self.bar.console.print(
            escape_controls(message), markup=False, emoji=False, highlight=False, soft_wrap=True
        )

    def pass_finished(self, number: int, loss: float, cells: int, seconds: float) -> None:
        self.report(f"Epoch {number}: loss {loss:,.4f}, cost {loss / 2 / cells:.6f}, {seconds:.2f} s.")


@contextmanager
def show_progress(*, quiet: bool) -> Iterator[ProgressListener]:
    """Yield a listener that prints a run's progress. With `quiet`, it prints only notices."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description:9}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=4)
    if console.is_terminal and not quiet:
        with bar:
            yield _ProgressPrinter(bar, quiet)
    else:
        yield _ProgressPrinter(bar, quiet)
