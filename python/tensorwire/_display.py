"""A data set's repr. It looks at a few records only, and says so."""

from __future__ import annotations

import html
from typing import Any

from ._errors import TensorwireError, printable
from ._source import Source

RECORDS_SEEN = 100
MOST_FEATURES = 50


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def range_text(sizes: dict[str, int] | None) -> str:
    if sizes is None:
        return "0"
    return str(sizes["min"]) if sizes["min"] == sizes["max"] else "{min} to {max}".format(**sizes)


def feature_row(feature: dict[str, Any], records: int) -> tuple[str, str, str]:
    kind, length = feature["kind"] or "no kind", f"length {range_text(feature['length'])}"
    if declared := feature.get("tfds"):
        kind, length = declared["dtype"], f"shape {declared['shape']}"
    if "steps" in feature:
        length = f"{range_text(feature['steps'])} steps of {length}"
    if feature["present"] < records:
        length += f", in {feature['present']} of them"
    return printable(feature["name"]), kind, length


def describe(source: Source) -> tuple[str, str, list[tuple[str, str, str]]]:
    """A title, a caption, and a row for each feature."""
    core = source.core()
    files = core.files
    parts = [files[0] + (f" and {plural(len(files) - 1, 'more file')}" if files[1:] else "")]
    if "where" in source.settings:
        parts.append(f"where {source.settings['where']}")
    if source.known_index is not None:
        parts.append(plural(source.known_index.size, "record"))
    title = printable(f"tensorwire.Dataset({', '.join(parts)})")
    if source.pipes():
        return title, "", []
    try:
        # Without the filter, which might search far.
        peek = {"limit": RECORDS_SEEN, "where": None, "on_warning": None, "on_damage": None}
        schema = core.schema(source.settings | peek)
    except TensorwireError as error:
        return title, str(error), []
    features = [*schema["features"], *schema["featureLists"]]
    rows = [feature_row(feature, schema["records"]) for feature in features[:MOST_FEATURES]]
    if features[MOST_FEATURES:]:
        rows.append((f"and {len(features) - MOST_FEATURES:,} more", "", ""))
    seen = plural(schema["records"], "record")
    caption = f"stored in the first {seen}:" if rows else f"no features in the first {seen}"
    return title, caption, rows


def as_text(source: Source) -> str:
    title, caption, rows = describe(source)
    widths = [max((len(row[i]) for row in rows), default=0) for i in (0, 1)]
    lines = [f"  {name:{widths[0]}}  {kind:{widths[1]}}  {size}" for name, kind, size in rows]
    return "\n".join(line.rstrip() for line in [title, caption, *lines] if line)


def as_html(source: Source) -> str:
    title, caption, rows = describe(source)
    cell = '<td style="text-align: left">{}</td>'.format
    body = "".join(f"<tr>{''.join(cell(html.escape(text)) for text in row)}</tr>" for row in rows)
    head = f"<p><code>{html.escape(title)}</code><br>{html.escape(caption)}</p>"
    return f"<div>{head}<table>{body}</table></div>"
