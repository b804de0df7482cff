"""A function for each command, made from the library's own list of them."""

import inspect
import json
import textwrap
from collections.abc import Callable
from typing import Any

from ._job import run
from ._library import UsageError, library, refuse_after_fork
from ._result import Result
from ._wording import keyword_of

_COMMANDS: list[dict[str, Any]] = json.loads(library.spectau_commands())


def options(command: str) -> dict[str, dict[str, Any]]:
    """Each keyword of a command, with its type, help, default and choices."""
    for described in json.loads(library.spectau_commands()):
        if described["name"] == command.replace("_", "-"):
            return {option.pop("name").replace("-", "_"): option for option in described["options"]}
    raise UsageError(f"there is no command called {command}")


def devices() -> list[dict[str, Any]]:
    """The OpenCL devices, with the numbers that the keyword `device` takes."""
    refuse_after_fork()
    found: list[dict[str, Any]] = json.loads(library.spectau_devices())
    return found


def _signature_of(first: list[str], others: list[str]) -> inspect.Signature:
    parameter = inspect.Parameter
    return inspect.Signature(
        [
            parameter("data", parameter.POSITIONAL_OR_KEYWORD),
            *(parameter(name, parameter.POSITIONAL_OR_KEYWORD, default=None) for name in first),
            *(parameter(name, parameter.KEYWORD_ONLY, default=None) for name in others),
            parameter("options", parameter.VAR_KEYWORD),
        ],
        return_annotation=Result,
    )


def _help_of(command: dict[str, Any]) -> str:
    paragraphs = [textwrap.fill(text, 100) for text in (command["title"] + ".", command["method"], command["gives"])]
    keywords = [
        textwrap.fill(
            f"{keyword_of(option['name'])}: {option['help']}"
            + (f" [{', '.join(option['choices'])}]" if option["choices"] else ""),
            100,
            subsequent_indent="    ",
        )
        for option in command["options"]
    ]
    return "\n\n".join(filter(None, [*paragraphs, "\n".join(keywords)]))


def _function_for(command: dict[str, Any]) -> Callable[..., Result]:
    """A command's first option, such as the rank, may follow the data without its name."""
    names = list(dict.fromkeys(keyword_of(option["name"]) for option in command["options"]))
    signature = _signature_of(names[:1], names[1:])
    kind = command["kinds"][0] if len(command["kinds"]) == 1 else ""

    def function(*values: Any, **keywords: Any) -> Result:
        given = signature.bind(*values, **keywords).arguments
        data, further = given.pop("data"), given.pop("options", {})
        return run(command["name"], kind, data, given | further)

    function.__name__ = function.__qualname__ = command["name"].replace("-", "_")
    function.__module__ = "spectau"
    function.__doc__ = _help_of(command)
    function.__dict__["__signature__"] = signature
    return function


FUNCTIONS = {function.__name__: function for function in map(_function_for, _COMMANDS)}
