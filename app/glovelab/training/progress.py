"""The callbacks through which a run reports its progress."""


class ProgressListener:
    """A listener that ignores every event. The command line overrides each method."""

    def begin(self, stage: str, total: float | None, done: float = 0) -> None:
        """Start a stage, and end the one before it. `total` is None if it is not known."""

    def advance(self, amount: float) -> None:
        """Add `amount` to the progress of the current stage."""

    def report(self, message: str) -> None:
        """Report a fact about the run."""

    def notice(self, message: str) -> None:
        """Warn of something that the user may not have meant."""

    def pass_finished(self, number: int, loss: float, cells: int, seconds: float) -> None:
        """Report a finished pass, after any checkpoint of it is written. `loss` is its Σ f·e²."""
