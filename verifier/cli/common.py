"""What the commands share: printing, options, and how bad input ends."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from verifier.files.stamps import Subject
    from verifier.judging.judged_log import JudgedLog
    from verifier.loading.game_file import GameFile
    from verifier.mailing.keys import Key

F = TypeVar("F", bound=Callable[..., Any])

UNCHECKED = 2
_INTERRUPTED = 130
_KEY_DIGITS = r"""(?:^|[\s="':])[0-9a-fA-F]{64}(?:$|[\s"',\\])"""
_READS_NO_MAP = ("samples", "schema")

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="Text for people (the default), or JSON for programs.",
)
entry_option = click.option(
    "--entry", type=click.IntRange(0), metavar="N", help="Replay only the first N entries."
)


def output_option(suffix: str, help: str) -> Callable[[F], F]:
    """The suffix is required, so that a slip cannot write over a log."""

    def checked(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
        if path is not None and not path.lower().endswith((suffix, suffix[:4])):
            raise click.BadParameter(f"the file's name must end in {suffix}")
        return path

    return click.option("-o", "--output", metavar=f"FILE{suffix}", callback=checked, help=help)


def _use_boards(context: click.Context, option: click.Parameter, folder: str | None) -> None:
    """Through the environment, so that every file that the command loads finds them, in any process."""
    if folder is not None:
        before = os.environ.get("VERIFIER_BOARDS", "")
        os.environ["VERIFIER_BOARDS"] = folder
        context.call_on_close(lambda: os.environ.update(VERIFIER_BOARDS=before))


BOARDS_OPTION = click.Option(
    ["--boards"],
    type=click.Path(exists=True, file_okay=False),
    metavar="FOLDER",
    callback=_use_boards,
    expose_value=False,
    help="Where your VASL boards are, if not in VERIFIER_BOARDS.",
)


class CannotAnswerError(click.ClickException):
    exit_code = UNCHECKED

    def format_message(self) -> str:
        from verifier.output.reports.terminal import plain

        return plain(self.message)


class BrokenRuleError(CannotAnswerError):
    exit_code = 1


class Program(click.Group):
    """Exit status 1 means a broken rule, so nothing else may end with it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for command in self.commands.values():
            if command.name not in _READS_NO_MAP:
                command.params.append(BOARDS_OPTION)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _plain_endings():  # --help and --version print here
            return super().make_context(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Many messages repeat an argument, so one that could be a key goes no further."""
        for before, argument in zip(["", *args], args, strict=False):
            is_commit = "--changed" in (before, argument.partition("=")[0])
            if re.search(_KEY_DIGITS, argument) and not is_commit and not os.path.lexists(argument):
                raise CannotAnswerError(
                    "an argument looks like a private key, which is never shown; "
                    "give the name of your key file, with --key"
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(100_000)  # a long log is many small objects, and none of them is garbage
        atexit.register(gc.freeze)  # nor need they be swept up one by one as the process ends
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a Windows console lacks most letters
                stream.reconfigure(errors="backslashreplace")
        with _plain_endings():
            return super().invoke(ctx)


@contextmanager
def _plain_endings() -> Iterator[None]:
    """click would end an interrupt or a closed pipe with status 1, and repeat an argument as it is."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        from verifier.output.reports.terminal import plain

        raise click.UsageError(plain(error.format_message()), error.ctx) from error
    except KeyboardInterrupt as error:
        raise click.exceptions.Exit(_INTERRUPTED) from error
    except BrokenPipeError as error:
        raise click.exceptions.Exit(UNCHECKED) from error
    except OSError as error:
        what = f"cannot use {error.filename}" if error.filename else "cannot write the report"
        raise CannotAnswerError(f"{what}: {(error.strerror or 'it failed').lower()}") from error


def emit(lines: Iterable[str], *, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR")
    for line in lines:
        if coloured:
            click.echo(line, err=err)  # which knows how to colour a Windows console
        else:
            stream.write(click.unstyle(line) + "\n")


def emit_json(value: object) -> None:
    import json

    emit([json.dumps(value, indent=1)])


def load_or_exit(path: str, entry: int | None) -> "GameFile":
    from verifier.errors import InputError
    from verifier.loading.game_file import load_file
    from verifier.output.reports.as_text import text_report

    try:
        loaded = load_file(path)
    except InputError as error:
        emit(text_report([error.report], ()), err=True)
        raise click.exceptions.Exit(UNCHECKED) from error
    if entry is not None and entry > len(loaded.entries):
        raise CannotAnswerError(f"there is no entry {entry}: {path} has {len(loaded.entries)}")
    return loaded


def load_game(path: str, entry: int | None) -> "GameFile":
    """A log that has this entry, or a scenario."""
    loaded = load_or_exit(path, entry)
    if loaded.kind == "map":
        raise CannotAnswerError(f"{path} is a map; give a log or a scenario")
    return loaded


def load_log(path: str, *, lock: bool = True) -> "GameFile":
    """A log that the command will change. Other commands wait for it until this one ends."""
    from verifier.files.writing import locked, refuse_link
    from verifier.loading.saving import refuse_to_garble

    with refusals():
        refuse_link(path)
        if lock:
            click.get_current_context().with_resource(locked(path))
        loaded = read_log(path)
        refuse_to_garble(loaded)
    return loaded


def read_log(path: str) -> "GameFile":
    loaded = load_or_exit(path, None)
    if loaded.kind != "log":
        raise CannotAnswerError(f"{path} is a {loaded.kind}, not a log; start one with verifier new")
    return loaded


@contextmanager
def refusals() -> Iterator[None]:
    """For the commands that write files."""
    from verifier.errors import CommandError

    try:
        yield
    except CommandError as error:
        raise (CannotAnswerError if error.status == UNCHECKED else BrokenRuleError)(str(error)) from error


def save(path: str, text: str, subject: "Subject") -> None:
    """A page or a picture."""
    from verifier.files.stamps import write_stamped
    from verifier.output.reports.terminal import plain

    with refusals():
        write_stamped(path, text.encode(), subject)
    emit([plain(f"wrote {path}")])


def save_picture(path: str, text: str, loaded: "GameFile") -> None:
    from verifier.output.pictures.svg_file import title_of
    from verifier.output.subjects import picture_subject

    save(path, text, picture_subject(loaded, title_of(loaded)))


def open_key(path: str) -> "Key":
    """Its record is locked until the command ends. Call it after `load_log`, so that locks keep one order."""
    from verifier.mailing.keys import Key
    from verifier.output.reports.terminal import plain

    key = Key.open(path)
    click.get_current_context().with_resource(key.locked())
    if key.is_exposed:
        emit([plain(f"warning: other users can read your key; run: chmod 600 {path}")], err=True)
    return key


def replay_to(path: str, entry: int | None) -> "JudgedLog":
    from verifier.judging.judged_log import play

    return play(load_game(path, entry), entry)
