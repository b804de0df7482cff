"""Runs one command on a thread of its own, so that the caller's thread can take Ctrl+C."""

import ctypes
import datetime
import math
import os
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ._frames import is_frame
from ._inputs import Data, give
from ._library import Progress, check, library, refuse_after_fork, text_of
from ._result import Result, result_of
from ._wording import IN_KEYWORDS

_SECONDS_TO_STOP = 5


def _text_for(value: Any) -> str:
    if isinstance(value, datetime.timedelta):
        value = getattr(value, "asm8", np.timedelta64(value))  # That of pandas has nanoseconds.
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "m":
        value = np.divide(value, np.timedelta64(1, "s"))
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return "; ".join(f"{name}={_text_for(each)}" for name, each in value.items())
    if isinstance(value, Iterable):
        items = list(value)
        return (";" if any(isinstance(each, os.PathLike) for each in items) else ",").join(map(_text_for, items))
    return str(value)


class _Job:
    def __init__(self, command: str, kind: str, data: Data, options: dict[str, Any]) -> None:
        self._handle: int = library.spectau_job_new(command.encode())
        library.spectau_job_set_wording(self._handle, IN_KEYWORDS, None)
        self._out = options.pop("out", None)
        self._progress: Callable[[float | None, str], object] | None = options.pop("progress", None)
        self._outcome: Result | BaseException | None = None
        self._ended = threading.Event()
        self._sheets: list[tempfile.TemporaryDirectory[str]] = []
        for name, given in options.items():
            value = self._file_of(name, given) if name.endswith("_sheet") and is_frame(given) else given
            if value is not None:
                flag = name.rstrip("_").encode()  # As in from_ and with_.
                check(library.spectau_job_set_option(self._handle, flag, os.fsencode(_text_for(value))))
        self._input = give(self._handle, data, options.get("kind") or kind)

    def __del__(self, free: Any = library.spectau_job_free) -> None:
        free(self._handle)

    def _file_of(self, name: str, frame: Any) -> str:
        """A sheet that is given as a frame or a series, in a file that lasts as long as the job."""
        self._sheets.append(tempfile.TemporaryDirectory(prefix="spectau-"))
        path = os.path.join(self._sheets[-1].name, name + ".csv")
        frame.to_csv(path)
        return path

    def _report(self, _: int, fraction: float, text: bytes) -> int:
        try:
            if self._progress and self._outcome is None:
                self._progress(None if math.isnan(fraction) else fraction, text_of(text))
        except BaseException as error:
            self._outcome = error
        return self._outcome is not None

    def _work(self) -> None:
        result = ctypes.c_void_p()
        callback = Progress(self._report)
        try:
            if self._progress:
                library.spectau_job_set_progress(self._handle, callback, None)
            check(library.spectau_job_run(self._handle, ctypes.byref(result)))
            if self._out is not None:
                check(library.spectau_result_write(result, os.fsencode(self._out)))
            self._outcome = result_of(result.value or 0)
        except BaseException as error:
            self._outcome = self._outcome or error
        finally:
            library.spectau_result_free(result)
            self._ended.set()

    def run(self) -> Result:
        try:
            threading.Thread(target=self._work, name="spectau", daemon=True).start()
            while not self._ended.wait(0.1):
                pass
        except BaseException:
            # A vertex program may never end. Its thread then keeps this job, and with it the input, alive.
            library.spectau_job_cancel(self._handle)
            self._ended.wait(_SECONDS_TO_STOP)
            raise
        for folder in self._sheets:
            folder.cleanup()
        outcome, self._outcome = self._outcome, None
        if isinstance(outcome, Result):
            return outcome
        assert outcome is not None
        raise outcome


def run(command: str, kind: str, data: Data, options: dict[str, Any]) -> Result:
    """`kind` is that of the data which the command takes, if it takes only one."""
    if command != "info":
        refuse_after_fork()
    return _Job(command, kind, data, options).run()
