"""Gives a job its data, in place where their type and layout allow."""

import ctypes
import os
import tempfile
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import numpy.typing as npt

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


def _numbers_of_frame(job: int, frame: Any) -> Any:
    texts = [str(name) for name, kind in frame.dtypes.items() if kind.kind not in "biuf"]
    if texts:
        raise DataError(f"the column {texts[0]!r} does not hold numbers; drop it, or make it the index")
    _give_names(job, 0, frame.index)
    _give_names(job, 1, frame.columns)
    values = frame.to_numpy()
    return frame.to_numpy(dtype=float, na_value=np.nan) if values.dtype == object else values


def _has_telling_names(data: Any, kind: str) -> bool:
    """The names of a frame of edges or of a clock's readings say what its columns are, as a file's header does."""
    if not hasattr(data, "iloc") or kind not in ("graph", "clock"):
        return False
    names = list(data.columns) if data.ndim == 2 else [data.name]
    if kind == "graph" and names == list(data.index):
        return False
    return any(isinstance(name, str) for name in names) or data.index.dtype.kind == "M"


def _give_as_text(job: int, frame: Any, kind: str) -> object:
    file = tempfile.NamedTemporaryFile(prefix="frame-", suffix=".csv")  # noqa: SIM115
    has_stamps = kind == "clock" and (frame.index.name is not None or frame.index.dtype.kind == "M")
    frame.to_csv(file.name, index=has_stamps, index_label=frame.index.name or "time", na_rep="NaN")
    check(library.spectau_job_set_file(job, os.fsencode(file.name)))
    return file


def give(job: int, data: Data, kind: str) -> object:
    """Returns what must stay alive until the job has run. `kind` is what is wanted, if that is known."""
    if _has_telling_names(data, kind):
        return _give_as_text(job, data, kind)
    if isinstance(data, str | os.PathLike):
        check(library.spectau_job_set_file(job, os.fsencode(os.path.expanduser(data))))
        return None
    if isinstance(data, SparseMatrix):
        return _give_sparse(job, data)
    array = _packed(_numbers_of_frame(job, data) if hasattr(data, "columns") and hasattr(data, "iloc") else data)
    order = ROW_MAJOR if array.flags.c_contiguous else COLUMN_MAJOR
    check(
        library.spectau_job_set_array(job, array.ctypes.data, _type_of(array), array.ndim, _sizes(array.shape), order)
    )
    return array
