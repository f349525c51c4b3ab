"""A file to double-click, which opens the folder that it lies in, so that no terminal is needed again."""

import os
import shlex
import sys

from verifier.files.writing import write_atomically

# -P: Python would otherwise import from the folder, where an opponent's files lie.
_ARGUMENTS = "-P -m verifier open"


def shortcut_name(system: str = sys.platform) -> str:
    return "Open with verifier" + {"win32": ".bat", "darwin": ".command"}.get(system, ".sh")


def shortcut_text(python: str, system: str = sys.platform) -> str:
    if system != "win32":
        return f'#!/bin/sh\nexec {shlex.quote(python)} {_ARGUMENTS} "$(dirname "$0")"\n'
    # The code page is for a path beyond ASCII. The pause leaves a refusal on the screen.
    command = f'"{python.replace("%", "%%")}" {_ARGUMENTS} "%~dp0."'
    return f"@chcp 65001 >nul\r\n@{command}\r\n@if %errorlevel% equ 2 pause\r\n"


def write_shortcut() -> str:
    write_atomically(shortcut_name(), os.fsencode(shortcut_text(sys.executable)), mode=0o777)
    return shortcut_name()
