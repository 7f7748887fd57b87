"""A run's hidden folder: its table, its latest passes, and its results until all of them are whole.

Nothing in it is forced to disk as the run goes, because that would take longer than a pass. Instead each
part carries a checksum, and passes are saved to two files in turn, so that the older outlives a torn write.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import atomically
from glovelab.glove.kernels.blocks import PackedCells

FORMAT = 1
FOLDER = ".unfinished"

_PLAN = "plan.json"
_CHUNK = 1 << 24


def can_resume(out: Path) -> bool:
    return os.path.exists(out / FOLDER / _PLAN)  # noqa: PTH110 (it never raises, whatever `out` is)


class Workspace:
    """Use it in a `with` block, which keeps other runs out. It is removed unless a run can resume from it."""

    def __init__(self, out: Path) -> None:
        self.out, self.folder = out, out / FOLDER
        self._plan = self.folder / _PLAN
        self._lock = FileLock(self.folder / "lock", timeout=0)

    def __enter__(self) -> "Workspace":
        if self.out.exists() and not self.out.is_dir():
            raise GloveLabError(f"{self.out} is a file, but the results need a folder.", setting="out")
        self._made_out = not self.out.exists()
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise GloveLabError(f"Another run is writing to {self.out}.", setting="out") from None
        return self

    def __exit__(self, *_: object) -> None:
        finished = not self.resumable
        if finished:
            self.clear()
        self._lock.release()
        if finished:
            shutil.rmtree(self.folder, ignore_errors=True)
            if self._made_out and not any(self.out.iterdir()):
                self.out.rmdir()

    @property
    def resumable(self) -> bool:
        return can_resume(self.out)

    def clear(self) -> None:
        self._plan.unlink(missing_ok=True)
        for path in self.folder.iterdir():
            if path.name != "lock":
                path.unlink()

    def save_plan(self, plan: dict[str, Any]) -> None:
        """From here on the run can be resumed."""
        with atomically(self._plan) as draft:
            draft.write_text(json.dumps({"format": FORMAT, **plan}), "utf-8")

    def plan(self) -> dict[str, Any]:
        try:
            plan = json.loads(self._plan.read_bytes())
        except ValueError:
            raise self._damaged() from None
        if not isinstance(plan, dict) or plan.pop("format", None) != FORMAT:
            raise GloveLabError(
                f"The run in {self.out} was begun by another version. Start again with --overwrite."
            )
        return plan

    def save(self, name: str, array: NDArray[Any]) -> int:
        """Store an array, and return the checksum that `load` and `verify` ask for."""
        (self.folder / name).write_bytes(_bytes(array).data)
        return _checksum([array])

    def verify(self, name: str, checksum: int) -> None:
        path = self.folder / name
        if not path.is_file() or _file_checksum(path) != checksum:
            raise self._damaged()

    def load(self, name: str, kind: Any) -> NDArray[Any]:
        return np.fromfile(self.folder / name, kind)

    def set_aside(self, name: str, arrays: Sequence[NDArray[Any]]) -> Callable[[], list[NDArray[Any]]]:
        """Move arrays out of memory, and return the function that brings them back, once."""
        kinds = {f"{name}-{number}": array.dtype for number, array in enumerate(arrays)}
        for part, array in zip(kinds, arrays, strict=True):
            (self.folder / part).write_bytes(_bytes(array).data)

        def bring_back() -> list[NDArray[Any]]:
            loaded = [self.load(part, kind) for part, kind in kinds.items()]
            for part in kinds:
                (self.folder / part).unlink()
            return loaded

        return bring_back

    def save_pass(self, arrays: Sequence[NDArray[Any]], losses: Sequence[float]) -> None:
        """Store the whole state of a walk: its arrays, its losses, their number, and a checksum."""
        parts = [*arrays, np.array(losses), np.array([len(losses)])]
        path = self.folder / f"pass-{len(losses) % 2}"
        with path.open("r+b" if path.exists() else "wb") as out:  # Writing over is quicker than writing anew.
            out.writelines(_bytes(part).data for part in [*parts, np.array([_checksum(parts)], np.uint64)])
            out.truncate()

    def load_pass(self, arrays: Sequence[NDArray[Any]]) -> list[float]:
        """Read the latest whole pass into `arrays`, and return the losses up to it. There may be none."""
        size, whole = sum(array.nbytes for array in arrays), {}
        for path in self.folder.glob("pass-?"):
            passes, odd = divmod(path.stat().st_size - size - 16, 8)
            if passes > 0 and not odd:
                stated, checksum = np.fromfile(path, np.uint64, offset=size + 8 * passes).tolist()
                if (
                    stated == passes and _file_checksum(path) == 2 * checksum % 2**64
                ):  # The file holds it too.
                    whole[passes] = path
        if not whole:
            return []
        with whole[max(whole)].open("rb") as source:
            for array in arrays:
                source.readinto(_bytes(array).data)
            return np.frombuffer(source.read(8 * max(whole))).tolist()

    def publish(self, names: Sequence[str], *, stale: Iterable[str]) -> None:
        """Move finished results into the output folder. The last is the record that vouches for the rest."""
        for name in names:
            with (self.folder / name).open("rb+") as written:
                os.fsync(written.fileno())
        for name in [names[-1], *stale]:
            (self.out / name).unlink(missing_ok=True)
        for name in names:
            (self.folder / name).replace(self.out / name)
        self.clear()

    def _damaged(self) -> GloveLabError:
        return GloveLabError(f"The unfinished run in {self.out} is damaged. Start again with --overwrite.")


class MappedCells:
    """Cells in a file. Each block is mapped only while it is walked, so memory holds one at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __getitem__(self, span: slice) -> PackedCells:
        if span.start == span.stop:
            return np.empty(0, np.uint64)
        return np.asarray(
            np.memmap(self.path, np.uint64, "c", 8 * int(span.start), int(span.stop - span.start))
        )


def _bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def _checksum(arrays: Iterable[NDArray[Any]]) -> int:
    """The sum of the bytes taken eight at a time, which costs no more than reading them."""
    total = 0
    for raw in map(_bytes, arrays):
        even = len(raw) // 8 * 8
        total += int(raw[:even].view(np.uint64).sum()) + int(raw[even:].sum())
    return total % 2**64


def _file_checksum(path: Path) -> int:
    with path.open("rb") as source:
        return _checksum(np.frombuffer(block, np.uint8) for block in iter(lambda: source.read(_CHUNK), b""))
