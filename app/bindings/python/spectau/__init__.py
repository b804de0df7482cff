"""Spectral and timing analysis on OpenCL devices.

Each command of spectau-cli is a function. It takes an array, a sparse matrix, a data frame or a file
name, and the command's flags as keywords, with _ for -::

    r = spectau.stability(phase, tau0=1, stat="oadev")
    r.summary["samples"], r.tables["deviations"]["tau"]

`options(command)` lists the keywords. Two more are this package's own: `out` names a folder for
result.json and the tables, and `progress` is called with the share done, or None, and a text.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ._commands import FUNCTIONS, devices, options
from ._library import DataError, DeviceError, Error, UsageError, library
from ._result import Result

__version__: str = library.spectau_version().decode()

__all__ = ["DataError", "DeviceError", "Error", "Result", "UsageError", "devices", "options"]
__all__ += list(FUNCTIONS)
globals().update(FUNCTIONS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Result]: ...
