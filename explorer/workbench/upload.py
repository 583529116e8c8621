"""The sheet in which a visitor pastes or uploads a table. What they give stays in their session's memory."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from ddcrp import files, fitting
from explorer.workbench.canvases import column_text
from explorer.workbench.limits import MOST_PAIRS
from explorer.workbench.source import Reach, Source, sentence

T = TypeVar("T")

PRIVACY = "Your data is held in memory for this tab alone, and never put in a link or on disk."
_MOST_PASTED = 1_000_000
_KINDS = {"time": "Time", "latlon": "On the globe", "coords": "In a plane"}
_KINDS |= {"graph": "Hops along the edges", "order": "The order of the rows"}
_AXES = {"time": ["Time column"], "latlon": ["Latitude", "Longitude"], "coords": ["x column", "y column"]}


@dataclass(frozen=True)
class Upload:
    """A `source` with its `reach`, or else the `problem` that stands in the way. `key` tells them apart."""

    key: Hashable
    source: Source | None = None
    reach: Reach | None = None
    problem: str = ""


def inputs() -> Upload | None:
    st.subheader("Your own data", anchor=False)
    st.caption(PRIVACY)
    file = _kept_file("A table: CSV, TSV, text or xlsx")
    with st.expander("Paste cells, or add an edge list"):
        pasted = st.text_area("Cells, with their header", disabled=file is not None, **_lasting("pasted"))
        edge_file = _kept_file("An edge list: a source and a target on each line")
    if file is None and not pasted.strip():
        st.session_state.pop("remembered", None)
        return None
    key = file.file_id if file else hashlib.sha256(pasted.encode(errors="replace")).hexdigest()
    alert = st.empty()
    try:
        if file is None and len(pasted) > _MOST_PASTED:
            raise ValueError(f"Pasted text is limited to {_MOST_PASTED:,} characters. Upload a file instead")
        return _ask(key, file, pasted, edge_file)
    except ValueError as error:
        if isinstance(error, files.AmbiguousError):
            return Upload(key, problem=f"{error.cause}. Say which under “File and columns…”")
        # A user's words are shown as text, never as Markdown.
        alert.container(border=True).text(sentence(error))
        return Upload(key, problem=sentence(error))


def _lasting(key: str) -> dict[str, Any]:
    """Makes a widget keep its value while the visitor is on another page."""
    return {"key": key, "persist_state": "session"}


def _kept_file(label: str) -> Any:
    """Streamlit empties an uploader that leaves the page, so the session keeps the file until it changes."""
    kept = st.session_state.setdefault("kept files", {})

    def keep() -> None:
        kept[label] = st.session_state[label]

    if st.file_uploader(label, key=label, on_change=keep) is None and kept.get(label) is not None:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.text(f"In use: {kept[label].name}")
        row.button("Remove", key=f"remove {label}", on_click=kept.pop, args=(label, None))
    return kept.get(label)


def _ask(key: str, file: Any, pasted: str, edge_file: Any) -> Upload:
    options = {name: st.session_state.get(f"{name} {key}") for name in ("sheet", "date_order", "decimal")}
    options = {name: answer for name, answer in options.items() if answer}
    table = _read(key, file.getvalue() if file else pasted.encode(errors="replace"), options)
    read = f"{key} {options} {edge_file and edge_file.file_id}"
    edges = edge_file and _remember("edges", read, lambda: files.read_edges(edge_file.getvalue(), table))
    found = f"Read {len(table.frame):,} rows" + ("." if edges is None else f" and {len(edges):,} edges.")
    st.text("\n".join([found, *table.notes]))
    st.code(_remember("head", read, lambda: _preview(table)), None)
    choices = _ask_columns(table, read, edges is not None)
    code = f"table = files.read_table({(file.name if file else 'pasted.txt')!r}, strict=False"
    code += "".join(f", {name}={answer!r}" for name, answer in options.items()) + ")\n"
    code += f"edges = files.read_edges({edge_file.name!r}, table)" if edge_file else "edges = None"
    source = Source(file.name if file else "Pasted cells", table, code, PRIVACY, edges, choices)
    return Upload((read, choices), source, _remember("reach", (read, choices), lambda: _reach(source)))


def _preview(table: files.Table) -> str:
    head = table.frame.head(3)
    return head.apply(column_text).to_string(index=False, max_cols=8)


def _read(key: str, data: bytes, options: dict[str, Any]) -> files.Table:
    """Reads the file, and asks whatever it leaves open."""
    sheet = {"sheet": options["sheet"]} if "sheet" in options else {}
    table = _remember("table", (key, str(sheet)), lambda: files.read_table(data, strict=False, **sheet))
    if len(table.sheets) > 1:
        st.selectbox(
            "Sheet", table.sheets, None, placeholder="The first with a table", **_lasting(f"sheet {key}")
        )
    doubts = {f.option: f for f in table.faults.values() if isinstance(f, files.AmbiguousError)}
    for option, doubt in doubts.items():
        st.text(f"{doubt.cause}.")
        st.radio(
            "Which is it?",
            list(doubt.answers),
            None,
            doubt.answers.__getitem__,
            **_lasting(f"{option} {key}"),
        )
    if options == sheet:
        return table
    return _remember("settled", (key, str(options)), lambda: files.read_table(data, strict=False, **options))


def _ask_columns(table: files.Table, read: str, graph: bool) -> fitting.Choices:
    guess = _remember("guess", read, lambda: fitting.choose_columns(table, fitting.Choices(), graph=graph))
    usable = _remember("usable", read, lambda: [name for name in table.frame if table.kind(name) != "text"])
    kinds = [kind for kind in _KINDS if graph or kind != "graph"]
    row = st.container(horizontal=True)
    kind = row.selectbox(
        "Distance", kinds, kinds.index(guess.kind), _KINDS.__getitem__, **_lasting(f"kind {read}")
    )
    choices = fitting.Choices(row_order=kind == "order" and guess.kind != "order")
    if kind in _AXES and usable:
        starts = guess.distance if kind == guess.kind else (usable * 2)[:2]
        axes = [
            row.selectbox(label, usable, usable.index(start), **_lasting(f"{label} {read}"))
            for label, start in zip(_AXES[kind], starts, strict=False)
        ]
        named: dict[str, Any] = {kind: axes[0] if kind == "time" else tuple(axes)}
        choices = fitting.Choices(**named)
    suggested = _remember(
        "values", (read, choices), lambda: fitting.choose_columns(table, choices, graph=graph)
    )
    values = tuple(
        st.multiselect("Values to cluster", usable, suggested.values, **_lasting(f"values {read} {choices}"))
    )
    if values == suggested.values:
        return choices
    if not values:
        raise ValueError("Choose at least one column of values")
    return replace(choices, values=values)


def _reach(source: Source) -> Reach:
    """The slider is centred on the decay that the library would start from."""
    model = fitting.build_model(source.table, source.choices, source.edges, most_pairs=MOST_PAIRS)
    decay = model.prior.decay
    scale = decay.parameter if decay and decay.parameter else 1.0
    return Reach(
        "Chosen columns", {}, scale, scale / 20, scale * 2000, model.unit, type(decay).__name__.lower()
    )


def _remember(name: str, key: Hashable, work: Callable[[], T]) -> T:
    """Keeps the latest outcome under each name in this visitor's session, and in no shared cache."""
    remembered = st.session_state.setdefault("remembered", {})
    if name not in remembered or remembered[name][0] != key:
        try:
            remembered[name] = (key, work())
        except ValueError as error:
            remembered[name] = (key, error)
    if isinstance(outcome := remembered[name][1], ValueError):
        raise outcome.with_traceback(None)
    return outcome
