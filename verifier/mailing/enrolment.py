"""Starts a log, and enrols its players."""

import os
import secrets
from collections.abc import Iterator, Mapping
from typing import Any

from verifier.engine.scenario import side_named
from verifier.files.writing import BROKEN_RULE, CommandError, write_atomically
from verifier.findings import FaultError
from verifier.judging.judged_log import play
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import GameFile
from verifier.loading.saving import as_loaded, save_log
from verifier.mailing.keys import Key
from verifier.sealed.kinds import REFEREE
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import adoption_hash, fingerprint, is_self_contained, opening_hash
from verifier.text.spelling import legible


def _opening(loaded: GameFile) -> dict[str, Any]:
    scenario = {key: value for key, value in loaded.whole_scenario.items() if key != "$schema"}
    boards = {"boards": loaded.board_digests} if loaded.board_digests else {}
    return {"version": FORMAT_VERSION, "game": secrets.token_hex(16), "scenario": scenario, **boards}


def _side(loaded: GameFile, name: str) -> str:
    assert loaded.scenario
    try:
        return side_named(loaded.scenario.calendar.sides, legible(name), ())
    except FaultError as error:
        raise CommandError(str(error)) from error


def new_log(scenario: GameFile, path: str, players: Mapping[str, str]) -> GameFile:
    names = {_side(scenario, side): legible(name) for side, name in players.items()}
    named = {"players": names} if names else {}
    loaded = as_loaded(path, {**_opening(scenario), **named, "entries": []}, scenario.board_folder)
    write_atomically(path, loaded.document.source.text.encode())
    return loaded


def accepted_by_joining(loaded: GameFile, join: int) -> Iterator[str]:
    """What is on trust before a player's join, and so is agreed once both have joined."""
    for each in play(loaded, join - 1).on_trust():
        yield f"  that includes entry {each['entry']}, which is on trust: {each['why']}"


def sound_ledger(loaded: GameFile) -> Ledger:
    assert loaded.scenario
    ledger = Ledger(loaded.document.value, loaded.entries, loaded.scenario.calendar.sides)
    if ledger.broken:
        raise CommandError(f"{loaded.document.source.path}: {ledger.broken[1].message}", BROKEN_RULE)
    return ledger


def role_of(key: Key, ledger: Ledger) -> str:
    for member in ledger.members.values():
        if member.key == key.public:
            return member.role
    waiting = [number for number, member in ledger.applicants.items() if member.key == key.public]
    cure = f'it waits for the ruling "replace key {waiting[-1]}"' if waiting else "see verifier join"
    raise CommandError(f"the key {key.path} ({fingerprint(key.public)}) is not enrolled in this game; {cure}")


def join(loaded: GameFile, side: str | None, key_path: str, name: str | None) -> tuple[GameFile, Key]:
    """With no side, as the referee. To join again with the same key changes nothing."""
    ledger, role = sound_ledger(loaded), REFEREE if side is None else _side(loaded, side)
    if REFEREE in ledger.sides:
        raise CommandError(
            f'a side is called "{REFEREE}", so this game cannot be sealed; give it another name'
        )
    key = Key.open(key_path) if os.path.lexists(key_path) else None
    for member in (*ledger.members.values(), *ledger.applicants.values()):
        if key and member.key == key.public:
            if member.role != role:
                raise CommandError(
                    f"that key is already enrolled for {member.role}; each needs a key of its own"
                )
            return loaded, key
    if role in ledger.members and not ledger.mailings:
        taken = fingerprint(ledger.members[role].key)
        raise CommandError(f"{role} has already joined, with the key {taken}; start again with verifier new")
    log = loaded.document.value
    if not is_self_contained(log):
        log = {**log, **_opening(loaded)}
    key, opening = key or Key.create(key_path), opening_hash(log)
    adopts = side and not ledger.mailings and any(each["type"] != "join" for each in loaded.entries)
    entry = {
        "type": "join",
        **({} if side is None else {"side": role}),
        **({"name": legible(name)} if name else {}),
        "key": key.public,
        "opening": adoption_hash(opening, log["entries"]) if adopts else opening,
        **key.new_chain(log["game"]),
    }
    return save_log(loaded, {**log, "entries": [*log["entries"], key.signed(log["game"], entry)]}), key
