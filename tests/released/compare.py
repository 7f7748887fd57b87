"""Shorten an observation to what is recorded, and find where a later one departs from the record."""

import math

PROSE = {
    "about", "claim", "command", "credit", "detail", "finding", "licence", "machine", "message", "ours",
    "paper", "path", "reason", "title", "url", "what",
}  # fmt: skip
"""Fields whose text may be reworded, or depends on the machine. Only their being text is recorded."""
TIMES = {"seconds", "estimated_seconds"}

RULES = {
    "all of": lambda recorded, now: set(recorded) <= set(now),
    "none but": lambda recorded, now: set(now) <= set(recorded),
    "at least": lambda recorded, now: now is None or (recorded is not None and now <= recorded),
    "at most": lambda recorded, now: now is None or (recorded is not None and now >= recorded),
}
"""Keys under which a value may loosen: a set that grows or shrinks, or a bound that widens."""

# Single-precision fits round differently from one processor to the next.
RELATIVE, ABSOLUTE = 1e-4, 1e-5


def all_of(items):
    return {"all of": sorted(set(items))}


def none_but(items):
    return {"none but": sorted(set(items))}


def shorten(value, field=""):
    """Round numbers to six figures, drop prose, and keep only the length, ends and sum of a long list."""
    if field in RULES:
        return value
    if isinstance(value, dict):
        return {key: shorten(item, key.rpartition(".")[2]) for key, item in value.items()}
    if isinstance(value, list):
        if len(value) <= (3 if any(isinstance(item, dict | list) for item in value) else 6):
            return [shorten(item, field) for item in value]
        kept = {"length": len(value), "ends": shorten([*value[:2], value[-1]], field)}
        if total := _absolute_sum(value):
            kept["sum"] = shorten(total, field)
        return kept
    if isinstance(value, str) and field in PROSE:
        return "<text>"
    if _is_number(value) and field in TIMES:
        return "<number>"
    return float(f"{value:.6g}") if isinstance(value, float) else value


def differences(recorded, now, path=""):
    """List each way in which `now` breaks the record. A key that only `now` has is an addition."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        found = []
        for key, value in recorded.items():
            if key not in now:
                found.append(f"{path}/{key} is gone")
            elif key not in RULES:
                found += differences(value, now[key], f"{path}/{key}")
            elif not RULES[key](value, now[key]):
                changed = sorted(set(value) ^ set(now[key])) if isinstance(value, list) else now[key]
                found.append(f"{path} breaks “{key}”: {changed}")
        return found
    if isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        return differences(dict(enumerate(recorded)), dict(enumerate(now)), path)
    return [] if _same(recorded, now) else [f"{path} was {recorded!r}, and is {now!r}"]


def _is_number(value):
    return type(value) in (int, float)


def _absolute_sum(value):
    """Numbers inside a dictionary are left out, so that a new field does not change the sum."""
    if isinstance(value, list):
        return sum(map(_absolute_sum, value))
    return abs(value) if _is_number(value) else 0


def _same(recorded, now):
    if _is_number(recorded) and _is_number(now) and float in (type(recorded), type(now)):
        return math.isclose(recorded, now, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return type(recorded) is type(now) and recorded == now
