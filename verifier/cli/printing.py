"""Writes to the terminal, in colour only where it can be seen."""

import json
import os
import sys
from collections.abc import Iterable

import click


def emit(lines: Iterable[str], *, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR")
    for line in lines:
        if coloured:
            click.echo(line, err=err)  # which knows how to colour a Windows console
        else:
            stream.write(click.unstyle(line) + "\n")


def emit_json(value: object) -> None:
    emit([json.dumps(value, indent=1)])
