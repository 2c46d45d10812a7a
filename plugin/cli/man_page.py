"""Writes the man page from the command's --help, so that both come from the table of passes."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def escaped(text: str) -> str:
    return "\\&" + text.strip().replace("\\", "\\e").replace("-", "\\-")


def page(help_text: str) -> Iterator[str]:
    _, usage, description, *sections = help_text.split("\n\n")
    yield ".TH SPVKILN 1\n.SH NAME\nspvkiln \\- optimize and legalize SPIR\\-V\n.SH SYNOPSIS"
    yield "\n.br\n".join(map(escaped, usage.removeprefix("Usage:").splitlines()))
    yield ".SH DESCRIPTION"
    yield from map(escaped, description.splitlines())
    for section in sections:
        title, rows = section.split(":", 1)
        yield f".SH {title.upper()}"
        for flag, text in re.findall(r"^  (-.*?)(?:\n| {2,})\s*(.*)$", rows, re.MULTILINE):
            yield f".TP\n\\fB{escaped(flag)}\\fR\n{escaped(text)}"
    yield ".SH SEE ALSO\n.B spvkiln\\-run \\-\\-help"


def main() -> None:
    command, output = sys.argv[1:]
    help_text = subprocess.check_output([command, "--help"], text=True)
    Path(output).write_text("\n".join(page(help_text)) + "\n")


if __name__ == "__main__":
    main()
