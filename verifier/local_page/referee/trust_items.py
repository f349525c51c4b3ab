"""Each thing that is on trust: where in the game it comes, and what would settle it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.engine.secret_setups import SECRET
from verifier.local_page.folder import OpenGame
from verifier.report import OnTrust
from verifier.vassal.drafting.terrain import doubts_of_missing_boards
from verifier.vassal.importer.game import Imported
from verifier.vassal.importer.observations import LoosePiece
from verifier.vassal.importer.record import UnfollowedPiece
from verifier.vassal.mapping import Step

_ROLLS_BEFORE = 4  # that are offered as the cause of what follows


class Settlement(Enum):
    """What would take an item off trust."""

    NAME_THE_ROLL = auto()
    NAME_THE_PIECE = auto()
    EARLIER_ROLL = auto()
    REVEAL = auto()
    SCENARIO = auto()
    BOARD = auto()
    FIRST_POSITION = auto()
    MISSING_LOG = auto()
    NOT_IN_THE_LOGS = auto()
    ORIGINAL_LOGS = auto()
    RULING = auto()
    SEALING = auto()
    OPENING = auto()
    SEALS = auto()
    REAL_ORDERS = auto()
    MISSING_FACT = auto()


ADVICE = {
    Settlement.NAME_THE_ROLL: "Say what this roll was for. Your word is then judged like a player's.",
    Settlement.NAME_THE_PIECE: (
        "Say which unit this piece is, or that it is none. If it is a unit that the scenario lacks, add it "
        "to the scenario."
    ),
    Settlement.EARLIER_ROLL: (
        "The logs show this, and do not show why. If an earlier roll was misread, saying what that was for "
        "may settle it. If not, it stays on trust: ask the players what happened."
    ),
    Settlement.REVEAL: (
        "This page never shows or judges a hidden piece. A referee who may see them can add --reveal to the "
        "command line below."
    ),
    Settlement.SCENARIO: (
        "The whole game rests on this, so pointing cannot settle it. It takes what the reason above says. "
        "Most often that is a scenario with its terrain filled in. Choose one under Files."
    ),
    Settlement.BOARD: (
        "Boards are read from where VASL keeps them on this computer, so open the game once in VASL. Or drop "
        "the board's file, whose name begins with bd, on the list of your games."
    ),
    Settlement.FIRST_POSITION: (
        "The first log does not start as the scenario does. Check that this is the right scenario, and mend "
        "its set-up if that is wrong."
    ),
    Settlement.MISSING_LOG: (
        "This happened between two logs. Only the missing log can settle it: ask the players for it, and put "
        "it with the others."
    ),
    Settlement.NOT_IN_THE_LOGS: (
        "The logs do not hold enough to judge this, so pointing cannot settle it. It stays on trust: ask the "
        "players what happened."
    ),
    Settlement.ORIGINAL_LOGS: (
        "This log was imported, and cannot be read again by itself. Open the VASSAL logs that it came from, "
        "settle it there, and save the game as a log again."
    ),
    Settlement.RULING: "This is a proposal. It is settled when the opponent accepts it, or by a ruling.",
    Settlement.SEALING: (
        "This is not sealed yet. Once it is sent, it is a proposal, which the opponent can accept and a "
        "referee can rule on."
    ),
    Settlement.OPENING: (
        "Only its owner can settle this, by opening the secret in a mailing. No ruling checks it."
    ),
    Settlement.SEALS: (
        "A log with no seals cannot show who wrote this, or that the opponent agrees. It is settled if both "
        "players join the game under seals, since each then signs all that came before."
    ),
    Settlement.REAL_ORDERS: (
        "An edit is never judged. It is settled if the orders and dice that it stands for take its place in "
        "the log, or if both players join the game under seals, and so sign it."
    ),
    Settlement.MISSING_FACT: (
        "Pointing cannot settle this. It takes what the reason above says is missing: the dice, in the log; "
        "or a table or a value, in the scenario."
    ),
}


class TrustItem(NamedTuple):
    item: OnTrust
    shown_at: int  # its entry; or, if it became none, the last before it
    cure: Settlement
    roll: int | None = None  # this and the next count in the import's record
    earlier_rolls: Sequence[int] = ()
    piece: LoosePiece | None = None


def trust_items(game: OpenGame) -> list[TrustItem]:
    """In the order of play, which the report's is not."""
    return sorted(_as_reported(game), key=lambda each: each.shown_at)


def _as_reported(game: OpenGame) -> list[TrustItem]:
    if game.imported:
        names = {log.path: log.name for log in game.imported.logs}
        items = _ItemsOfImport(game.imported)
        return [
            items.made_of(item, (names[item["origin"]["file"]], item["origin"]["step"]))
            for item in game.report.on_trust
        ]
    order, proposals = _StepOrder(game.file.entries, ()), game.log.proposals()
    return [
        TrustItem(item, item["entry"] or order.entry_before(item), _cure_in_log(game, item, proposals))
        for item in game.report.on_trust
    ]


def _cure_in_log(game: OpenGame, item: OnTrust, proposals: dict[int, str]) -> Settlement:
    number = item["entry"]
    entry = game.file.entries[number - 1] if number else NOTHING
    if number is None or entry.get("origin", NOTHING).keys() & {"assumed", "unjudged"}:
        return Settlement.ORIGINAL_LOGS
    if entry["type"] == SECRET:
        return Settlement.OPENING
    if game.log.is_signed:
        return Settlement.RULING if number in proposals else Settlement.SEALING
    if entry["type"] in ("ruling", "take-back", "protest", "end"):
        return Settlement.SEALS
    return Settlement.REAL_ORDERS if entry["type"] == "edit" else Settlement.MISSING_FACT


class _StepOrder:
    """Where a step of the VASSAL logs comes among the entries that were made of them."""

    def __init__(self, entries: Sequence[Raw], logs: Sequence[str]) -> None:
        """Without the `logs`, their order is taken from the entries."""
        origins = [entry["origin"] for entry in entries if "origin" in entry]
        names = dict.fromkeys([*logs, *(origin["file"] for origin in origins)])
        self._ranks = {name: rank for rank, name in enumerate(names)}
        # A drag is written late, so the steps of the entries do not always rise.
        self._latest = list(accumulate((self.rank((each["file"], each["step"])) for each in origins), max))

    def rank(self, at: Step) -> tuple[int, int]:
        return self._ranks.get(at[0], -1), at[1]

    def entries_up_to(self, at: Step) -> int:
        return bisect_right(self._latest, self.rank(at))

    def entry_before(self, item: OnTrust) -> int:
        origin = item.get("origin")
        return self.entries_up_to((origin["file"], origin["step"])) if origin else 0


class _ItemsOfImport:
    def __init__(self, imported: Imported) -> None:
        record = imported.record
        self._entries, self._record = imported.file.entries, record
        self._missing_boards = doubts_of_missing_boards(imported.logs)
        self._order = _StepOrder(self._entries, record.logs)
        self._roll_ranks = [self._order.rank(roll.at) for roll in record.rolls]
        rolls = list(enumerate(record.rolls))
        self._played = {roll.place.after + 1: index for index, roll in rolls if roll.place.is_entry}
        self._spare = {roll.at: index for index, roll in rolls if not roll.place.is_entry}
        self._unfollowed: dict[tuple[Step, str], list[UnfollowedPiece]] = {}
        for each in record.unfollowed:
            self._unfollowed.setdefault((each.at, each.why), []).append(each)

    def made_of(self, item: OnTrust, at: Step) -> TrustItem:
        """Ask once for each, since like pieces are dealt out in their order."""
        if item["entry"]:
            return self._of_entry(item, item["entry"], at)
        shown_at = self._order.entries_up_to(at)
        if alike := self._unfollowed.get((at, item["why"])):
            piece = alike.pop(0).piece
            return TrustItem(
                item, shown_at, Settlement.NAME_THE_PIECE if piece else Settlement.REVEAL, piece=piece
            )
        if (roll := self._spare.get(at)) is not None:
            return TrustItem(item, self._record.rolls[roll].place.after, Settlement.NAME_THE_ROLL, roll)
        if item["why"] in self._missing_boards:
            return TrustItem(item, shown_at, Settlement.BOARD)
        if at[1] == 0:
            return TrustItem(item, shown_at, self._cure_at_start(at, is_of_a_side=bool(item["side"])))
        if (at, item["why"]) in self._record.doubts_of_record:
            return TrustItem(item, shown_at, Settlement.NOT_IN_THE_LOGS)
        return self._after_rolls(item, shown_at, at)

    def _of_entry(self, item: OnTrust, number: int, at: Step) -> TrustItem:
        origin, roll = self._entries[number - 1]["origin"], self._played.get(number)
        if roll is not None and "assumed" in origin:
            return TrustItem(item, number, Settlement.NAME_THE_ROLL, roll)
        if not origin.keys() & {"assumed", "unjudged"}:
            return TrustItem(item, number, Settlement.MISSING_FACT, earlier_rolls=self._rolls_up_to(at))
        if at[1] == 0:
            return TrustItem(item, number, self._cure_at_start(at, is_of_a_side=True))
        return self._after_rolls(item, number, at)

    def _cure_at_start(self, at: Step, *, is_of_a_side: bool) -> Settlement:
        if at[0] != self._record.logs[0]:
            return Settlement.MISSING_LOG
        return Settlement.FIRST_POSITION if is_of_a_side else Settlement.SCENARIO

    def _after_rolls(self, item: OnTrust, shown_at: int, at: Step) -> TrustItem:
        rolls = self._rolls_up_to(at)
        cure = Settlement.EARLIER_ROLL if rolls else Settlement.NOT_IN_THE_LOGS
        return TrustItem(item, shown_at, cure, earlier_rolls=rolls)

    def _rolls_up_to(self, at: Step) -> list[int]:
        """The latest first, in this log and the one before."""
        log, step = self._order.rank(at)
        first, end = bisect_left(self._roll_ranks, (log - 1, 0)), bisect_right(self._roll_ranks, (log, step))
        return list(reversed(range(first, end)))[:_ROLLS_BEFORE]
