"""Starts a log, and enrols its players."""

import os
import secrets
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.scenario_names import side_named
from verifier.errors import BROKEN_RULE, CommandError, FaultError
from verifier.files.writing import write_atomically
from verifier.judging.judge import judge
from verifier.judging.sealed_log import ledger_of
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import GameFile
from verifier.loading.saving import as_loaded, save_log
from verifier.mailing.keeping_secrets import has_secrets, setups_in_clear, with_commitments
from verifier.mailing.keys import Key
from verifier.mailing.secret_file import secrets_path
from verifier.output.reports.terminal import plain
from verifier.sealed.kinds import REFEREE
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import adoption_hash, fingerprint, is_self_contained, opening_hash
from verifier.text.prose import entry_numbers
from verifier.text.recourse import Advised, Recourse
from verifier.text.spelling import legible


def _opening(file: GameFile) -> dict[str, Any]:
    scenario = {key: value for key, value in file.whole_scenario.items() if key != "$schema"}
    boards = {"boards": file.board_digests} if file.board_digests else {}
    return {"version": FORMAT_VERSION, "game": secrets.token_hex(16), "scenario": scenario, **boards}


def _side(file: GameFile, name: str) -> str:
    try:
        return side_named(file.scenario.calendar.sides, legible(name), ())
    except FaultError as error:
        raise CommandError(str(error)) from error


def new_log(scenario: GameFile, path: str, players: Mapping[str, str]) -> GameFile:
    names = {_side(scenario, side): legible(name) for side, name in players.items()}
    named = {"players": names} if names else {}
    file = as_loaded(path, {**_opening(scenario), **named, "entries": []}, scenario.board_folder)
    write_atomically(path, file.document.source.text.encode())
    return file


def sound_ledger(file: GameFile, earlier: Ledger | None = None) -> Ledger:
    ledger = ledger_of(file, earlier=earlier)
    if ledger.broken:
        raise CommandError(f"{file.document.source.path}: {ledger.broken[1].message}", BROKEN_RULE)
    return ledger


def role_of(key: Key, ledger: Ledger) -> str:
    if role := ledger.role_of(key.public):
        return role
    waiting = [number for number, member in ledger.applicants.items() if member.key == key.public]
    cure = f'it waits for the ruling "replace key {waiting[-1]}"' if waiting else Recourse.JOIN
    raise CommandError(
        Advised(f"the key {key.path} ({fingerprint(key.public)}) is not enrolled in this game; ", cure)
    )


def enrol(
    file: GameFile, side: str | None, key_path: str, name: str | None, *, typed_dice: bool
) -> tuple[GameFile, Key, list[str]]:
    """All that `verifier join` does; with no side, for the referee. Also gives the lines to show."""
    before = sound_ledger(file)
    in_clear = _left_in_clear(file, side)
    file, key = _join(file, before, side, key_path, name, typed_dice=typed_dice)
    ledger = sound_ledger(file, before)
    lines = [f"your key is in {key_path}: keep a copy, and never send it to anybody"]
    if has_secrets(file) and os.path.exists(secrets_path(key_path)):
        lines.append(f"the same goes for {secrets_path(key_path)}, which has your hidden set-ups")
    if in_clear:
        lines.append(
            f"warning: play has begun, so the hidden set-up in {entry_numbers(in_clear)} stays in clear for "
            "whoever gets this log; to keep it secret, start again and join before the first move"
        )
    for member in ledger.members.values():
        yours = " (yours)" if member.key == key.public else ""
        lines.append(f"key of {member.role}: {fingerprint(member.key)}{yours}")
    if side and not ledger.mailings:
        lines += (*_accepted_by_joining(file, ledger, key), *_terms_for_dice(file, ledger, typed_dice))
    if side is not None and REFEREE in ledger.members:
        lines.append("the referee's rulings will bind you: check that key with the referee before you play")
    lines += _next_steps(file.document.source.path, ledger, key)
    return file, key, list(map(plain, lines))


def _left_in_clear(file: GameFile, side: str | None) -> list[int]:
    """His hidden set-ups that can no longer be made secrets, since play may rest on their places."""
    own = [number for number, sides in setups_in_clear(file).items() if side and _side(file, side) in sides]
    return own if own and judge(file).game.begun else []


def _accepted_by_joining(file: GameFile, ledger: Ledger, key: Key) -> Iterator[str]:
    """What is on trust before a player's join is agreed once both have joined."""
    join = next((member.entry for member in ledger.members.values() if member.key == key.public), 0)
    if any(entry["type"] != "join" for entry in file.entries[:join]):
        yield f"by joining you accept the game as it stands before entry {join}"
        for each in judge(file, join - 1, earlier=ledger).on_trust():
            yield f"  that includes entry {each['entry']}, which is on trust: {each['why']}"


class DiceTerms(StrEnum):
    PROVED_BY_SCENARIO = auto()
    PROVED_BY_JOIN = auto()
    TYPED_BY_SCENARIO = auto()
    TYPED_IF_BOTH_ALLOW = auto()

    @property
    def need_proof(self) -> bool:
        return self in (DiceTerms.PROVED_BY_SCENARIO, DiceTerms.PROVED_BY_JOIN)


def dice_terms(scenario: Raw, ledger: Ledger | None, entry: int) -> DiceTerms:
    if "proved_dice" in scenario:
        return DiceTerms.PROVED_BY_SCENARIO if scenario["proved_dice"] else DiceTerms.TYPED_BY_SCENARIO
    if ledger and ledger.first_needing_proof(scenario) <= entry:
        return DiceTerms.PROVED_BY_JOIN
    return DiceTerms.TYPED_IF_BOTH_ALLOW


def _terms_for_dice(file: GameFile, ledger: Ledger, is_typed_wanted: bool) -> Iterator[str]:
    """Only where they are not the usual ones, or not those that he asked for."""
    terms = dice_terms(file.scenario.document, ledger, len(file.entries) + 1)
    if terms.need_proof:
        if is_typed_wanted:
            asker = "the scenario" if terms is DiceTerms.PROVED_BY_SCENARIO else "a player's join"
            yield f"dice must be proved all the same, since {asker} says so"
    elif terms is DiceTerms.TYPED_BY_SCENARIO:
        yield "the scenario allows typed dice, and by joining you agree; each roll typed in is a proposal"
    elif is_typed_wanted and ledger.has_both_players:
        yield "both players allow typed dice; each roll typed in is a proposal"
    elif is_typed_wanted:
        yield Advised("dice may be typed in only if your opponent ", Recourse.ALLOW_TYPED_DICE)


def _next_steps(path: str, ledger: Ledger, key: Key) -> Iterator[str]:
    ruler = "the referee"
    if REFEREE not in ledger.members:
        ruler = "a player, who receives it and sends that ruling for the other to agree to"
    for number, member in ledger.applicants.items():
        if member.key == key.public and member not in ledger.members.values():
            yield (
                f"play has begun, so your key ({fingerprint(key.public)}) counts only after the ruling "
                f'"replace key {number}": pass {path} to {ruler}'
            )
    for side in ledger.sides:
        if side not in ledger.members:
            yield f"{side} has yet to join: pass {path} on"


def _join(
    file: GameFile, ledger: Ledger, side: str | None, key_path: str, name: str | None, *, typed_dice: bool
) -> tuple[GameFile, Key]:
    """To join again with the same key changes nothing."""
    role = REFEREE if side is None else _side(file, side)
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
            return file, key
    if role in ledger.members and not ledger.mailings:
        taken = fingerprint(ledger.members[role].key)
        raise CommandError(
            Advised(f"{role} has already joined, with the key {taken}; ", Recourse.START_AGAIN)
        )
    log = file.document.value
    if not is_self_contained(log):
        log = {**log, **_opening(file)}
    key, opening = key or Key.create(key_path), opening_hash(log)
    adopts = side and not ledger.mailings and any(each["type"] != "join" for each in file.entries)
    if adopts and not judge(file).game.begun:  # the log is about to be passed on
        joining = file._replace(document=file.document._replace(value=log))
        log = with_commitments(joining, key.path, role)[0].document.value
    entry = {
        "type": "join",
        **({} if side is None else {"side": role}),
        **({"name": legible(name)} if name else {}),
        "key": key.public,
        **({"proved_dice": True} if side and not (typed_dice or ledger.mailings) else {}),
        "opening": adoption_hash(opening, log["entries"]) if adopts else opening,
        **key.new_chain(log["game"]),
    }
    return save_log(file, {**log, "entries": [*log["entries"], key.signed(log["game"], entry)]}), key
