"""Gives a job its data, in place where their type and layout allow."""

import ctypes
import os
import tempfile
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import numpy.typing as npt

from ._frames import clock_readings, graph_edges, is_frame
from ._library import COLUMN_MAJOR, ROW_MAJOR, TYPES, DataError, check, library


@runtime_checkable
class SparseMatrix(Protocol):
    """One of SciPy's, in any format."""

    def tocsr(self) -> Any: ...


Data: TypeAlias = str | os.PathLike[str] | SparseMatrix | npt.ArrayLike


def _packed(data: Any) -> npt.NDArray[Any]:
    if isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), np.nan, data.data)
    array = np.asarray(data)
    if array.dtype.kind not in "biuf":
        raise DataError(f"the array holds {array.dtype}, and Spectau takes real numbers")
    if array.dtype.str[1:] not in TYPES:
        array = array.astype(np.float64 if array.dtype.itemsize > 2 else np.float32)
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    return array if array.flags.c_contiguous or array.flags.f_contiguous else np.ascontiguousarray(array)


def _type_of(array: npt.NDArray[Any]) -> int:
    return TYPES.index(array.dtype.str[1:])


def _sizes(shape: tuple[int, ...]) -> Any:
    return (ctypes.c_size_t * len(shape))(*shape)


def _give_names(job: int, axis: int, names: Iterable[Any]) -> None:
    texts = [str(name).encode() for name in names]
    check(library.spectau_job_set_names(job, axis, len(texts), (ctypes.c_char_p * len(texts))(*texts)))


def _give_sparse(job: int, matrix: Any) -> object:
    if len(matrix.shape) != 2:
        raise DataError("a sparse array must have two axes")
    if matrix.format not in ("csr", "csc"):
        matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    values, indices = _packed(matrix.data), _packed(matrix.indices)
    starts = _packed(matrix.indptr).astype(indices.dtype, copy=False)
    if min(values.size, indices.size) < starts[-1]:
        raise DataError("the parts of the sparse matrix do not agree in size")
    order = ROW_MAJOR if matrix.format == "csr" else COLUMN_MAJOR
    check(
        library.spectau_job_set_sparse(
            job,
            values.ctypes.data,
            _type_of(values),
            starts.ctypes.data,
            indices.ctypes.data,
            _type_of(indices),
            _sizes(matrix.shape),
            order,
        )
    )
    return values, starts, indices


def _numbers_of(frame: Any) -> Any:
    texts = [str(name) for name, kind in frame.dtypes.items() if kind.kind not in "biuf"]
    if texts:
        raise DataError(f"the column {texts[0]!r} does not hold numbers; drop it, or make it the index")
    values = frame.to_numpy()
    return frame.to_numpy(dtype=float, na_value=np.nan) if values.dtype == object else values


def _named_numbers_of(job: int, frame: Any) -> Any:
    _give_names(job, 0, frame.index)
    _give_names(job, 1, frame.columns)
    return _numbers_of(frame)


def _has_words(frame: Any) -> bool:
    return frame.ndim == 2 and any(kind.kind not in "biuf" for kind in frame.dtypes)


def _has_named_rows(frame: Any) -> bool:
    return frame.index.name is not None or frame.index.dtype.kind not in "iu"


def _give_as_text(job: int, frame: Any, with_index: bool = False) -> object:
    file = tempfile.NamedTemporaryFile(prefix="frame-", suffix=".csv")  # noqa: SIM115
    frame.to_csv(file.name, index=with_index, na_rep="NaN")
    check(library.spectau_job_set_file(job, os.fsencode(file.name)))
    return file


def give(job: int, data: Data, kind: str) -> object:
    """Returns what must stay alive until the job has run. `kind` is what is wanted, if that is known."""
    if is_frame(data) and kind in ("clock", "graph"):
        data, has_header = clock_readings(data) if kind == "clock" else graph_edges(data)
        if has_header:
            return _give_as_text(job, data)
        if kind == "clock":
            data = _numbers_of(data)
    elif is_frame(data) and _has_words(data):
        # The importer tells ids, annotations and long tables apart. Row numbers are none of them.
        return _give_as_text(job, data, with_index=_has_named_rows(data))
    if isinstance(data, str | os.PathLike):
        check(library.spectau_job_set_file(job, os.fsencode(os.path.expanduser(data))))
        return None
    if isinstance(data, SparseMatrix):
        return _give_sparse(job, data)
    array = _packed(_named_numbers_of(job, data) if is_frame(data) and hasattr(data, "columns") else data)
    order = ROW_MAJOR if array.flags.c_contiguous else COLUMN_MAJOR
    check(
        library.spectau_job_set_array(job, array.ctypes.data, _type_of(array), array.ndim, _sizes(array.shape), order)
    )
    return array
