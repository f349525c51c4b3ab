"""A log that is being played on the page. It is judged once, and kept for as long as its files stay so."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from verifier.engine.checkpoint import Checkpoint
from verifier.engine.codes import STACKING
from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Role
from verifier.engine.observers import Observer, Outcomes
from verifier.engine.secret_setups import SECRET
from verifier.errors import CommandError, FaultError
from verifier.files.writing import locked, refuse_link
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.judging.frames import FrameRecorder
from verifier.judging.queries import Reach
from verifier.judging.resuming import ResumingDraft
from verifier.loading.game_file import GameFile
from verifier.loading.saving import refuse_to_garble
from verifier.local_page.cache import files_read
from verifier.local_page.folder import OpenFolder
from verifier.local_page.player.drawing import PlayDrawer
from verifier.local_page.player.previews import Preview
from verifier.local_page.player.questions import Questions, questions_for
from verifier.local_page.player.seat import seat_for
from verifier.mailing.holder import LogHolder, allow_key, as_its_holder_sees
from verifier.mailing.keys import Key
from verifier.mailing.send import units_revealed_by_sending
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import heading_for
from verifier.orders.writing import in_plain_words
from verifier.play_session import PlaySession
from verifier.sealed.kinds import SEALED_TYPES

LATEST_ENTRIES = 12  # those that the screen lists
_MOST_LINES = 2000


class KeptGame:
    """Hold the folder's `changing` lock while it is in use: even a preview changes it, and puts it back."""

    def __init__(self, folder: OpenFolder, name: str) -> None:
        self.name, self._folder = name, folder
        self.version = folder.version(name)
        with files_read(counting=True) as read:
            file = folder.file(name)
        self._parts = list(read)  # the log, and the files that it names
        if not isinstance(file, GameFile) or file.kind != "log":
            raise CommandError(f"{name} is not a log; start one from a scenario")
        self.seat = seat_for(file, folder.key)
        own = as_its_holder_sees(file, self.seat.key_path) if self.seat.details else file
        self._recorder = FrameRecorder(since=len(file.entries) + 1)
        self.outcomes = Outcomes(since=len(file.entries) - LATEST_ENTRIES)
        # All that is drawn or listed comes from the first. Orders are judged by the second, with his secrets.
        self._public = _session_for(file, [self._recorder, self.outcomes])
        self._session = _session_for(own, ()) if own.own_secrets else self._public
        self.shown, self.own = self._public.draft, self._session.draft
        self.reaches: dict[str, Reach] = {}  # of the stacks that were selected in this position
        self.drawer = PlayDrawer(file)
        self.sources: list[str] = []  # all the files that it rests on, the key and its secrets too

    @property
    def role(self) -> str | None:
        """His side, or the referee; None unless his key counts in this game."""
        ledger, details = self.own.log.ledger, self.seat.details
        return ledger.role_of(details.public_key) if ledger and details else None

    @cached_property
    def questions(self) -> Questions:
        return questions_for(self.own, self.shown, self.role)

    def secret_units(self) -> set[str]:
        """Those whose place the log does not show."""
        return {name for name, unit in self.shown.game.position.units.items() if unit.is_in_secret_place}

    @cached_property
    def revealed_by_sending(self) -> list[str]:
        ledger, path = self.own.log.ledger, self.seat.key_path
        if not (self.role and path and ledger and self.has_secrets) or ledger.broken:
            return []
        allow_key(path)
        return units_revealed_by_sending(self.shown.file, ledger, Key.open(path))

    @property
    def has_secrets(self) -> bool:
        return bool(self.own.file.own_secrets and self.secret_units())

    def entry_in_words(self, number: int) -> str:
        """The route that was found for a hidden unit would show where it set out from."""
        entry = self.shown.entries[number - 1]
        is_own = "path" in entry and self.own is not self.shown and not self.shown.log.signer_of(number)
        if is_own and _names_any(entry, self.secret_units()):
            entry = {key: value for key, value in entry.items() if key != "path"} | {"to": entry["path"][-1]}
        return in_plain_words(entry, self.shown.rules)

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        fixed: list[object] = [
            Checkpoint,
            Fault,
            self._session.saved,
            self._public.saved,
            self.own.rules,
            self.own.rules.entry_types,
        ]
        fixed += (grammar_of(self.own.rules), *self.own.entries, *self.own.written)
        for draft in (self.own, self.shown):
            fixed += (draft.file, draft.log.ledger, *draft.game.unchanging_parts())
        return Checkpoint([self._session, self._public], fixed, ())

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Whatever is played or searched meanwhile is undone."""
        checkpoint = self._checkpoint
        try:
            yield
        finally:
            checkpoint.restore()

    def preview(self, text: str) -> Preview:
        with self.unchanged():
            secret, length = self.secret_units(), len(self.own.entries)
            public = _judged(self._public, text)
            if self.own is not self.shown:
                own = _judged(self._session, text)
                if own != public or any(_names_any(entry, secret) for entry in own.entries):
                    return own.without_secrets(public)
            if not public.entries:
                return public
            return public._replace(
                frames=[each for each in self._recorder.frames(self.shown.log) if each.entry > length],
                obstacles=() if public.is_refused else _obstacles_after(public.entries[-1], self.shown),
            )

    def play(self, text: str, shown_version: str, *, force: bool) -> tuple[int, list[str]]:
        """As `verifier play` does: all of it is appended, or none. Gives the count, and any warnings."""
        session, warnings, length = self._session, list[str](), len(self.own.entries)
        refuse_link(self.name)
        refuse_to_garble(session.saved)
        questions = self.questions
        with locked(self.name), ExitStack() as undoing:
            self._folder.require_version(self.name, shown_version)
            undoing.callback(self._checkpoint.restore)
            session.force = force
            judged = _judged(session, text)
            if judged.is_refused or not judged.entries:
                return 0, warnings
            holder, usual = LogHolder(undoing, warnings.append), session.conceal
            session.conceal = lambda file: holder.concealed(file, self.seat.details)
            if self.seat.details:  # so that these orders are known to be his own
                holder.remember(session.saved, self.seat.details)
            session.keep()
            undoing.pop_all()
            session.force, session.conceal = False, usual
            session.begin_again()
            self._go_on_from(length, questions)
        return len(judged.entries), warnings

    def _go_on_from(self, length: int, questions: Questions) -> None:
        """Once the log is saved. If nothing is put in the cache, the next request reads it afresh."""
        del self._checkpoint
        self.reaches.clear()
        vars(self).pop("revealed_by_sending", None)
        folder, saved = self._folder, self._session.saved
        added = saved.entries[length:]
        if questions.are_open or any(entry["type"] == SECRET for entry in added):
            return  # to play on answers them, and a secret changes what may be shown
        if any(entry["type"] in SEALED_TYPES for entry in added):
            del self.questions
        if self.shown is not self.own:
            for entry in added:
                self.shown.append(entry)
        folder.cache.put(("file", self.name), saved._replace(own_secrets={}), self._parts)
        folder.cache.put(("play", self.name), self, self.sources)
        self.version = folder.version(self.name)


def _session_for(file: GameFile, observers: Sequence[Observer]) -> PlaySession:
    return PlaySession(file, "", force=False, dry_run=False, observers=observers, drafting=ResumingDraft)


def _judged(session: PlaySession, text: str) -> Preview:
    draft, typed = session.draft, text.split("\n")
    if len(typed) > _MOST_LINES:
        raise CommandError(f"that is more than {_MOST_LINES:,} lines; give them a part at a time")
    length = len(draft.entries)
    remarks = list(session.judge(typed))
    entries = draft.entries[length:]
    return Preview(
        remarks,
        entries,
        session.is_refused,
        draft.log.has_looked_ahead and not any("during" in entry for entry in entries),
        sorted(each for each, by in draft.log.dropped.items() if each <= length < by)[:LATEST_ENTRIES],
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
        with files_read(counting=True) as read:
            kept = KeptGame(folder, name)
        kept.sources = list(read)
        return kept

    return folder.cache.get(("play", name), make)
