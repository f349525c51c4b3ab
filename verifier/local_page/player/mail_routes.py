"""Joining, receiving and sending, by the code of those commands."""

import os
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, current_app, send_file

from verifier.engine.secret_setups import SECRET
from verifier.errors import CommandError
from verifier.files.source import read_bytes
from verifier.files.writing import refuse_to_replace, scratch_copy
from verifier.loading.game_file import GameFile
from verifier.loading.saving import refuse_to_garble
from verifier.local_page.folder import name_in_folder, opened_folder, unused_name
from verifier.local_page.player.answers import position_answer, rendered
from verifier.local_page.player.kept_game import KeptGame, kept_game
from verifier.local_page.player.seat import KEY_SUFFIX, keys_beside, seat_for
from verifier.local_page.player.stages import unsent_orders
from verifier.local_page.player.wording import account_of, lines_with_buttons
from verifier.local_page.screens import asked_name, link, posted, posted_fields
from verifier.mailing.compose import objection_to_mail
from verifier.mailing.enrolment import enrol, role_of, sound_ledger
from verifier.mailing.holder import LogHolder, allow_key
from verifier.mailing.keys import Key
from verifier.mailing.receive import take_in
from verifier.mailing.remembered import recall
from verifier.mailing.send import mailing_to_repeat
from verifier.mailing.sender import Sender
from verifier.mailing.setting_aside import set_aside_unsigned
from verifier.orders.writing import in_words
from verifier.sealed.kinds import REFEREE

mail_routes = Blueprint("mail", __name__)


def _mails_made() -> dict[str, tuple[str, bytes]]:
    """By log: the name and the bytes of the last that this page wrote. No other file can be downloaded."""
    made: dict[str, tuple[str, bytes]] = current_app.extensions.setdefault("mails made", {})
    return made


def _changing(command: Callable[[LogHolder, GameFile], dict[str, Any]]) -> dict[str, Any]:
    """Runs a command on the log, under its lock. A refusal names the option that would override it."""
    folder, name, warnings = opened_folder(), asked_name(), list[str]()
    try:
        with ExitStack() as locks:
            holder = LogHolder(locks, warnings.append)
            file = holder.load_to_change(name, folder.boards)
            folder.require_version(name, posted("version", str))
            answer = command(holder, file)
    except CommandError as error:
        return {
            "lines": lines_with_buttons([*warnings, error.message]),
            "failed": True,
            "unless": error.unless,
        }
    lines = lines_with_buttons([*answer["lines"], *warnings])
    account = rendered("play-account.html", account=account_of(lines))
    return position_answer(kept_game(folder, name)) | answer | {"lines": lines, "account": account}


def _key_path(file: GameFile) -> str:
    seat = seat_for(file, opened_folder().key)
    if seat.key_path is None:
        raise CommandError(seat.problem or "no key of yours has joined this game; join it first")
    return seat.key_path


@mail_routes.post("/play-join")
def join() -> dict[str, Any]:
    def command(holder: LogHolder, file: GameFile) -> dict[str, Any]:
        refuse_to_garble(file, with_its_parts=True)  # since the scenario is copied into it
        role, given = posted("role", str), opened_folder().key
        if given:
            allow_key(given)
        seat, ledger, set_aside = seat_for(file, given), sound_ledger(file), list[str]()
        signs_only_itself = ledger.mailings or (role == REFEREE and ledger.has_both_players)
        if seat.unconfirmed or (signs_only_itself and not seat.details):
            file, set_aside = set_aside_unsigned(file, ledger)
        own = given or seat.key_path
        key_path = own or unused_name(os.path.splitext(asked_name())[0] + KEY_SUFFIX)
        name, typed_dice = posted("player", str, "").strip(), posted("typed_dice", bool, False)
        file, key, lines = enrol(
            file, None if role == REFEREE else role, key_path, name, typed_dice=typed_dice
        )
        holder.remember_key(file, key)
        return {"lines": [*set_aside, *lines]}

    return _changing(command)


@mail_routes.post("/play-use-key")
def use_key() -> dict[str, Any]:
    def command(holder: LogHolder, file: GameFile) -> dict[str, Any]:
        given = seat_for(file, opened_folder().key).unconfirmed
        path = given.key_path if given else asked_name("key")
        if not given and path not in dict(keys_beside(file)):
            raise CommandError(f"{path} is not a key that has joined this game")
        key, known, set_aside = holder.open_key(path), recall(file), list[str]()
        if known is None or known.public_key != key.public:
            file, set_aside = set_aside_unsigned(file, sound_ledger(file))
        holder.remember_key(file, key)
        return {"lines": [f"your key for this game is {path}", *set_aside]}

    return _changing(command)


@mail_routes.post("/play-set-aside")
def set_aside_unsent() -> dict[str, Any]:
    """For one who finds entries there that he did not write. Some of those could not be undone."""

    def command(holder: LogHolder, file: GameFile) -> dict[str, Any]:
        _key_path(file)  # in a log that he has not joined, they are the game itself
        lines = set_aside_unsigned(file, sound_ledger(file))[1]
        return {"lines": lines or ["a join has signed them all, so none can be set aside"]}

    return _changing(command)


@contextmanager
def _mail_given() -> Iterator[str | None]:
    """Its path. One that comes with its contents is not kept, so that a log leaves no second copy."""
    if not posted("mail", str, ""):
        yield None
    elif "contents" not in posted_fields():
        yield asked_name("mail")
    else:
        name = name_in_folder(os.path.basename(posted("mail", str)))
        try:
            data = b64decode(posted("contents", str))
        except ValueError as error:
            raise CommandError('the request has no proper "contents"; load the page again') from error
        with scratch_copy(os.curdir, name, data) as path:
            try:
                yield path
            except CommandError as error:
                if path not in error.message:
                    raise
                raise CommandError(error.message.replace(path, name), error.status) from error


def _orders_to_give_again(kept: KeptGame) -> str:
    """A secret one is left to the file of orders, since the screen never shows its place."""
    entries = (kept.shown.entries[number - 1] for number in unsent_orders(kept.shown))
    lines = (in_words(entry, kept.shown.rules) for entry in entries if entry["type"] != SECRET)
    return "\n".join(filter(None, lines))


@mail_routes.post("/play-receive")
def receive() -> dict[str, Any]:
    """With no mail, it gives the dice that are asked for."""

    def command(holder: LogHolder, file: GameFile) -> dict[str, Any]:
        has_mail = bool(posted("mail", str, ""))
        path = seat_for(file, opened_folder().key).key_path if has_mail else _key_path(file)
        key = holder.open_key(path) if path else None
        accept = posted("accept", bool, False) and not has_mail  # he accepts only what he has been shown
        referee, set_aside = posted("accept_referee", bool, False), posted("set_aside", bool, False)
        again = _orders_to_give_again(kept_game(opened_folder(), asked_name())) if set_aside else ""
        with _mail_given() as mail:
            receipt = take_in(
                file,
                mail,
                key,
                accept=accept,
                accept_referee=referee,
                set_aside=set_aside,
                hides_secrets=True,
            )
        if key:
            holder.remember_key(file, key)
        is_old = has_mail and opened_folder().version(asked_name()) == posted("version", str)
        return {"lines": receipt.lines, "is_old": is_old, "again": again}

    return _changing(command)


def _mail_path(file: GameFile, key: Key) -> str:
    """With its number, so that the latest is plain to see. It replaces nothing but his own mail."""
    ledger = sound_ledger(file)
    role = role_of(key, ledger)
    number = len(ledger.mailings) + (0 if mailing_to_repeat(ledger, role) else 1)
    stem = f"{os.path.splitext(file.document.source.path)[0]}-mailing-{number}"
    objection, path, copy = objection_to_mail(file, role, only_own=True), f"{stem}.eml", 1
    while True:
        try:
            refuse_to_replace(path, objection)
        except CommandError:
            copy += 1
            path = f"{stem}-{copy}.eml"
        else:
            return path


@mail_routes.post("/play-send")
def send() -> dict[str, Any]:
    def command(holder: LogHolder, file: GameFile) -> dict[str, Any]:
        sender = Sender.of(
            holder, file, _key_path(file), posted("from", str, "").strip(), (posted("to", str, "").strip(),)
        )
        flags = {key: posted(key, bool, False) for key in ("force", "as_is", "reveal")}
        path = _mail_path(file, sender.key)
        lines = sender.send(file, path, dice=posted("dice", bool, True), **flags)
        _mails_made()[asked_name()] = os.path.basename(path), read_bytes(path)
        return {
            "lines": lines,
            "mail": {
                "path": os.path.abspath(path),
                "name": os.path.basename(path),
                "address": link("play-mail", asked_name()),
            },
        }

    return _changing(command)


@mail_routes.get("/play-mail")
def download() -> Response:
    made = _mails_made().get(asked_name())
    if made is None:
        raise CommandError("no mail has been made for that game since verifier was opened; make it again")
    return send_file(BytesIO(made[1]), "message/rfc822", as_attachment=True, download_name=made[0])


@mail_routes.get("/play-file")
def download_log() -> Response:
    """For an opponent to join. Only what has been read as a log is given, and so never a key."""
    kept = kept_game(opened_folder(), asked_name())
    if kept.seat.details is None:
        raise CommandError(f"no key of yours has joined {kept.name}; join it before you pass it on")
    text = opened_folder().file(kept.name).document.source.text
    return send_file(
        BytesIO(text.encode()),
        "application/json",
        as_attachment=True,
        download_name=os.path.basename(kept.name),
    )
