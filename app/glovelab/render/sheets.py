"""Any widget's result as plain rectangular tables, for a spreadsheet.

Single values go to `summary`. Each list is a table, and parallel lists share one. A list inside a row is a
table too, whose rows begin by naming the row they came from.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import islice
from typing import Any

from pydantic import BaseModel

from glovelab.widgets.core.widget import Result

Row = dict[str, Any]

SUMMARY = "summary"
_FEW_KEYS = 12
_ENOUGH_TO_NAME = 3


def sheets(result: Result) -> dict[str, list[Sequence[Any]]]:
    """Each table by its name, headings first."""
    tables: dict[str, list[Sequence[Any]]] = {}
    for name, rows in _Tables(result).rows.items():
        headings = list({heading: None for row in rows for heading in row})
        tables[name] = [headings, *([row.get(heading) for heading in headings] for row in rows)]
    return tables


def sheet_names(result: Result) -> list[str]:
    """The names alone, found from the first few rows of each table. A page asks at every move of a slider."""
    return list(_Tables(result, _ENOUGH_TO_NAME).rows)


def sheet_title(name: str) -> str:
    """A table's name for a menu: "with_biases.losses" gives "With biases: losses"."""
    if name == SUMMARY:
        return "Summary and settings"
    return name.removesuffix(".values").replace("_", " ").replace(".", ": ").capitalize()


class _Tables:
    def __init__(self, result: Result, most: int | None = None) -> None:
        self.most = most
        self.rows: dict[str, list[Row]] = defaultdict(list)
        found = {name: value for name, value in _leaves(result) if name != "settings"}
        singles = {name: value for name, value in found.items() if _is_single(value)}
        self._add_lists(found, "", {})
        singles |= {f"settings.{name}": value for name, value in result.settings.items()}
        self.rows[SUMMARY] = [{"name": name, "value": value} for name, value in singles.items()]

    def _add_lists(self, found: Row, path: str, origin: Row) -> None:
        lists = {name: value for name, value in found.items() if not _is_single(value) and len(value)}
        columns = {name: value for name, value in lists.items() if _is_column(value)}
        labels = [value for value in columns.values() if isinstance(value[0], str)]
        alike: dict[int, Row] = defaultdict(dict)
        for name, value in lists.items():
            if name in columns:
                alike[len(value)][name] = value
            else:
                self._add_rows(path + name, value, origin, labels)
        for group in alike.values():
            # Two lists of words are seldom parallel, however long they are.
            wordy = all(isinstance(column[0], str) for column in group.values())
            for each in [{name: group[name]} for name in group] if wordy else [group]:
                self._add_columns(path, each, origin)

    def _add_columns(self, path: str, columns: dict[str, Sequence[Any]], origin: Row) -> None:
        labelled = any(isinstance(column[0], str) for column in columns.values())
        rows = self.rows[(path + next(iter(columns))).removesuffix(".value")]
        for number, cells in enumerate(islice(zip(*columns.values(), strict=True), self.most), 1):
            place = {} if labelled else {"number": number}
            rows.append(_joined(origin | place, dict(zip(columns, cells, strict=True))))

    def _add_rows(self, path: str, items: Any, origin: Row, labels: list[Sequence[str]]) -> None:
        keyed = isinstance(items, Mapping)
        names = items if keyed else next((each for each in labels if len(each) == len(items)), None)
        pairs = zip(names or range(1, len(items) + 1), items.values() if keyed else items, strict=True)
        for name, item in islice(pairs, self.most):
            key = {"name" if names else "number": name}
            if _is_column(item) and not keyed:  # a row of a matrix
                across = next((each for each in reversed(labels) if len(each) == len(item)), None)
                # Headings made of the reader's words could be "name" or "number", but never this.
                corner = {"row \\ column": name}
                headings = across or map(str, range(1, len(item) + 1))
                self.rows[path].append(origin | corner | dict(zip(headings, item, strict=True)))
                continue
            found = dict(_leaves(item, in_row=True)) if _parts(item) else {"value": item}
            cells = {heading: value for heading, value in found.items() if _is_single(value)}
            named = not keyed and isinstance(next(iter(cells.values()), None), str | int)
            row = _joined(origin, cells if named else _joined(key, cells))
            if cells:
                self.rows[path].append(row)
            self._add_lists(found, f"{path}.", dict(islice(row.items(), len(origin) + 1)))


def _joined(first: Row, second: Row) -> Row:
    """Two rows end to end, with neither losing a cell to a heading of the same name."""
    return first | {f"its {name}" if name in first else name: value for name, value in second.items()}


def _is_single(value: Any) -> bool:
    return not isinstance(value, list | tuple | dict) and _parts(value) is None


def _is_column(value: Any) -> bool:
    return isinstance(value, list | tuple) and _parts(value) is None and all(map(_is_single, value[:3]))


def _parts(value: Any) -> list[str] | None:
    """The names of a record's fields, or None if this is no record."""
    if isinstance(value, BaseModel):
        kind = type(value)
        shown = [name for name, info in kind.model_fields.items() if not info.exclude]
        return [*shown, *kind.model_computed_fields]
    if isinstance(value, tuple):
        return getattr(value, "_fields", None)
    return [field.name for field in fields(value)] if is_dataclass(value) else None


def _leaves(record: Any, prefix: str = "", *, in_row: bool = False) -> Iterator[tuple[str, Any]]:
    """A record's values and lists, with those of the records inside it under dotted names."""
    for part in _parts(record) or ():
        name, value = prefix + part, getattr(record, part)
        if _parts(value):
            yield from _leaves(value, f"{name}.", in_row=in_row)
        elif isinstance(value, tuple) and len(value) == 2 and _is_column(value):
            yield from ((f"{name}.{number}", each) for number, each in enumerate(value, 1))
        elif in_row and isinstance(value, dict) and len(value) <= _FEW_KEYS and _is_column([*value.values()]):
            yield from ((f"{name}.{key}", each) for key, each in value.items())
        else:
            yield name, value
