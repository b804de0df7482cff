"""Writes the sources of the example in docs/architecture.md, as a contributor who follows the page would have them.

    extract.py CHECKOUT FOLDER

A cpp block whose first line is a comment with a path is a new file. A diff block adds lines to a file of the checkout,
each after the unchanged line above it.
"""

import re
import sys
from pathlib import Path


def patched(text: str, lines: list[str]) -> str:
    at = 0
    for line in lines:
        if line.startswith("+"):
            text = text[:at] + line[1:] + "\n" + text[at:]
            at += len(line)
        else:
            at = text.index("\n", text.index(line.strip(), at)) + 1
    return text


def main(checkout: Path, folder: Path) -> None:
    page = (checkout / "docs/architecture.md").read_text()
    files = dict(re.findall(r"^```cpp\n// (\S+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    for path, lines in re.findall(r"^```diff\n--- (\S+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        files[path] = patched((checkout / path).read_text(), lines.splitlines())
    for path, text in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists() or file.read_text() != text:
            file.write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
