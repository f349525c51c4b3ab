"""A file to double-click, which opens the folder that it lies in, so that no terminal is needed again."""

import os
import shlex
import sys
from collections.abc import Sequence

from verifier.files.writing import write_atomically


def shortcut_name(system: str = sys.platform) -> str:
    return "Open with verifier" + {"win32": ".bat", "darwin": ".command"}.get(system, ".sh")


def shortcut_text(python: str, options: Sequence[str] = (), system: str = sys.platform) -> str:
    # -P: Python would otherwise import from the folder, where an opponent's files lie.
    words = [python, "-P", "-m", "verifier", "open", *options]
    if system != "win32":
        return f'#!/bin/sh\nexec {shlex.join(words)} "$(dirname "$0")"\n'
    command = " ".join(f'"{word}"' for word in words).replace("%", "%%")
    lines = (
        # For a path beyond ASCII. It is named in full, since Windows looks in the folder first.
        '@"%SystemRoot%\\System32\\chcp.com" 65001 >nul',
        f'@{command} "%~dp0."',
        "@if %errorlevel% equ 2 pause",  # which leaves a refusal on the screen
    )
    return "".join(f"{line}\r\n" for line in lines)


def write_shortcut(boards: str | None, key: str | None) -> str:
    """With the same boards and key, so that it gives the same verdicts."""
    options = ["--boards", boards] if boards and os.path.isdir(boards) else []
    if key:
        options += ["--key", key]
    write_atomically(shortcut_name(), os.fsencode(shortcut_text(sys.executable, options)), mode=0o777)
    return shortcut_name()
