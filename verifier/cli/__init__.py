"""The `verifier` command: a module for each subcommand, which is imported only when it is asked for."""

import io
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from verifier.cli.printing import emit
from verifier.errors import INTERRUPTED, UNCHECKED, CommandError, FaultError, InputError
from verifier.output.reports.terminal import plain
from verifier.rules.command_help import GAMES

# Each command, and its line in --help. It is the function of that name in the module of that name.
_SUMMARIES = {
    "audit": "Audit a tournament's games, or the VASSAL logs of any game.",
    "check": "Replay logs and report every rule that was broken.",
    "draft": "Draft a scenario and its map from a VASSAL save or log.",
    "explain": "Explain a finding code, or the arithmetic of one entry.",
    "import": "Turn the VASSAL or VASL logs of a game into one log.",
    "join": "Enrol your key in a game.",
    "los": "Trace a line of sight.",
    "map": "Write a VASL board as a plain map file, with its terrain by hex.",
    "moves": "List where a unit or a stack can go, and at what cost.",
    "new": "Start a log, with the scenario and its map inside it.",
    "open": "Referee, play and make maps in your browser.",
    "play": "Judge typed orders, and append them to a log.",
    "receive": "Check a mailing, judge it, and append it to your log.",
    "reply": "Play typed orders, seal them, and write the mail.",
    "report": "Write the game on its map, as one web page that needs no network.",
    "samples": "Copy the sample games into a new folder, by default ./samples.",
    "schema": "Print a JSON Schema, for an editor or a validator.",
    "send": "Seal what is new in a log, and write it as a mail.",
    "show": "Show the position at the end of a log, or after one entry.",
}
_TAKEN_BY_PYTHON = {"import": "import_logs", "map": "export_map", "open": "open_folder"}
_KEY_DIGITS = r"""(?:^|[\s="':])[0-9a-fA-F]{64}(?:$|[\s"',\\])"""


class _LazyCommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        if name not in _SUMMARIES:
            raise KeyError(name)
        name = _TAKEN_BY_PYTHON.get(name, name)
        command: click.Command = getattr(import_module(f"verifier.cli.{name}"), name)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_SUMMARIES)

    def __len__(self) -> int:
        return len(_SUMMARIES)


class _Program(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _plain_endings():  # --help and --version print here
            return super().make_context(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Many messages repeat an argument, so one that could be a key goes no further."""
        for before, argument in zip(["", *args], args, strict=False):
            is_commit = "--changed" in (before, argument.partition("=")[0])
            if re.search(_KEY_DIGITS, argument) and not is_commit and not os.path.lexists(argument):
                raise CommandError(
                    "an argument looks like a private key, which is never shown; "
                    "give the name of your key file, with --key"
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a Windows console lacks most letters
                stream.reconfigure(errors="backslashreplace")
        with _plain_endings():
            return super().invoke(ctx)


@contextmanager
def _plain_endings() -> Iterator[None]:
    """Gives each way of failing its message and its exit status.

    click would end an interrupt or a closed pipe with status 1, and repeat an argument as it is.
    """
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        raise click.UsageError(plain(error.format_message()), error.ctx) from error
    except CommandError as error:
        raise _ending(str(error), error.status) from error
    except FaultError as error:
        raise _ending(str(error)) from error
    except InputError as error:
        from verifier.output.reports.as_text import text_report

        emit(text_report([error.report], ()), err=True)
        raise click.exceptions.Exit(UNCHECKED) from error
    except KeyboardInterrupt as error:
        raise click.exceptions.Exit(INTERRUPTED) from error
    except BrokenPipeError as error:
        raise click.exceptions.Exit(UNCHECKED) from error
    except OSError as error:
        what = f"cannot use {error.filename}" if error.filename else "cannot write the report"
        raise _ending(f"{what}: {(error.strerror or 'it failed').lower()}") from error


def _ending(message: str, status: int = UNCHECKED) -> click.exceptions.Exit:
    click.echo(f"Error: {plain(message)}", err=True)
    return click.exceptions.Exit(status)


@click.group(
    cls=_Program,
    commands=_LazyCommands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    help=f"The referee for hex wargames played by mail: {GAMES}.\n\n"
    "To work in your browser: verifier open. Or start with: verifier check game.json. "
    "For games to try it on: verifier samples",
)
@click.version_option(package_name="verifier", message="verifier %(version)s")
def main() -> None:
    pass
