"""Seals what is new in a log."""

import secrets
from datetime import UTC, datetime

from verifier.engine.entries import Raw
from verifier.files.codes import too_large
from verifier.files.writing import BROKEN_RULE, CommandError
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.loading.game_file import GameFile
from verifier.loading.saving import save_log
from verifier.mailing.compose import LONGEST_MAILING, packed
from verifier.mailing.dice import first_stale_roll
from verifier.mailing.enrolment import role_of, sound_ledger
from verifier.mailing.keys import Key
from verifier.sealed.codes import EARLY_REQUEST, NOT_YOURS
from verifier.sealed.dice import CHAIN_LENGTH
from verifier.sealed.kinds import REFEREE
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import entries_hash, seal_hash

_RENEW_WITH = 100  # links left


def seal(loaded: GameFile, key: Key, *, dice: bool, force: bool) -> GameFile:
    """The log with this key's mailing sealed at its end, and saved. If it already is, it is unchanged."""
    ledger = sound_ledger(loaded)
    role, last = role_of(key, ledger), ledger.mailings[-1] if ledger.mailings else None
    unsealed = len(loaded.entries) - ledger.sealed
    if last and last.signer == role and not unsealed:
        key.record(ledger.game, "sealed", last.number, last.hash)
        return loaded
    if len(packed(loaded.document.value["entries"][ledger.sealed :])) > LONGEST_MAILING:
        raise CommandError(f"nothing is sealed: {too_large('the mailing', LONGEST_MAILING, 'bytes')}")
    draft = Draft(loaded)
    _refuse_out_of_turn(draft, ledger, role, unsealed)
    if not force and (stale := first_stale_roll(draft.played)):
        raise CommandError(
            f"nothing is sealed: entry {stale} is not the roll that is due, and would count as forged; "
            "run verifier receive with --key, which gives the right one",
            BROKEN_RULE,
        )
    asks = dice and role != REFEREE and _has_dice_to_ask_for(draft, ledger, key, role)
    # Only a replay with the seal in place shows what is proposed, so the first is a trial.
    faults = draft.append(_seal_for(draft, ledger, key, role, asks, []))
    sealed_replay = draft.played.sealed_replay
    assert sealed_replay
    proposals = [number for number in sealed_replay.proposals() if number > ledger.sealed]
    unmarked = [number for number in sealed_replay.conduct.unmarked if number > ledger.signed]
    if proposals or unmarked:
        draft.cut_back(len(loaded.entries))
        for number in unmarked:
            for entries in (draft.written, draft.entries):
                entries[number - 1] = {**entries[number - 1], "on_behalf": True}
        faults = draft.append(_seal_for(draft, ledger, key, role, asks, proposals))
    if not force and (errors := [each for each in faults if each[1].rule.severity == "error"]):
        raise CommandError(_refusal(*errors[0], ledger, role), BROKEN_RULE)
    stamp = ledger.game, "sealed", len(ledger.mailings) + 1, seal_hash(ledger.game, draft.written[-1])
    key.vet(*stamp)
    saved = save_log(loaded, draft.value)
    key.record(*stamp)
    return saved


def _has_dice_to_ask_for(draft: Draft, ledger: Ledger, key: Key, role: str) -> bool:
    length = len(draft.entries)
    if any(entry["type"] == "agree" for entry in draft.entries[ledger.sealed :]):
        draft.append(_seal_for(draft, ledger, key, role, False, []))  # only then does the ruling count
    game, sealed_replay = draft.game, draft.played.sealed_replay
    assert sealed_replay
    is_owed = bool(game.owed.rolls) and not (game.ending or sealed_replay.conduct.requests.open)
    draft.cut_back(length)
    return is_owed


def _refuse_out_of_turn(draft: Draft, ledger: Ledger, role: str, unsealed: int) -> None:
    last, sealed_replay = ledger.mailings[-1] if ledger.mailings else None, draft.played.sealed_replay
    if absent := [side for side in ledger.sides if side not in ledger.members]:
        raise CommandError(
            f"{absent[0]} has not joined yet; pass the log itself round first, for verifier join"
        )
    if last and last.signer == role != REFEREE:
        raise CommandError(
            f"mailing {last.number} was yours, and mailings alternate: receive the answer to it first"
        )
    if role == REFEREE and not unsealed:
        raise CommandError("there is nothing new to seal")
    request = sealed_replay and sealed_replay.conduct.requests.open
    if request and request.answerer == role and not unsealed:
        raise CommandError(
            f"mailing {request.mailing.number} asks you for dice: run verifier receive with --key first"
        )


def _refusal(number: int, fault: Fault, ledger: Ledger, role: str) -> str:
    cure = "take it back with verifier play"
    if fault.rule is EARLY_REQUEST:
        cure = "take back what follows that and send the rest first, or send with --no-dice"
    elif fault.rule is NOT_YOURS and not ledger.mailings:
        cure = f"if {ledger.opponent(role)} wrote it, pass him this log, and let him send first"
    return f"nothing is sealed: entry {number}: {fault.message} [{fault.rule.code}]; {cure}, or use --force"


def _seal_for(draft: Draft, ledger: Ledger, key: Key, role: str, asks: bool, proposals: list[int]) -> Raw:
    number, first = len(ledger.mailings) + 1, ledger.sealed + 1
    links = [entry["proof"]["link"] for entry in draft.entries[first - 1 :] if "proof" in entry]
    runs_low = number - ledger.chains[role][-1].base > CHAIN_LENGTH - _RENEW_WITH
    entry = {
        "type": "seal",
        "mailing": number,
        "signer": role,
        "date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "requests": asks,
        "first": first,
        "last": len(draft.written),
        "hash": entries_hash(draft.written[first - 1 :]),
        "previous": ledger.mailings[-1].hash if ledger.mailings else None,
        "opening": ledger.opening,
        "nonce": secrets.token_hex(32),
        "link": links[-1] if links else None,
        **(key.new_chain(ledger.game) if runs_low else {}),
        "proposals": proposals,
        "rules_revision": draft.rules.revision,
    }
    return key.signed(ledger.game, entry)
