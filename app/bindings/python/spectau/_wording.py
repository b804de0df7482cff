"""The library's messages name flags. Here they come to name keywords."""

import json
import keyword
import re

_FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z0-9-]*)(?![\w/]|\.\w)( [a-z][a-z0-9-]*)?")


def in_keywords(message: str, commands: bytes) -> str:
    """`commands` is what spectau_commands gives."""
    known = [option for command in json.loads(commands) for option in command["options"]] if "--" in message else []

    def reworded(found: re.Match[str]) -> str:
        flag, after = found[1], found[2] or ""
        options = [option for option in known if option["name"] == flag]
        if not options:
            return found[0]
        name = flag.replace("-", "_") + ("_" if keyword.iskeyword(flag) else "")
        if any(after.strip() in option["choices"] for option in options):
            return f"`{name}={after.strip()!r}`"
        return f"`{name}`{after}"

    return _FLAG.sub(reworded, message)
