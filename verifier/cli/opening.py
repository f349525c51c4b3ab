"""The files of a command: those that it holds until it ends, and the page or picture that it writes."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from verifier.cli.printing import emit
from verifier.files.stamps import Subject, write_stamped
from verifier.output.reports.terminal import plain

if TYPE_CHECKING:
    from verifier.mailing.holder import LogHolder


def at_keyboard() -> "LogHolder":
    """What he opens stays locked until the command ends, and his warnings are printed."""
    from verifier.mailing.holder import LogHolder

    locks = click.get_current_context().with_resource(ExitStack())
    return LogHolder(locks, lambda warning: emit([plain(warning)], err=True))


def save(path: str, text: str, subject: Subject) -> None:
    """A page or a picture."""
    write_stamped(path, text.encode(), subject)
    emit([plain(f"wrote {path}")])
