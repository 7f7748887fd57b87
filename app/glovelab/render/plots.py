"""A figure as HTML: the specification for Plotly, its summary, and its numbers as a table."""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import islice
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from glovelab.plotting.figures import Figure, Spec, short_number

MAX_TABLE_ROWS = 80
_HYPHEN_AS_MINUS = re.compile(r"(?<= )-(?=\d)")


def plot(figure: Figure) -> Markup:
    """Return a <figure> element that holds the Plotly specification, a summary and a table of the data."""
    spec = {"data": figure.traces, "layout": figure.layout, "picks": figure.picks}
    encoded = to_json(spec, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()
    title, summary = escape(figure.title), escape(_HYPHEN_AS_MINUS.sub("−", figure.summary))
    return Markup(
        f"<figure class=\"plot\" data-figure='{escape(encoded, quote=False).replace(chr(39), '&#39;')}'>"
        f"<figcaption>{title}</figcaption>"
        f'<div class="canvas" data-keep aria-hidden="true" style="--height:{figure.height}px"></div>'
        f'<div class="plot-foot"><p class="summary">{summary}</p><details><summary>Data</summary>'
        f'<div class="scroll" tabindex="0" role="group" aria-label="Data: {title}">'
        f"{_data_table(figure)}</div>"
        "</details></div></figure>"
    )


def _data_table(figure: Figure) -> str:
    """Return the figure's data as an HTML table of at most MAX_TABLE_ROWS rows."""
    headings, *rows = figure.table or list(_rows_from_traces(figure))
    head = "".join(f'<th scope="col">{escape(str(heading))}</th>' for heading in headings)
    body = "".join(f"<tr><td>{'<td>'.join(map(_format_cell, row))}" for row in rows[:MAX_TABLE_ROWS])
    note = "<caption>The first rows only.</caption>" if len(rows) > MAX_TABLE_ROWS else ""
    return f"<table>{note}<thead><tr>{head}</thead><tbody>{body}</tbody></table>"


def _format_cell(value: Any) -> str:
    """Return a table cell's HTML. None and NaN give an empty cell."""
    if isinstance(value, str):
        return escape(value)
    return "" if value is None or value != value else short_number(value)


def _rows_from_traces(figure: Figure) -> Iterator[Sequence[Any]]:
    """Yield the headings, then a row for each point. Each trace gets an equal share of the rows."""
    x, y = (figure.layout.get(f"{axis}axis", {}).get("title", {}).get("text") for axis in "xy")
    traces = [trace for trace in figure.traces if trace.get("hoverinfo") != "skip"]
    has_third_value = any("z" in trace or isinstance(trace.get("text"), list) for trace in traces)
    yield ["Series", unescape(x or "x"), unescape(y or "y"), "Shows"][: 3 + has_third_value]
    for trace in traces:
        for point in islice(_points(trace), MAX_TABLE_ROWS // len(traces) + 1):
            row = [trace.get("name", ""), *point][: 3 + has_third_value]
            yield [unescape(value) if isinstance(value, str) else value for value in row]


def _points(trace: Spec) -> Iterator[tuple[Any, Any, Any]]:
    """Yield (x, y, z) for each defined cell of a heatmap, or (x, y, text) for each point of other traces."""
    if "z" in trace:
        for index, row in enumerate(trace["z"]):
            y = trace["y"][index] if "y" in trace else index
            for x, z in zip(trace.get("x", range(len(row))), row, strict=False):
                if z is not None and z == z:
                    yield x, y, z
        return
    length = max(len(trace.get(axis, ())) for axis in "xy")
    columns = (trace.get(name) for name in ("x", "y", "text"))
    yield from zip(
        *([None] * length if isinstance(column, str | None) else column for column in columns), strict=False
    )
