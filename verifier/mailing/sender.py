"""A player who is about to send: his key and his addresses, as given or as remembered for the log."""

from pathlib import Path
from typing import NamedTuple

from verifier.errors import CommandError
from verifier.loading.game_file import GameFile
from verifier.mailing.addresses import addressed
from verifier.mailing.holder import LogHolder, known_with
from verifier.mailing.keys import Key
from verifier.mailing.remembered import Remembered
from verifier.mailing.send import send_mail


def usual_mail_path(file: GameFile) -> str:
    log = Path(file.document.source.path)
    return str(log.with_name(f"{log.stem}-reply.eml"))


class Sender(NamedTuple):
    holder: LogHolder
    key: Key
    details: Remembered

    @classmethod
    def of(
        cls,
        holder: LogHolder,
        file: GameFile,
        key_path: str | None,
        sender: str | None,
        recipients: tuple[str, ...],
    ) -> "Sender":
        key = holder.key_for(file, key_path)
        if key is None:
            raise CommandError(f"no key is remembered for {file.document.source.path}; give --key, once")
        details = known_with(file, key)
        if sender is not None:
            details = details._replace(sender=sender or None)
        if recipients:
            details = details._replace(recipients=tuple(filter(None, recipients)))
        return cls(holder, key, details)

    def send(
        self,
        file: GameFile,
        output: str | None,
        *,
        dice: bool,
        force: bool,
        as_is: bool,
        reveal: bool = False,
    ) -> list[str]:
        message = addressed(self.details.sender, self.details.recipients)
        if output is None:
            output = usual_mail_path(file)
        lines = send_mail(file, self.key, output, message, dice=dice, force=force, as_is=as_is, reveal=reveal)
        self.holder.remember(file, self.details)
        return lines
