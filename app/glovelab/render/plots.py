"""A figure as HTML: the specification for Plotly, its summary, and its numbers as a table."""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import islice
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from glovelab.widgets.core.figures import Figure, Spec, short

TABLE_ROWS = 80
_HYPHEN_AS_MINUS = re.compile(r"(?<= )-(?=\d)")


def plot(figure: Figure) -> Markup:
    spec = {"data": figure.traces, "layout": figure.layout, "picks": figure.picks}
    encoded = to_json(spec, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()
    title, summary = escape(figure.title), escape(_HYPHEN_AS_MINUS.sub("−", figure.summary))
    return Markup(
        f"<figure class=\"plot\" data-figure='{escape(encoded, quote=False).replace(chr(39), '&#39;')}'>"
        f"<figcaption>{title}</figcaption>"
        f'<div class="canvas" data-keep aria-hidden="true" style="--height:{figure.height}px"></div>'
        f'<div class="plot-foot"><p class="summary">{summary}</p><details><summary>Data</summary>'
        f'<div class="scroll" tabindex="0" role="group" aria-label="Data: {title}">{_table(figure)}</div>'
        '</details><span class="plot-tools" data-keep></span></div></figure>'
    )


def _table(figure: Figure) -> str:
    headings, *rows = figure.table or list(_from_traces(figure))
    head = "".join(f'<th scope="col">{escape(str(heading))}</th>' for heading in headings)
    body = "".join(f"<tr><td>{'<td>'.join(map(_cell, row))}" for row in rows[:TABLE_ROWS])
    note = "<caption>The first rows only.</caption>" if len(rows) > TABLE_ROWS else ""
    return f"<table>{note}<thead><tr>{head}</thead><tbody>{body}</tbody></table>"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return escape(value)
    return "" if value is None or value != value else short(value)


def _from_traces(figure: Figure) -> Iterator[Sequence[Any]]:
    """A row a point, with each trace given an equal share of the rows."""
    x, y = (figure.layout.get(f"{axis}axis", {}).get("title", {}).get("text") for axis in "xy")
    traces = [trace for trace in figure.traces if trace.get("hoverinfo") != "skip"]
    noted = any("z" in trace or isinstance(trace.get("text"), list) for trace in traces)
    yield ["Series", unescape(x or "x"), unescape(y or "y"), "Shows"][: 3 + noted]
    for trace in traces:
        for point in islice(_points(trace), TABLE_ROWS // len(traces) + 1):
            row = [trace.get("name", ""), *point][: 3 + noted]
            yield [unescape(value) if isinstance(value, str) else value for value in row]


def _points(trace: Spec) -> Iterator[tuple[Any, Any, Any]]:
    if "z" in trace:
        for number, row in enumerate(trace["z"]):
            y = trace["y"][number] if "y" in trace else number
            for x, z in zip(trace.get("x", range(len(row))), row, strict=False):
                if z is not None and z == z:
                    yield x, y, z
        return
    length = max(len(trace.get(axis, ())) for axis in "xy")
    columns = (trace.get(name) for name in ("x", "y", "text"))
    yield from zip(*([None] * length if isinstance(c, str | None) else c for c in columns), strict=False)
