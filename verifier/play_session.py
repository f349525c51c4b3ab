"""All that `verifier play` does: orders are taken, reported on, and appended all together or not at all."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from verifier.engine.codes import ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.engine.observers import Observer, Outcomes
from verifier.engine.snapshot import snapshot, waiting_for
from verifier.engine.uncertainty import Unverified
from verifier.errors import CommandError
from verifier.files.codes import too_large
from verifier.files.private_keys import key_offset, masked
from verifier.files.schemas import published
from verifier.files.source import not_unicode
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.judging.misreading import misread_name
from verifier.loading.game_file import GameFile
from verifier.loading.saving import save_log
from verifier.maps.codes import NOT_ADJACENT
from verifier.orders.interpreter import OrderInterpreter, OrderResult
from verifier.orders.names import OrderError
from verifier.orders.pasted import QUOTED, SIGNATURE, TypedLine, lines_of
from verifier.orders.writing import in_words
from verifier.output.reports.as_text import state_lines, waiting_lines
from verifier.output.reports.order_remarks import OrderRemark, Says, printed
from verifier.output.reports.terminal import COLOURS, bold, plain
from verifier.sealed.codes import NOT_HIS_OWN, ROLL_DODGED
from verifier.text.prose import clip, counted, entry_numbers, quote
from verifier.text.recourse import Advised, Recourse

_KEY_DIGITS = re.compile(r"(?<![0-9a-fA-F])[0-9a-fA-F]{64}(?![0-9a-fA-F])")
_MOST_UNREADABLE = 50
_MOST_TALK = 100  # lines
_MOST_REPLAYED = 500_000  # each order that changes the past replays the log from its start


def _advice(fault: Fault, entry: Raw, remark: str) -> list[str | Recourse]:
    """What to do about it at the prompt. It goes after the message."""
    if fault.rule is NOT_ADJACENT and len(entry.get("path", ())) == 1:
        return [f'; for any legal route, write "to {entry["path"][0]}"']
    if fault.rule is ROLL_DODGED:
        return ["; ", Recourse.GIVE_DICE_BEFORE_ORDERS]
    if fault.cause == NOT_HIS_OWN:
        return ["; if you have mailed it, ask your opponent to send without playing, and then try again"]
    return [f"; {remark}"] if remark and fault.rule.severity == "error" else []


class PlaySession:
    def __init__(
        self,
        file: GameFile,
        source: str,
        *,
        force: bool,
        dry_run: bool,
        is_unicode: bool = True,
        observers: Sequence[Observer] = (),
        drafting: type[Draft] = Draft,
    ) -> None:
        """With no `source`, no message gives its line. `is_unicode`: whether the orders were saved so."""
        self.saved, self._source, self.force, self._dry_run = file, source, force, dry_run
        self._outcomes = Outcomes(since=len(file.entries) + 1)
        self._draft = drafting(file, [self._outcomes, *observers], looks_ahead=True)
        self._interpreter = OrderInterpreter(self._draft)
        self._kept = len(file.entries)
        self.unreadable = self._illegal = 0
        self._owed_roll = False  # before the order in hand
        self._is_unicode = is_unicode
        self.conceal: Callable[[GameFile], GameFile] = lambda file: file  # what the log is not to show
        self.remarks: list[str] = []  # what was said of the lines, and is not in the log
        self._not_unicode = [*file.document.tally.not_unicode, *([] if is_unicode else [source])]
        self._enrolled = {entry["key"] for entry in file.entries if entry["type"] == "join"}

    @property
    def now(self) -> str:
        return str(self._draft.game.now)

    @property
    def draft(self) -> Draft:
        return self._draft

    @property
    def unsaved(self) -> GameFile:
        """The log with the orders in it. Its source is still what is on the disk."""
        return self._draft.file

    @property
    def is_refused(self) -> bool:
        return bool(self.unreadable or (self._illegal and not self.force))

    def waiting(self) -> Iterator[str]:
        return waiting_lines(waiting_for(self._draft.as_it_stands().game))

    def read(self, text: Iterable[str], first: int = 1) -> Iterator[str]:
        """As `judge`, in the lines that the command prints."""
        return (printed(remark, self._source) for remark in self.judge(text, first))

    def judge(self, text: Iterable[str], first: int = 1) -> Iterator[OrderRemark]:
        """`first` is the number of the first line."""
        skipped: dict[str, list[int]] = {}
        self._owed_roll = bool(self._draft.game.owed.rolls)
        self._draft.replayed = 0
        text = list(text)
        if number := self._line_with_key(text, first):
            self.unreadable += 1
            cause = "this line holds a private key, which is never shown or put in a log"
            yield OrderRemark(Says.UNREADABLE, cause, number)
            return
        talk: list[tuple[TypedLine, OrderError]] = []
        has_orders = False
        for line in lines_of(text, first):
            is_begun = False
            try:
                if not self._is_order(line):
                    skipped.setdefault(line.skipped, []).append(line.number)
                    continue
                for taken in self._interpreter.take(line):
                    has_orders = is_begun = True
                    self._keep_within_limits(line)
                    self._refuse_misread(line, taken)
                    # After a line that was not understood the position is wrong, and would give false alarms.
                    if not self.unreadable:
                        yield from self._report(line, taken)
            except OrderError as error:
                if not is_begun and len(talk) < _MOST_TALK and self._is_talk(line):
                    talk.append((line, error))
                    continue
                yield self._unreadable(line, error)
                if self.unreadable == _MOST_UNREADABLE:
                    yield OrderRemark(Says.OF_THE_TEXT, "the rest is not read")
                    return
        if has_orders or skipped or self.unreadable:
            yield from self._keep_as_notes([line for line, _ in talk])
        else:  # it is no mail, and may be the wrong file
            yield from (self._unreadable(*each) for each in talk[:_MOST_UNREADABLE])
        for why, numbers in skipped.items():
            lines = entry_numbers(sorted(set(numbers)), "line", "lines")
            yield self._of_source(f"skipped {lines}, as {why}")

    def _unreadable(self, line: TypedLine, error: OrderError) -> OrderRemark:
        self.unreadable += 1
        return OrderRemark(Says.UNREADABLE, self._complaint(line, error), line.number)

    def _is_talk(self, line: TypedLine) -> bool:
        is_garbled = self._not_unicode and not line.text.isascii()
        return not is_garbled and self._interpreter.is_talk(line)

    def _keep_as_notes(self, lines: Sequence[TypedLine]) -> Iterator[OrderRemark]:
        """One for each paragraph. They come last, so that no "undo" takes one back in place of an order."""
        if self.unreadable or not lines:
            return
        for _, run in groupby(enumerate(lines), lambda each: each[1].number - each[0]):
            paragraph = [line for _, line in run]
            note = self._interpreter.note(" ".join(line.mark + line.text for line in paragraph))
            self._keep_within_limits(paragraph[0])
            yield from self._report(paragraph[0], note)
        numbers = entry_numbers(sorted({line.number for line in lines}), "line", "lines")
        yield self._of_source(f"kept {numbers} as talk, which orders nothing")

    def _of_source(self, text: str) -> OrderRemark:
        return self._remarked(
            OrderRemark(Says.OF_THE_TEXT, f"{self._source}: {text}" if self._source else text)
        )

    def _remarked(self, remark: OrderRemark) -> OrderRemark:
        self.remarks.append(printed(remark, self._source))
        return remark

    def _is_order(self, line: TypedLine) -> bool:
        if not line.skipped:
            return True
        if line.skipped == QUOTED or not self._interpreter.looks_like_order(line):
            return False
        if line.skipped == SIGNATURE:
            raise OrderError(
                "it reads as an order, but comes after a signature; move it up, or put # before it"
            )
        return True

    def _line_with_key(self, text: Iterable[str], first: int) -> int | None:
        for number, line in enumerate(text, first):
            if key_offset(line) is not None or any(map(self._is_enrolled, _KEY_DIGITS.findall(line))):
                return number
        return None

    def _is_enrolled(self, digits: str) -> bool:
        """Whether they are the private key of a player in this game, and not some hash."""
        if not self._enrolled:
            return False
        from verifier.mailing.keys import public_half  # this brings in the cryptography

        return public_half(digits) in self._enrolled

    def _complaint(self, line: TypedLine, error: OrderError) -> str:
        complaint = masked(f"{quote(masked(line.text))}: {error}")
        if self._not_unicode and not line.text.isascii():
            return f"{complaint}. The cause may be that {not_unicode(self._not_unicode)}"
        return complaint

    def _refuse_misread(self, line: TypedLine, taken: OrderResult) -> None:
        """A name that the encoding may have garbled makes no illegal order, which --force would record."""
        if not self._not_unicode or line.text.isascii():
            return
        for _, fault in taken.faults:
            if misread_name(self._draft.game, taken.entry, fault):
                raise OrderError(fault.message)

    def _keep_within_limits(self, line: TypedLine) -> None:
        entries = published("log.schema.json")["properties"]["entries"]["maxItems"]
        if len(self._draft.entries) > entries:
            cause = too_large("the log", entries, "entries")
        elif self._draft.replayed > _MOST_REPLAYED:
            cause = too_large("the work for take-backs and rulings", _MOST_REPLAYED, "entries replayed")
        else:
            return
        where = f"{self._source}:{line.number}" if self._source else f"line {line.number}"
        raise CommandError(f"nothing is appended: at {where}, {cause}")

    def _report(self, line: TypedLine, taken: OrderResult) -> Iterator[OrderRemark]:
        draft = self._draft
        loses_roll = self._loses_roll(taken)
        if taken.is_illegal or loses_roll:
            self._illegal += 1
        self._owed_roll = bool(draft.game.owed.rolls)
        if taken.entry is None:
            yield self._remarked(OrderRemark(Says.NO_ENTRY, taken.remark))
            return
        words = in_words(taken.entry, draft.rules, exact=False) or taken.entry["type"]
        says = Says.SUPPLIED_HEADING if taken.is_supplied else Says.ENTRY
        aside = "" if taken.is_illegal else taken.remark
        yield OrderRemark(says, clip(words, 500), entry=taken.number or 0, aside=aside)
        yield from (OrderRemark(Says.OUTCOME, each) for each in self._outcomes.of(taken.number or 0))
        yield from (OrderRemark(Says.ON_TRUST, each.why) for each in self._on_trust(taken.number))
        yield from (OrderRemark(Says.CAUTION, each) for each in taken.warnings)
        self.remarks += (plain(f"warning: {self._source}:{line.number}: {each}") for each in taken.warnings)
        for number, fault in taken.faults:
            elsewhere = "" if number == taken.number else f"entry {number}: "
            advice = _advice(fault, taken.entry, taken.remark)
            if fault.rule is ROLL_MISSING and loses_roll:
                elsewhere, advice = (
                    "",
                    ["; stop before this order and send, to get the dice, or type them in"],
                )
            text = Advised(elsewhere, fault.without_hint, *advice)
            yield OrderRemark(Says.FINDING, text, line.number, rule=fault.rule)

    def _on_trust(self, entry: int | None) -> list[Unverified]:
        """Of the entry just made. Only the end of the record is looked at, since it can be long."""
        if self._draft.log.has_looked_ahead:
            return []  # what it leans on will be known when it is played
        latest = reversed(self._draft.game.uncertainty.on_trust)
        return list(takewhile(lambda each: each.entry == entry, latest))[::-1]

    def _loses_roll(self, taken: OrderResult) -> bool:
        """By mail, dice are left out so as to be asked for, and nobody means to play on past them."""
        entry = taken.entry or {}
        if not (self._owed_roll and self._draft.log.is_signed) or taken.is_illegal:
            return False
        is_meant = entry.get("type") == "end" or "result" in entry.get("claims", ())
        return not is_meant and any(fault.rule is ROLL_MISSING for _, fault in taken.faults)

    def keep(self) -> None:
        """Append what was read, which must not have been refused."""
        draft = self._draft
        if len(draft.entries) > self._kept and not self._dry_run:
            draft.reword(self.conceal(draft.file))
            self.saved = save_log(self.saved, draft.value)
        self._kept = len(draft.entries)

    def begin_again(self) -> None:
        """Once all is kept: the next orders are taken as a new run of the command would take them."""
        self.unreadable = self._illegal = 0
        self.remarks.clear()
        self._interpreter.forget_given()

    def finish(self, *, quietly: bool = False) -> Iterator[str]:
        """Append what was read, or drop it. `quietly`: more orders are to come."""
        draft, path = self._draft, self.saved.document.source.path
        kept, added = self._kept, len(draft.entries) - self._kept
        if self.is_refused:
            why = (
                f"{counted(self.unreadable, 'line')} cannot be read"
                if self.unreadable
                else f"{counted(self._illegal, 'order is', 'orders are')} illegal (--force would record that)"
            )
            yield bold(f"nothing is appended: {why}", "red")
            if quietly:
                draft.cut_back(self._kept)
                self.unreadable = self._illegal = 0
            return
        self.keep()
        if quietly:
            yield from self.waiting()
            return
        done = "would be appended to" if self._dry_run else "appended to"
        yield bold(f"{counted(added, 'entry', 'entries')} {done} {path}")
        game = draft.as_it_stands().game
        if trusted := sorted({each.entry for each in game.uncertainty.on_trust if each.entry > kept}):
            yield bold(f"taken on trust: {entry_numbers(trusted)}", COLOURS["incomplete"])
        if added and not self._is_unicode:
            yield plain(f"{self._source} is not Unicode, and was read as Windows-1252")
        yield from state_lines(snapshot(game))
