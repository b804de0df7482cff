"""libspectau, as spectau.h declares it, and its errors."""

import ctypes
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any


class Error(Exception):
    """A failure, with a message that names the place, the cause and the way out."""


class DataError(Error, ValueError):
    """The input cannot be used, or the output cannot be written."""


class UsageError(Error, ValueError):
    """An option is unknown, missing or out of range."""


class DeviceError(Error, RuntimeError):
    """No OpenCL device could do it."""


class Fact(ctypes.Structure):
    _fields_ = (("key", c_char_p), ("form", c_int), ("number", c_double), ("text", c_char_p))


class Column(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("form", c_int), ("numbers", POINTER(c_double)), ("texts", POINTER(c_char_p)))


class Table(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("row_count", c_size_t), ("column_count", c_size_t), ("columns", POINTER(Column)))


class Array(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("axes", c_size_t), ("shape", POINTER(c_size_t)), ("values", POINTER(c_double)))


REAL, WHOLE, TRUTH, TEXT = range(4)
ROW_MAJOR, COLUMN_MAJOR = range(2)
TYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")

Progress = ctypes.CFUNCTYPE(c_int, c_void_p, c_double, c_char_p)
Wording = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_char_p)

# What each returns, and then what it takes.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "last_error": (c_char_p,),
    "commands": (c_char_p,),
    "devices": (c_char_p,),
    "job_new": (c_void_p, c_char_p),
    "job_free": (None, c_void_p),
    "job_set_option": (c_int, c_void_p, c_char_p, c_char_p),
    "job_set_file": (c_int, c_void_p, c_char_p),
    "job_set_array": (c_int, c_void_p, c_void_p, c_int, c_size_t, c_void_p, c_int),
    "job_set_sparse": (c_int, c_void_p, c_void_p, c_int, c_void_p, c_void_p, c_int, c_void_p, c_int),
    "job_set_names": (c_int, c_void_p, c_size_t, c_size_t, c_void_p),
    "job_set_progress": (None, c_void_p, Progress, c_void_p),
    "job_set_wording": (None, c_void_p, Wording, c_void_p),
    "job_cancel": (None, c_void_p),
    "job_run": (c_int, c_void_p, c_void_p),
    "result_fact": (POINTER(Fact), c_void_p, c_size_t),
    "result_table": (POINTER(Table), c_void_p, c_size_t),
    "result_array": (POINTER(Array), c_void_p, c_size_t),
    "result_warning": (c_char_p, c_void_p, c_size_t),
    "result_assumption": (c_char_p, c_void_p, c_size_t),
    "result_json": (c_char_p, c_void_p),
    "result_write": (c_int, c_void_p, c_char_p),
    "result_free": (None, c_void_p),
}


def _load() -> ctypes.CDLL:
    name = "libspectau.so.1"
    own = Path(__file__).with_name("native") / name
    try:
        loaded = ctypes.CDLL(os.environ.get("SPECTAU_LIBRARY") or (str(own) if own.exists() else name))
    except OSError as error:
        raise ImportError(f"{error}; install Spectau, or set SPECTAU_LIBRARY to the path of {name}") from None
    for function, (returned, *taken) in _FUNCTIONS.items():
        declared = getattr(loaded, "spectau_" + function)
        declared.restype = returned
        declared.argtypes = taken
    return loaded


library = _load()
_first_user: int | None = None


def refuse_after_fork() -> None:
    """Comes before each use of the devices. An OpenCL driver hangs in the forked child of a process that used it."""
    global _first_user
    _first_user = _first_user or os.getpid()
    if os.getpid() != _first_user:
        raise DeviceError(
            "Spectau cannot compute in a process that was forked after its first analysis; "
            "use threads, or multiprocessing.get_context('spawn')"
        )


def text_of(raw: bytes) -> str:
    return raw.decode(errors="replace")


def check(status: int) -> None:
    """Raises what this thread's last call has met."""
    if status != 0:
        message = text_of(library.spectau_last_error())
        raise {1: DataError, 2: UsageError, 3: DeviceError}.get(status, Error)(message)
