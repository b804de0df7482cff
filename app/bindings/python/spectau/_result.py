"""A result, copied out of the library."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ._library import REAL, TEXT, WHOLE, Column, Fact, library, text_of


@dataclass(frozen=True, repr=False)
class Result:
    """What an analysis has found. The names are those of result.json and of the CSV files."""

    summary: dict[str, Any]
    tables: dict[str, dict[str, npt.NDArray[Any]]]
    """Columns by name; pandas.DataFrame takes each table as it is."""
    arrays: dict[str, npt.NDArray[np.float64]]
    warnings: list[str]
    assumptions: list[str]
    """The defaults that applied because the data say nothing, such as phase in seconds."""
    details: dict[str, Any]
    """All of result.json: the parameters, devices and timings too."""

    def matrix(self, table: str) -> npt.NDArray[np.float64]:
        """A table's numeric columns side by side, without its ids: the scores, or a factor."""
        columns = list(self.tables[table].values())[1:]
        return np.column_stack([column for column in columns if column.dtype != object]).astype(np.float64)

    def __repr__(self) -> str:
        return (
            f"Result(summary={self.summary}, tables={list(self.tables)}, arrays={list(self.arrays)}, "
            f"warnings={self.warnings}, assumptions={self.assumptions})"
        )


def _items(getter: Any, handle: int) -> Iterator[Any]:
    pointers = (getter(handle, index) for index in itertools.count())
    return (pointer.contents for pointer in itertools.takewhile(bool, pointers))


def _value_of(fact: Fact) -> Any:
    if fact.form == TEXT:
        return text_of(fact.text)
    return fact.number if fact.form == REAL else int(fact.number) if fact.form == WHOLE else bool(fact.number)


def _copy_of(values: Any, shape: tuple[int, ...], kind: type) -> npt.NDArray[Any]:
    return np.zeros(shape, kind) if 0 in shape else np.ctypeslib.as_array(values, shape).astype(kind)


def _values_of(column: Column, rows: int) -> npt.NDArray[Any]:
    if column.form == TEXT:
        return np.array([text_of(text) for text in column.texts[:rows]], dtype=object)
    return _copy_of(column.numbers, (rows,), np.int64 if column.form == WHOLE else np.float64)


def _columns_of(table: Any) -> dict[str, npt.NDArray[Any]]:
    columns: dict[str, npt.NDArray[Any]] = {}
    for column in table.columns[: table.column_count]:
        name = text_of(column.name)
        unused = next(each for each in (f"{name}.{n}" if n else name for n in itertools.count()) if each not in columns)
        columns[unused] = _values_of(column, table.row_count)
    return columns


def _texts_of(item: Any, handle: int) -> list[str]:
    return [text_of(text) for text in itertools.takewhile(bool, (item(handle, i) for i in itertools.count()))]


def result_of(handle: int) -> Result:
    details = json.loads(library.spectau_result_json(handle))
    return Result(
        summary={text_of(fact.key): _value_of(fact) for fact in _items(library.spectau_result_fact, handle)},
        tables={text_of(table.name): _columns_of(table) for table in _items(library.spectau_result_table, handle)},
        arrays={
            text_of(array.name): _copy_of(array.values, tuple(array.shape[: array.axes]), np.float64)
            for array in _items(library.spectau_result_array, handle)
        },
        warnings=_texts_of(library.spectau_result_warning, handle),
        assumptions=_texts_of(library.spectau_result_assumption, handle),
        details=details,
    )
