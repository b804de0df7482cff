"""What the index and the types of a pandas frame or series mean, in forms that the library reads."""

import math
from typing import Any

import numpy as np

from ._library import DataError

_SOURCES = ("source", "from", "node1", "src", "fromnodeid")
_TARGETS = ("target", "to", "node2", "dst", "tonodeid")
_COUNTERS = (None, "index", "sample", "samples", "row", "i", "n", "k", "unnamed: 0")
_EARLIEST_UNIX_TIME = 6e8
_MOST_SAMPLES = 500_000_000


def is_frame(data: Any) -> bool:
    """A series counts too."""
    return hasattr(data, "iloc") and hasattr(data, "index")


def _key(name: Any) -> str | None:
    return None if name is None else str(name).strip().lower()


def _has_text_names(frame: Any) -> bool:
    return any(isinstance(name, str) for name in frame.columns)


def _as_frame(data: Any) -> Any:
    return data.to_frame() if data.ndim == 1 else data.copy(deep=False)


def _in_plain_times(column: Any) -> Any:
    """Spans become seconds, and say so in their name. Periods become their starts, and dates lose their zone."""
    if column.dtype.kind == "m":
        stem = column.name.split("(")[0].strip() if isinstance(column.name, str) else "phase"
        return (column / np.timedelta64(1, "s")).rename(f"{stem} (s)")
    if column.dtype.name.startswith("period"):
        return column.dt.to_timestamp()
    return column.dt.tz_convert(None) if getattr(column.dtype, "tz", None) else column


def _has_time_column(frame: Any) -> bool:
    """By the rule for files: dates, or among several columns a rising one that is the first or is called time."""
    for place, (name, column) in enumerate(frame.items()):
        could_be = place == 0 or any(word in str(name).lower() for word in ("time", "mjd", "date", "stamp"))
        if frame.shape[1] > 1 and (column.dtype.kind == "M" or (could_be and column.is_monotonic_increasing)):
            return True
    return False


def _with_dropped_rows(frame: Any) -> Any:
    """An index that counts samples skips those that dropna() or a filter took out. They come back as gaps."""
    index = frame.index
    if len(index) < 3 or not index.is_unique or not (index.is_monotonic_increasing or index.is_monotonic_decreasing):
        return frame
    numbers = index.to_numpy(dtype=np.int64)
    places = np.abs(numbers - numbers[0])
    places //= np.gcd.reduce(places)  # Every tenth row is a record of its own, with no gaps.
    if places[-1] + 1 == len(index):
        return frame
    if places[-1] >= _MOST_SAMPLES:
        raise DataError("the index skips too many numbers to count samples; name it 'time', or drop it")
    return frame.set_axis(places, axis=0).reindex(range(places[-1] + 1))


def clock_readings(data: Any) -> tuple[Any, bool]:
    """A frame whose columns say all that the data did, and whether its names must be read, as a file's header is."""
    frame = _as_frame(data)
    if frame.index.nlevels > 1:
        raise DataError("the index has several levels; unstack() it, so that each clock has a column")
    columns = [_in_plain_times(column) for _, column in frame.items()]
    if any(new.dtype != old for new, old in zip(columns, frame.dtypes, strict=True)):
        frame = type(frame)(dict(enumerate(columns))).set_axis([column.name for column in columns], axis=1)

    index = frame.index
    is_unnamed = _key(index.name) in _COUNTERS
    counts_samples = is_unnamed and index.dtype.kind in "iu" and not index.min() >= _EARLIEST_UNIX_TIME
    if is_unnamed and _has_time_column(frame) and index.dtype.kind not in "mM":
        return frame, _has_text_names(frame) or any(kind.kind == "M" for kind in frame.dtypes)
    if counts_samples:
        return _with_dropped_rows(frame), _has_text_names(frame)
    stamps = _in_plain_times(index.to_series().rename("time" if is_unnamed else str(index.name)))
    if is_unnamed and stamps.dtype.kind == "O" and not _are_dates(stamps):
        return frame, _has_text_names(frame)
    frame.insert(0, stamps.name, stamps.to_numpy(), allow_duplicates=True)
    return frame, True


def _are_dates(labels: Any) -> bool:
    """Dates as objects or as text, and not mere names of rows."""
    first = labels.iloc[0] if len(labels) else None
    return hasattr(first, "isoformat") or (isinstance(first, str) and first[:1].isdigit() and ":" in first)


def _plain_id(value: Any) -> Any:
    is_whole = isinstance(value, float | np.floating) and math.isfinite(value) and value == int(value)
    return int(value) if is_whole else value


def _plain_ids(column: Any) -> Any:
    """2 and 2.0 are one vertex: pandas turns a column of whole numbers into floats as soon as it has held a NaN."""
    if column.isna().any():
        row = column.index[column.isna().to_numpy()][0]
        raise DataError(f"the edge in row {row} has no {column.name}; drop it with dropna()")
    if column.dtype.kind in "iu":
        return column.to_numpy()
    return np.array([_plain_id(value) for value in column], dtype=object)


def graph_edges(data: Any) -> tuple[Any, bool]:
    """A frame of edges or a square one of weights, and whether its names must be read, as a file's header is."""
    frame = _as_frame(data)
    if frame.index.nlevels > 1 or _key(frame.index.name) in _SOURCES + _TARGETS:
        is_square = frame.index.nlevels == 1 and set(frame.columns) == set(frame.index)
        frame = frame if is_square else frame.rename(columns={0: "weight"}).reset_index()
    if frame.shape[0] == frame.shape[1] and frame.columns.is_unique and set(frame.columns) == set(frame.index):
        numeric = all(kind.kind in "biuf" for kind in frame.dtypes)
        if numeric:
            return frame[list(frame.index)], False
    if not _has_text_names(frame):
        if all(kind.kind in "biuf" for kind in frame.dtypes) or frame.shape[1] not in (2, 3):
            return frame, False
        frame = frame.set_axis(["source", "target", "weight"][: frame.shape[1]], axis=1)
    keys = [_key(name) for name in frame.columns]
    named = [next((place for place, key in enumerate(keys) if key in end), None) for end in (_SOURCES, _TARGETS)]
    for name in frame.columns[:2] if None in named else frame.columns[named]:
        frame[name] = _plain_ids(frame[name])
    return frame, True
