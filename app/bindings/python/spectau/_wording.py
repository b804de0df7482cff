"""How the library's messages name an option here."""

import ctypes
import functools
import keyword

from ._library import Wording


def keyword_of(option: str) -> str:
    return option.replace("-", "_") + ("_" if keyword.iskeyword(option) else "")


@functools.cache
def _spelling_of(name: bytes, choice: bytes | None) -> ctypes.Array[ctypes.c_char]:
    """The cache keeps each text alive for the library to copy."""
    value = "" if choice is None else f"={choice.decode()!r}"
    return ctypes.create_string_buffer(f"`{keyword_of(name.decode())}{value}`".encode())


IN_KEYWORDS = Wording(lambda _, name, choice: ctypes.addressof(_spelling_of(name, choice)))
