"""Turning a table that has time across the top."""

from ddcrp.files.cells import is_period
from ddcrp.files.errors import counted
from ddcrp.files.layout import Layout
from ddcrp.files.names import distinct_names


def with_time_downwards(layout: Layout) -> Layout:
    """If most columns are headed by years or dates, each row becomes a column, named by its label."""
    periods = [j for j, name in enumerate(layout.names) if is_period(name)]
    if len(periods) < 3 or 2 * len(periods) < len(layout.names):
        return layout
    labels = [cells for j, cells in enumerate(layout.columns) if not is_period(layout.names[j])]
    label = max(labels, key=lambda cells: len(set(cells)), default=[f"line {k}" for k in layout.lines])
    times = tuple(layout.names[j] for j in periods)
    series = zip(*(layout.columns[j] for j in periods), strict=True)
    note = f"Time runs across the file, so each of its {counted(len(times), 'period')} became a row."
    return Layout(
        names=distinct_names(["year" if times[0].isdecimal() else "date", *label]),
        columns=[times, *series],
        lines=[layout.header_line] * len(times),
        notes=[*layout.notes, note],
        header_line=layout.header_line,
        column_lines=[layout.header_line, *layout.lines],
    )
