"""Home Assistant's history: the CSV download, the REST API's JSON, and the recorder's SQLite file.

All three become rows of an entity, a state, times in UTC and, where known, attributes as JSON.
"""

import json
import re
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pandas as pd

from dwellsim._base.errors import InputError
from dwellsim.recording.cleaning import lines_where
from dwellsim.recording.columns import as_text, recoded, spread
from dwellsim.recording.model import ACTIVE_VALUES, IDLE_VALUES, Repairs
from dwellsim.recording.names import kind_of_device_class
from dwellsim.recording.table import match_titles, pick, require_filled
from dwellsim.recording.times import parse_times

MAX_ROWS = 20_000_000
_TITLES = {
    "sensor": ("entity id",),
    "value": ("state",),
    "changed": ("last changed ts", "last changed"),
    "updated": ("last updated ts", "last updated"),
    "local": ("time", "timestamp"),  # In a table that somebody made from the history.
    "attributes": ("shared attrs", "attributes"),
    "kind": ("device class",),
    "title": ("friendly name",),
    "room": ("room", "area"),
    "label": ("label", "activity"),
}


def is_history(table: pd.DataFrame) -> bool:
    found = match_titles(table, _TITLES).keys()
    is_local = "local" in found and "date" not in map(str.lower, map(str, table))
    return {"sensor", "value"} <= found and bool(is_local or found & {"changed", "updated"})


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def from_table(
    table: pd.DataFrame, path: Path, timezone: str | None, repairs: Repairs
) -> pd.DataFrame:
    """The rows as events. `history` says "snapshot" for the states that an export starts with."""
    rows = pick(table, match_titles(table, _TITLES), path)
    require_filled(rows, path, "sensor")
    is_utc = "changed" in rows or "updated" in rows
    # The recorder leaves last_changed empty where it is the same as last_updated.
    first, *others = (as_text(rows.pop(n)) for n in ("changed", "updated", "local") if n in rows)
    texts = first.mask(first == "", others[0]) if others else first
    rows["time"] = parse_times(texts, path, timezone, repairs, utc=is_utc)
    if "attributes" in rows:
        latest = rows[rows["attributes"].str.len() > 2].drop_duplicates("sensor", keep="last")
        known = dict(zip(latest["sensor"], latest["attributes"], strict=True))
        for name, key in (("kind", "device_class"), ("title", "friendly_name")):
            rows[name] = recoded(rows["sensor"], partial(_attribute, known, key))
    if "kind" in rows:
        latest = rows[rows["kind"] != ""].drop_duplicates("sensor", keep="last")
        stated = latest.reindex(columns=["sensor", "kind", "title"], fill_value="").to_numpy()
        kinds = {row[0]: kind_of_device_class(*row) for row in stated}
        rows["kind"] = recoded(rows["sensor"], lambda entity: kinds.get(entity, ""))
    # The history gives every entity's earlier state the time at which the export starts.
    at_start = rows["time"] == rows["time"].min()
    is_snapshot = at_start.to_numpy() & (rows["sensor"][at_start].nunique() > 1)
    return rows.assign(history=spread(["state", "snapshot"], is_snapshot * 1, rows.index))


def json_table(text: str, path: Path) -> pd.DataFrame | None:
    """None where the text is not a JSON list. In place of lines, the states are numbered."""
    if not re.match(r"\s*\[\s*[\[{\]]", text):
        return None
    rows = []
    try:
        for states in json.loads(text):
            for state in states if isinstance(states, list) else [states]:
                # With minimal_response, only an entity's first state has its id and attributes.
                entity = state.get("entity_id") or states[0]["entity_id"]
                about = json.dumps(state.get("attributes") or {})
                rows.append((entity, state["state"], state["last_changed"], about))
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON: {error.msg}", path, error.lineno) from None
    except (KeyError, TypeError, AttributeError, RecursionError, ValueError):
        cause = "is JSON, but not Home Assistant's history of entity_id, state and last_changed"
        raise InputError(cause, path) from None
    return _numbered(
        pd.DataFrame(rows, columns=["entity_id", "state", "last_changed", "attributes"])
    )


def database_table(path: Path) -> pd.DataFrame:
    """The file is opened read-only, so Home Assistant may be running."""
    # Without a write-ahead log nobody is writing, and `immutable` keeps SQLite from making one.
    mode = "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as database:
            columns = {row[1] for row in database.execute("PRAGMA table_info(states)")}
            if database.execute("SELECT count(*) FROM states").fetchone()[0] > MAX_ROWS:
                raise InputError(f"has more than the limit of {MAX_ROWS:,} states", path)
            # Attributes, then times, then entity ids moved in releases of 2022 and 2023.
            entity, attributes, tables = "states.entity_id", "attributes", "states"
            if "metadata_id" in columns:
                entity = "states_meta.entity_id"
                tables += " JOIN states_meta USING (metadata_id)"
            suffix = "_ts" * ("last_updated_ts" in columns)
            time = f"coalesce(last_changed{suffix}, last_updated{suffix})"
            query = f"SELECT {entity} entity_id, state, {time} last_changed FROM {tables}"
            parts = pd.read_sql(f"{query} ORDER BY state_id", database, chunksize=200_000)
            table = pd.concat((part.astype("str") for part in parts), ignore_index=True)
            latest = f"SELECT max(state_id) FROM {tables} WHERE state != '' GROUP BY {entity}"
            if "attributes_id" in columns:
                attributes = "coalesce(shared_attrs, attributes)"
                tables += " LEFT JOIN state_attributes USING (attributes_id)"
            query = f"SELECT {entity}, {attributes} FROM {tables} WHERE state_id IN ({latest})"
            known = dict(database.execute(query))
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        cause = f"is not the database of Home Assistant's recorder: {error.__cause__ or error}"
        raise InputError(cause, path) from None
    if table.empty:
        raise InputError("holds no events", path)
    entities = table["entity_id"].drop_duplicates(keep="last")
    return _numbered(table.assign(attributes=entities.map(known)))


def changes_only(events: pd.DataFrame, paths: list[Path], repairs: Repairs) -> pd.DataFrame:
    """A changed attribute, a restart and a spell of `unavailable` all say the state again."""
    coded = events[["episode", "sensor"]].assign(value=events["value"].cat.codes)
    before = coded.groupby(["episode", "sensor"])["value"].shift()
    is_same = ((coded["value"] == before) & (events["history"] != "")).to_numpy()
    if is_same.any():
        repairs.add_lines("rows that change no state dropped", *lines_where(is_same, events, paths))
    return events[~is_same]


def without_snapshot(
    events: pd.DataFrame, kinds: dict[str, str], path: Path, repairs: Repairs
) -> pd.DataFrame:
    """A snapshot is no activity, except that a mat, a device or a light is in use from then on."""
    first = events[events["history"] == "snapshot"]
    is_lasting = first["sensor"].map(kinds).isin(["pressure", "device", "light"])
    is_state = first["value"].isin(IDLE_VALUES) | (first["value"].isin(ACTIVE_VALUES) & ~is_lasting)
    repairs.add("states at the start of the export not taken for events", path.name, is_state.sum())
    return events.drop(first.index[is_state]).reset_index(drop=True)


def _numbered(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.set_axis(rows.index + 1).astype("str").fillna("")


def _attribute(known: dict[str, str], key: str, entity: str) -> str:
    try:
        return str(json.loads(known.get(entity, "{}")).get(key) or "")
    except (ValueError, AttributeError, RecursionError):
        return ""
