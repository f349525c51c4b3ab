"""Runs the script's own entry in a copy of this process, which is far quicker than starting Python."""

import os
import signal
import sys
import warnings
from typing import NamedTuple

from verifier.__main__ import run

_PATIENCE = 60  # seconds, after which a command that hangs is killed


class Ending(NamedTuple):
    status: int
    errors: str


def apart(command, prepare=lambda: None, *, output=None):
    """`prepare` is called in the copy. `output` is a file descriptor to print to."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # pytest has a thread
        child = os.fork()
    if child == 0:
        _become(command, prepare, writing, output)
    os.close(writing)
    with open(reading, encoding="utf-8") as stream:
        errors = stream.read()
    return Ending(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), errors)


def _become(command, prepare, errors, output):
    status = 99  # an exception got out
    try:
        signal.alarm(_PATIENCE)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.dup2(os.pipe()[1] if output is None else output, 1)
        os.dup2(errors, 2)
        sys.stdout, sys.stderr = (open(number, "w", encoding="utf-8") for number in (1, 2))  # noqa: SIM115
        sys.argv, sys.dont_write_bytecode = ["verifier", *command.split()], True
        prepare()
        run()
    except SystemExit as ending:
        status = ending.code
    finally:
        os._exit(status)
