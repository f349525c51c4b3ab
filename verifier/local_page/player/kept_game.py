"""A log that is being played on the page. It is judged once, and kept for as long as its files stay so."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import NamedTuple

from verifier.engine.checkpoint import Checkpoint
from verifier.engine.codes import STACKING
from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Role
from verifier.engine.observers import Outcomes
from verifier.engine.secret_setups import SECRET
from verifier.errors import CommandError, FaultError
from verifier.files.confinement import note_read, watching_reads
from verifier.files.writing import locked, refuse_link
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.judging.frames import Frame, FrameRecorder
from verifier.judging.queries import Reach
from verifier.judging.resuming import ResumingDraft
from verifier.loading.game_file import GameFile
from verifier.loading.saving import refuse_to_garble
from verifier.local_page.folder import OpenFolder
from verifier.local_page.player.drawing import PlayDrawer
from verifier.local_page.player.questions import Questions, questions_for
from verifier.local_page.player.seat import seat_for
from verifier.mailing.holder import LogHolder, as_its_holder_sees
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import heading_for
from verifier.play_session import PlaySession
from verifier.sealed.kinds import SEALED_TYPES

LATEST_ENTRIES = 12  # those that the screen lists
_MOST_LINES = 2000
_UNSHOWN = "its hiding place"


class Trial(NamedTuple):
    """What came of some typed lines."""

    lines: Sequence[str]  # as `play` prints them
    frames: Sequence[Frame]  # of the new entries
    entries: Sequence[Raw]
    is_unreadable: bool
    is_refused: bool
    is_ahead_of_dice: bool  # it was judged as if dice that are still to come might allow it
    undone: Sequence[int]  # the earlier entries that it takes back
    obstacles: Sequence[str]  # why the phase could not end after it


class KeptGame:
    """Hold the folder's `changing` lock while it is in use: even a preview changes it, and puts it back."""

    def __init__(self, folder: OpenFolder, name: str) -> None:
        self.name, self._folder = name, folder
        self.version = folder.version(name)
        self._parts: list[str] = []  # the log, and the files that it names
        with watching_reads(self._parts.append):
            file = folder.file(name)
        folder.version(name)  # so that the cache knows that this rests on them
        if not isinstance(file, GameFile) or file.kind != "log":
            raise CommandError(f"{name} is not a log; start one from a scenario")
        self.seat = seat_for(file, folder.key)
        own = as_its_holder_sees(file, self.seat.key_path) if self.seat.details else file
        self._recorder = FrameRecorder(since=len(file.entries) + 1)
        self.outcomes = Outcomes(since=len(file.entries) - LATEST_ENTRIES)
        watchers = [self._recorder, *([] if own.own_secrets else [self.outcomes])]
        self._session = PlaySession(
            own, "", force=False, dry_run=False, observers=watchers, drafting=ResumingDraft
        )
        self.own = self._session.draft  # with his secrets: orders are judged by it
        # All that is drawn or listed comes from this one.
        self.shown = ResumingDraft(file, [self.outcomes], looks_ahead=True) if own.own_secrets else self.own
        self.reaches: dict[str, Reach] = {}  # of the stacks that were selected in this position
        self.drawer = PlayDrawer(file)
        self.sources: list[str] = []  # all the files that it rests on, the key and its secrets too

    @property
    def role(self) -> str | None:
        """His side, or the referee; None unless his key counts in this game."""
        ledger, details = self.own.log.ledger, self.seat.details
        members = ledger.members.values() if ledger and details else ()
        return next((each.role for each in members if details and each.key == details.public_key), None)

    @cached_property
    def questions(self) -> Questions:
        return questions_for(self.own, self.role)

    def secret_units(self) -> set[str]:
        """Those whose place the log does not show."""
        return {name for name, unit in self.shown.game.position.units.items() if unit.is_in_secret_place}

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        fixed: list[object] = [
            Checkpoint,
            Fault,
            self._session.saved,
            self.own.rules,
            self.own.rules.entry_types,
        ]
        fixed += (grammar_of(self.own.rules), *self.own.entries, *self.own.written)
        for draft in (self.own, self.shown):
            fixed += (draft.file, draft.log.ledger, *draft.game.unchanging_parts())
        return Checkpoint([self._session, self.shown], fixed, ())

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Whatever is played or searched meanwhile is undone."""
        checkpoint = self._checkpoint
        try:
            yield
        finally:
            checkpoint.restore()

    def preview(self, text: str) -> Trial:
        with self.unchanged():
            return self._read(text)

    def play(self, text: str, shown_version: str, *, force: bool) -> tuple[Trial, list[str]]:
        """As `verifier play` does: all of it is appended, or none. Also gives any warnings."""
        session, warnings, length = self._session, list[str](), len(self.own.entries)
        refuse_link(self.name)
        refuse_to_garble(session.saved)
        questions = self.questions
        with locked(self.name), ExitStack() as undoing:
            self._folder.require_version(self.name, shown_version)
            undoing.callback(self._checkpoint.restore)
            session.force = force
            trial = self._read(text)
            if trial.is_refused or not trial.entries:
                return trial, warnings
            holder, usual = LogHolder(undoing, warnings.append), session.conceal
            session.conceal = lambda file: holder.concealed(file, self.seat.details)
            session.keep()
            undoing.pop_all()
            session.force, session.conceal = False, usual
            self._go_on_from(length, questions)
        return trial, warnings

    def _go_on_from(self, length: int, questions: Questions) -> None:
        """Once the log is saved. If nothing is put in the cache, the next request reads it afresh."""
        del self._checkpoint
        self.reaches.clear()
        folder, saved = self._folder, self._session.saved
        added = saved.entries[length:]
        if questions.are_open or any(entry["type"] == SECRET for entry in added):
            return  # to play on answers them, and a secret changes what may be shown
        if any(entry["type"] in SEALED_TYPES for entry in added):
            del self.questions
        for entry in added if self.shown is not self.own else ():
            self.shown.append(entry)
        folder.cache.put(("file", self.name), saved._replace(own_secrets={}), self._parts)
        folder.cache.put(("play", self.name), self, self.sources)
        self.version = folder.version(self.name)

    def _read(self, text: str) -> Trial:
        session, length = self._session, len(self.own.entries)
        typed = text.split("\n")
        if len(typed) > _MOST_LINES:
            raise CommandError(f"that is more than {_MOST_LINES:,} lines; give them a part at a time")
        secret = self.secret_units()
        units = self.own.game.position.units
        places = {self.own.game.where(units[name]) for name in secret if units[name].hex is not None}
        lines = list(session.read(typed))
        entries = self.own.entries[length:]
        frames = (
            [each for each in self._recorder.frames(self.own.log) if each.entry > length] if entries else []
        )
        if places and (not entries or any(_names_any(entry, secret) for entry in entries)):
            frames = []
            for place in (each for each in places if each.lower() not in text.lower()):
                lines = [line.replace(place, _UNSHOWN) for line in lines]
        return Trial(
            lines,
            frames,
            entries,
            bool(session.unreadable),
            session.is_refused,
            self.own.log.has_looked_ahead and not any("during" in entry for entry in entries),
            sorted(each for each, by in self.own.log.dropped.items() if each <= length < by)[:LATEST_ENTRIES],
            _obstacles_after(entries[-1], self.own) if entries and not (places or session.is_refused) else (),
        )


def _obstacles_after(entry: Raw, draft: Draft) -> list[str]:
    """Stacking may be judged only as the phase ends, when a move that was mailed cannot be undone."""
    game, calendar = draft.game, draft.game.scenario.calendar
    following = calendar.moment(calendar.number(game.now) + 1)
    if entry["type"] not in draft.rules.types_with(Role.RELOCATES) or game.scenario.is_over_by(following):
        return []
    try:
        faults = draft.log.try_out(heading_for(following)).faults
    except FaultError:
        return []
    return [each.without_hint for each in faults if each.rule is STACKING]


def _names_any(entry: Raw, units: set[str]) -> bool:
    return not units.isdisjoint(names(entry.get("then", entry).get("units", ())))


def kept_game(folder: OpenFolder, name: str) -> KeptGame:
    def make() -> KeptGame:
        read: list[str] = []
        try:
            with watching_reads(read.append):
                kept = KeptGame(folder, name)
        finally:
            for path in read:
                note_read(path)
        kept.sources = read
        return kept

    return folder.cache.get(("play", name), make)
