"""What `train` or `count` was asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from glovelab.arguments import checked_integer
from glovelab.errors import GloveLabError
from glovelab.formats import cooccurrence_binary
from glovelab.formats.text_column import describes_tables
from glovelab.formats.text_file import checked_encoding
from glovelab.formats.vector_files import vector_files_in
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.glove.kernels.threads import cpu_count
from glovelab.glove.tokenize import Text
from glovelab.glove.vectors import Vectors
from glovelab.setting_spec import checked_boolean, require_setting
from glovelab.training import sources
from glovelab.training.outputs import COUNTED_RECORD, OUTPUT_FILES, TRAINED_RECORD
from glovelab.training.own_files import is_own_file
from glovelab.training.progress import ProgressListener
from glovelab.training.recipe import START_DEFAULTS, TUNED, Recipe, StaySettings, make_recipe


@dataclass(frozen=True)
class TrainingRequest:
    """The arguments of `train` or `count`.

    `settings` holds only those that were given. `text` is an alternative to `sources`.
    """

    sources: Sequence[Path] = ()
    text: Text | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    tokenised: bool = False
    """Whether `text` was made of lists of tokens, and so cannot be a table or markup."""
    plain: bool = False
    defaults: Recipe | None = None
    """As in `make_recipe`."""
    """The defaults for a text that is not small, unless `plain` is set."""
    encoding: str | None = None
    column: str | None = None
    """The heading or number of the column of text, if the sources are tables."""
    group_by: str | None = None
    """The column that has each row's topic."""
    start_from: Path | Vectors | None = None
    """Earlier vectors to begin at, or their file, folder or built-in name."""
    stay: bool = False
    stay_weight: float | None = None
    threads: int = field(default_factory=cpu_count)
    memory: str | float | None = None
    overwrite: bool = False
    listener: ProgressListener = field(default_factory=ProgressListener)

    def __post_init__(self) -> None:
        for name in ("plain", "overwrite", "stay"):
            checked_boolean(name, getattr(self, name))
        checked_encoding(self.encoding)
        # A program may pass half of an odd number of cores.
        threads = self.threads // 1 if isinstance(self.threads, float) else self.threads
        object.__setattr__(self, "threads", checked_integer("threads", threads))
        require_setting("threads", self.threads, self.threads >= 1, "at least 1")
        for name in ("column", "group_by"):
            value = getattr(self, name)
            is_valid = value is None or (isinstance(value, str) and bool(value.strip()))
            require_setting(name, value, is_valid, "a heading or a number")
        if self.group_by and not self.column:
            raise GloveLabError(
                "To group a table's rows, name its column of text too, with --column (in Python, column=).",
                setting="column",
            )
        if self.column and (self.text is not None or self.cells_file):
            given = "a counted matrix" if self.text is None else "text="
            raise GloveLabError(f"column is for files that are tables, not for {given}.", setting="column")
        if self.stay and self.start_from is None:
            raise GloveLabError(
                "stay needs vectors to stay near. Name them with --start-from (in Python, start_from=).",
                setting="stay",
            )
        if self.stay_weight is not None:
            if not self.stay:
                raise GloveLabError("stay_weight needs --stay (in Python, stay=True).", setting="stay_weight")
            StaySettings(stay_weight=self.stay_weight)

    @property
    def penalty_weight(self) -> float:
        """Mittens' μ, which is 0 unless the words are to stay."""
        weight = StaySettings.stay_weight if self.stay_weight is None else float(self.stay_weight)
        return weight if self.stay else 0.0

    @property
    def start_files(self) -> list[Path]:
        """The files that the earlier vectors may be read from."""
        if not isinstance(start := self.start_from, Path):
            return []
        return [start] if start.is_file() else vector_files_in(start)

    def recipe(self, settings: dict[str, Any], length: int = SMALL_TEXT_WORDS) -> Recipe:
        """Return a recipe with these settings, over this request's defaults for a text of `length` words."""
        if self.start_from is None or self.plain:
            return make_recipe(settings, plain=self.plain, length=length, defaults=self.defaults)
        defaults = replace(self.defaults or TUNED, **START_DEFAULTS)
        if length < SMALL_TEXT_WORDS:
            # The essay's defaults would hardly move the start, and a small text has no word to spare.
            defaults = replace(defaults, min_count=1, thin=0.0)
        return make_recipe(settings, plain=False, defaults=defaults)

    @property
    def cells_file(self) -> Path | None:
        """The path of the co-occurrence file, if the source is a table that is already counted."""
        found = [path for path in map(cooccurrence_binary.cells_file, self.sources) if path]
        if found and len(self.sources) > 1:
            raise GloveLabError(f"{found[0]} is a counted matrix, which cannot be mixed with other sources.")
        return found[0] if found else None

    def files(self, out: Path) -> list[Path]:
        """Return every file to be read.

        Of a source folder, a run's results and the earlier vectors are left out, and so is a README or the
        like beside tables.
        """
        if cells := self.cells_file:
            return [cells.with_name(VOCAB_FILE), cells]

        def is_result(path: Path) -> bool:
            if path.name not in OUTPUT_FILES:
                return False
            if path.parent.resolve() == out.resolve():
                return is_own_file(path)
            return any(path.with_name(record).exists() for record in (COUNTED_RECORD, TRAINED_RECORD))

        start_files = set(map(Path.resolve, self.start_files))

        def is_left_out(path: Path) -> bool:
            is_start = bool(start_files) and path.resolve() in start_files
            return is_start or is_result(path) or bool(self.column and describes_tables(path.name))

        return sources.text_files(self.sources, ignore=is_left_out)
