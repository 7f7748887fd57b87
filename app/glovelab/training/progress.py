"""What a run tells whoever is watching it."""


class ProgressListener:
    """Hears of everything and does nothing. The command line overrides each method."""

    def begin(self, stage: str, total: float | None, done: float = 0) -> None:
        """A stage starts, and the one before it is over. `total` is None if it is not known."""

    def advance(self, amount: float) -> None:
        """So much more of the stage is done."""

    def report(self, message: str) -> None:
        """A fact about the run."""

    def notice(self, message: str) -> None:
        """Something that the user may not have meant."""

    def passed(self, number: int, loss: float, cells: int, seconds: float) -> None:
        """A pass is over, and is safe on disk. `loss` is its Σ f·e²."""
