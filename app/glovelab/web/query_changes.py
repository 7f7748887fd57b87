"""How a control, a link or an example phrase changes a page's query.

`static/js/changes.js` does the same in a browser with scripts.
"""

import zlib
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

Query = dict[str, str]
Changes = Mapping[str, str | None]
"""New values by query parameter. None removes one."""

UNDO = "undo"
"""The parameter that lists what example phrases have changed, each with its value before. Blank is unset."""
EARLIER = "earlier"
"""The parameter that lists the settings chosen before the latest move. Those give way if they do not fit."""
SHOWN = "shown"
"""The parameter in which a form sends a checksum of the value that each of its controls started with."""


def changed(query: Mapping[str, str], changes: Changes, widget_id: str = "") -> Query:
    """Return the query with changes that the reader made, which no example phrase will undo."""
    return _settled(query, _with_consequences(changes, widget_id))


def with_example(query: Mapping[str, str], changes: Changes, widget_id: str, *, adds: bool) -> Query:
    """Return the query with an example's changes.

    Unless it `adds` to them, they take the place of what earlier examples did to its widget.
    """
    undone = {
        key: value or None
        for key, value in undo_of(query).items()
        if "." not in key or key.startswith(f"{widget_id}.")
    }
    before = _settled(query, {} if adds else undone)
    after = _merged(before, _with_consequences(changes, widget_id))
    displaced = {key: before.get(key, "") for key in before | after if before.get(key) != after.get(key)}
    return _merged(after, {UNDO: urlencode(displaced | undo_of(before)) or None})


def checksums(values: Mapping[str, str]) -> str:
    """Return the value of `SHOWN` for a form whose controls hold these values, by query parameter."""
    return ",".join(f"{key}:{_checksum(value)}" for key, value in values.items())


def submitted(query: Mapping[str, str]) -> tuple[Query, set[str]]:
    """Return a request's query without `EARLIER` and `SHOWN`, and the keys that were chosen earlier.

    A form sends all of its controls. Those that only show a default are left out, so that they stay defaults.
    """
    earlier = set(query.get(EARLIER, "").split(","))
    shown = dict(each.rpartition(":")[::2] for each in query.get(SHOWN, "").split(","))
    changes = {key: value for key, value in query.items() if key in shown and _checksum(value) != shown[key]}
    kept = _merged(query, dict.fromkeys([EARLIER, SHOWN, *(shown.keys() - earlier)]))
    return changed(kept, changes), earlier - changes.keys()


def _with_consequences(changes: Changes, widget_id: str) -> Changes:
    """Return the changes, with the removal of whatever would override them.

    Emptying the page's text removes it, which brings the corpus back.
    """
    overriding = [f"{widget_id}.{key}" for key in changes] + ["text"] * ("corpus" in changes)
    emptied = ["text"] * (changes.get("text") == "")
    return {**dict.fromkeys(overriding), **changes, **dict.fromkeys(emptied)}


def _settled(query: Mapping[str, str], changes: Changes) -> Query:
    """Return the query with the changes, and with their keys taken out of `UNDO`."""
    if UNDO not in query:
        return _merged(query, {**changes, UNDO: None})
    undo = {key: value for key, value in undo_of(query).items() if key not in changes}
    return _merged(query, {**changes, UNDO: urlencode(undo) or None})


def _merged(query: Mapping[str, str], changes: Changes) -> Query:
    return {key: value for key, value in {**query, **changes}.items() if value is not None}


def undo_of(query: Mapping[str, str]) -> Query:
    """Return each parameter that an example phrase has set, with its value before."""
    return dict(parse_qsl(query.get(UNDO, ""), keep_blank_values=True))


def _checksum(value: str) -> str:
    """Return a short checksum that is the same for any kind of line end, since browsers rewrite them."""
    return f"{zlib.crc32(repr(value.splitlines()).encode()):x}"
