"""Upholds or waives a finding, by the order that `verifier play` takes."""

import os
from contextlib import ExitStack
from enum import StrEnum, auto

from verifier.errors import BROKEN_RULE, CommandError
from verifier.loading.game_file import GameFile
from verifier.local_page.folder import OpenFolder, OpenGame, unused_name
from verifier.local_page.player.seat import seat_for
from verifier.local_page.referee.choices import import_of
from verifier.local_page.screens import as_text
from verifier.mailing.holder import LogHolder, as_its_holder_sees
from verifier.orders.writing import in_words
from verifier.play_session import PlaySession
from verifier.sealed.codes import SEAL_BROKEN
from verifier.sealed.kinds import PROPOSAL, REFEREE
from verifier.text.prose import quote
from verifier.vassal.importer.game import import_game
from verifier.vassal.importer.saving import save_import

ACTIONS = ("uphold", "waive")


class RulingAuthority(StrEnum):
    """With what authority whoever is at the page can rule."""

    VASSAL = auto()  # the logs can hold no ruling
    UNSEALED = auto()
    NO_KEY = auto()
    PLAYER = auto()
    REFEREE = auto()


def open_to_ruling(game: OpenGame) -> set[tuple[int, str]]:
    """Each entry and code. A broken seal is beyond a ruling, and so is what only VASSAL logs could show."""
    faults = ((found.entry, fault.rule) for found in game.log.faults for fault in found.faults)
    codes = {
        (entry, rule.code) for entry, rule in faults if rule.severity != "note" and rule is not SEAL_BROKEN
    }
    return codes | {(entry, PROPOSAL) for entry in game.log.proposals()}


def rulings_to_seal(game: OpenGame) -> list[int]:
    ledger, entries = game.log.ledger, game.file.entries
    if not (ledger and ledger.is_signed):
        return []
    numbers = range(ledger.sealed + 1, len(entries) + 1)
    return [
        each for each in numbers if entries[each - 1]["type"] == "ruling" and each not in ledger.authority
    ]


def authority_in(folder: OpenFolder, game: OpenGame) -> RulingAuthority:
    if game.imported:
        return RulingAuthority.VASSAL
    if not (game.log.ledger and game.log.is_signed):
        return RulingAuthority.UNSEALED
    known = seat_for(game.file, folder.key).details
    role = game.log.ledger.role_of(known.public_key) if known else None
    if role is None:
        return RulingAuthority.NO_KEY
    return RulingAuthority.REFEREE if role == REFEREE else RulingAuthority.PLAYER


def is_too_early(game: OpenGame) -> bool:
    """Until both players have sealed, a referee could be one player's second key."""
    ledger = game.log.ledger
    return ledger is not None and not ledger.have_both_sealed


def ruling_order(file: GameFile, action: str, entry: int, code: str, reason: str) -> str:
    if action not in ACTIONS:
        raise CommandError(f"a finding is upheld or waived, and {quote(action)} is neither")
    ruling = {"type": "ruling", "action": action, "entry": entry, "code": code}
    text = {"text": " ".join(reason.split())} if reason.strip() else {}
    return in_words(ruling | text, file.rules) or ""


def rule(folder: OpenFolder, game: OpenGame, action: str, entry: int, code: str, reason: str) -> str:
    """Appends the ruling, and gives its order."""
    order, authority = ruling_order(game.file, action, entry, code, reason), authority_in(folder, game)
    if authority is RulingAuthority.VASSAL:
        raise CommandError("VASSAL logs can hold no ruling; save the game as a log, and rule there")
    if authority is RulingAuthority.NO_KEY:
        raise CommandError("a ruling in a sealed game needs a key that is enrolled in it; join it first")
    if (entry, code) not in open_to_ruling(game):
        raise CommandError(f"entry {entry} has no {code} finding to {action}")
    with ExitStack() as locks:
        holder = LogHolder(locks, lambda warning: None)
        file = holder.load_to_change(game.name, folder.boards)
        folder.require_version(game.name, game.version)
        seat = seat_for(file, folder.key)
        if seat.details:  # so that the ruling is known to be his own
            holder.remember(file, seat.details)
        file = as_its_holder_sees(file, seat.key_path)
        session = PlaySession(file, "order", force=False, dry_run=False)
        session.conceal = holder.concealed
        lines = as_text(session.read([order]))
        if session.is_refused:
            raise CommandError(f"nothing is appended: {lines[-1]}", BROKEN_RULE)
        session.keep()
    return order


def save_as_log(game: OpenGame) -> str:
    """As `import` does. It is always a new file, so that no earlier ruling is lost."""
    sources = import_of(game)[0]
    home = os.path.dirname(sources.paths[0])
    name = unused_name(os.path.join(home, f"{os.path.basename(home) or 'game'}.json"))
    save_import(name, import_game(sources, name))
    return name
