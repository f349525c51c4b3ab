"""A log that has been replayed: all that can be asked of it, and its report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from verifier.engine.entries import Raw
from verifier.engine.judgement import Judgement
from verifier.engine.replay import EntryFaults, Replay
from verifier.engine.snapshot import digest, snapshot
from verifier.engine.uncertainty import Unverified
from verifier.files.codes import TOO_LARGE
from verifier.findings import Fault
from verifier.judging.origins import (
    EXCUSABLE,
    coverage_of,
    faults_in_origins,
    imported_run,
    on_trust,
    with_evidence,
    with_imported,
)
from verifier.loading.game_file import GameFile
from verifier.report import Coverage, Finding, OnTrust, Report
from verifier.sealed.kinds import needs_sealed_replay
from verifier.text.prose import entry_numbers
from verifier.verdicts import verdict_on

if TYPE_CHECKING:
    from verifier.sealed.ledger import Ledger
    from verifier.sealed.requests import Request

MOST_FINDINGS = 100_000
_LISTED_OF_TOO_MANY = 100  # entries


class JudgedLog:
    """Get one from `judge`. It has stopped after some entry, and can go on.

    Asked about play by mail, it answers for a log that has none; `SealedLog` answers for the others.
    """

    ledger: "Ledger | None" = None
    dropped: Mapping[int, int] = {}  # each entry that was taken back, and the entry that saw to it
    void: Set[int] = frozenset()  # the entries that an interruption came before
    waiting: Sequence[int] = ()  # the entries that cannot be played until dice have come
    ending_for_opponent: Set[int] = frozenset()  # the headings that take a choice from him
    proved: Set[int] = frozenset()  # the rolls whose proofs hold

    def __init__(self, file: GameFile, length: int, replay: Replay, faults: list[EntryFaults]) -> None:
        self.file, self.rules, self.game = file, file.rules, replay.game
        self.length = length  # how many of the file's entries are judged
        self.faults = faults  # in the order of the entries
        self._replay = replay

    # Going on.

    def try_out(self, entry: Raw) -> Judgement:
        """As the next entry, changing nothing. Raises FaultError if it cannot be played at all."""
        return self._replay.judge(entry)

    def can_go_on_with(self, entries: Sequence[Raw]) -> bool:
        """Whether they can be played next. If not they may change the past, and need a fresh replay."""
        return not needs_sealed_replay(entries)

    def play(self, entry: Raw) -> Sequence[Fault]:
        """Play it as the next entry, and give its faults."""
        self.length += 1
        found = self._play(entry)
        if found is None:
            return ()
        self.faults.append(found)
        return found.faults

    def _play(self, entry: Raw) -> EntryFaults | None:
        return self._replay.play(self.length, entry)

    # The course of play.

    def turn_began(self, side: str) -> int:
        """The entry that opened its latest player turn; 0 if none has."""
        return self._replay.turn_began.get(side, 0)

    def last_acted(self, side: str) -> int:
        """Its latest entry; 0 if it has none."""
        return self._replay.last_acted.get(side, 0)

    @property
    def out_of_turn(self) -> Set[int]:
        return self._replay.forgotten_phases.entries

    def counts(self, entry: int) -> bool:
        return entry not in self.dropped and entry not in self.void

    # Play by mail.

    @property
    def is_signed(self) -> bool:
        """Whether anybody has joined it."""
        return self.ledger is not None and self.ledger.is_signed

    @property
    def last_mailing_began(self) -> int | None:
        """The first entry of the latest sealed mailing."""
        return self.ledger.mailings[-1].first if self.ledger and self.ledger.mailings else None

    def signer_of(self, entry: int | None) -> str | None:
        return self.ledger.signer_of(entry) if self.ledger and entry else None

    @property
    def open_request(self) -> "Request | None":
        """The dice that a mailing has asked for, and not yet had."""
        return None

    @property
    def has_looked_ahead(self) -> bool:
        """Whether it has played past dice that are still to come, so that its position is only a guess."""
        return False

    @property
    def writer(self) -> str | None:
        """Whose the next entry would be, if the seals say."""
        return None

    def offered(self, side: str | None) -> dict[int, Raw]:
        """This side's orders that were made void, as they could be given again, by their entries."""
        return {}

    def proposals(self) -> dict[int, str]:
        """The sealed entries that stay on trust, in order, each with its reasons."""
        return {}

    def seals(self) -> Mapping[str, Any] | None:
        """As a report shows them; None if nobody has joined."""
        return None

    # Findings, and what is on trust.

    @property
    def has_too_many_findings(self) -> bool:
        return self._count_of_findings() > MOST_FINDINGS

    def _count_of_findings(self) -> int:
        return sum(len(found.faults) for found in self.faults)

    def findings(self, *, with_hints: bool = True) -> list[Finding]:
        """All that a report lists. A hint is of use only to those who edit a log by hand."""
        findings = list(self.file.remarks)
        if self.has_too_many_findings:
            findings += (*self._findings(_worth_listing(self.faults), with_hints), self._excess_of_findings())
        else:
            findings += self._findings(self.faults, with_hints)
        if gaps := (*self._of_origins(), *self._excuses()):
            return sorted((*findings, *gaps), key=lambda finding: finding.entry or 0)
        return findings

    def findings_of(self, entry: int) -> list[Finding]:
        found = [each for each in self.faults if each.entry == entry]
        return [*self._findings(found), *(gap for gap in self._of_origins() if gap.entry == entry)]

    def _findings(self, faulty: Iterable[EntryFaults], with_hints: bool = True) -> Iterator[Finding]:
        imported = self._imported()
        for found in faulty:
            origin = self.file.entries[found.entry - 1].get("origin")
            for fault in found.faults:
                if found.entry <= imported and _is_excused(fault, origin):
                    continue
                if not with_hints:
                    fault = fault._replace(message=fault.without_hint)
                finding = self.file.document.finding(
                    fault.within("entries", found.entry - 1),
                    side=found.side,
                    when=found.moment and str(found.moment),
                    rule=fault.source or self.rules.citations.get(fault.rule.code),
                    state=self._state_of(found, fault.rule.code),
                )
                yield _traced(finding, origin) if origin else finding

    def _state_of(self, found: EntryFaults, code: str) -> str:
        acted = self._replay.last_acted
        is_passed = any(number > found.entry for side, number in acted.items() if side != found.side)
        return "standing" if is_passed else "fresh"

    def _imported(self) -> int:
        """How many entries, from the first, an origin can excuse."""
        return imported_run(self.file.entries)

    def _of_origins(self) -> Iterator[Finding]:
        """Those that the import found in the VASSAL logs."""
        entries = self.file.entries
        for gap in faults_in_origins(entries[: self.length]):
            yield _traced(self.file.document.finding(gap), entries[int(gap.at[1])]["origin"])

    def _excuses(self) -> Iterator[Finding]:
        """Anyone can write an origin, so what origins excuse is never passed over in silence."""
        imported, entries = self._imported(), self.file.entries
        excused = [
            (found.entry, fault.rule.code)
            for found in self.faults
            for fault in found.faults
            if found.entry <= imported and _is_excused(fault, entries[found.entry - 1]["origin"])
        ]
        if excused:
            yield self.file.document.finding(on_trust(excused))

    def on_trust(self) -> list[OnTrust]:
        """One item for each entry, with all its reasons."""
        return [self._trust_item(number, reasons) for number, reasons in self._unverified_by_entry().items()]

    def why_on_trust(self) -> dict[int, str]:
        """By entry. It is quicker than `on_trust`, which looks up lines."""
        return {number: _why(reasons) for number, reasons in self._unverified_by_entry().items()}

    def _unverified_by_entry(self) -> dict[int, list[Unverified]]:
        by_entry: dict[int, list[Unverified]] = {}
        for each in sorted(self._unverified(), key=lambda each: each.entry):
            by_entry.setdefault(each.entry, []).append(each)
        return by_entry

    def _unverified(self) -> Sequence[Unverified]:
        return list(self.game.uncertainty.on_trust)

    def _trust_item(self, number: int, reasons: Sequence[Unverified]) -> OnTrust:
        line, _ = self.file.document.source.locate(("entries", number - 1))
        item = OnTrust(entry=number, side=reasons[0].side, why=_why(reasons), line=line)
        if origin := self.file.entries[number - 1].get("origin"):
            item["origin"] = {"file": origin["file"], "step": origin["step"]}
        return item

    # The report.

    def report(self) -> Report:
        file, game, written = self.file, self.game, self.file.entries[: self.length]
        findings = tuple(self.findings())
        imported = [(number, entry) for number, entry in enumerate(written, 1) if "origin" in entry]
        trusted = with_imported(self.on_trust(), file.document, imported, game.position.units)
        position = snapshot(game)
        return Report(
            file=file.document.source.path,
            kind=file.kind,
            verdict="unchecked" if self.has_too_many_findings else verdict_on(findings, trusted),
            entries=self.length,
            rules=self.rules.name,
            rules_revision=self.rules.revision,
            findings=findings,
            coverage=self._coverage(imported, trusted),
            on_trust=trusted,
            not_checked=self._not_checked() if file.kind == "log" else file.scenario.special_rules.unchecked,
            position=position,
            digest=digest(position),
            dice=self.dice_counts() if file.kind == "log" else None,
            seals=self.seals(),
        )

    def _coverage(self, imported: Sequence[tuple[int, Raw]], trusted: Sequence[OnTrust]) -> Coverage:
        coverage = coverage_of(self.length, imported, trusted)
        return Coverage(judged=coverage["judged"] - len(self.waiting), total=coverage["total"])

    def _not_checked(self) -> tuple[str, ...]:
        uncertainty = self.game.uncertainty
        skipped = (
            f"{what} ({entry_numbers(sorted(set(numbers)))})"
            for what, numbers in uncertainty.unchecked.items()
        )
        imported = self.file.document.value.get("import_notes", ())
        in_words = self.game.scenario.special_rules.unchecked
        return (*self.rules.not_checked, *in_words, *uncertainty.subjects, *skipped, *imported)

    def _excess_of_findings(self) -> Finding:
        """At the last entry, so that it is new to whoever has just received the log."""
        size = self._count_of_findings()
        message = (
            f"the log is past the limit of {MOST_FINDINGS:,} findings: it has {size:,}, "
            "of which only the earliest, and the first of each code, are listed"
        )
        fault = TOO_LARGE.fault(message, ("entries", self.length - 1), limit=MOST_FINDINGS, size=size)
        return self.file.document.finding(fault)

    def dice_counts(self) -> dict[str, int]:
        """Of every roll written. A typed one counts even if it was taken back, since somebody saw it."""
        entries = self.file.entries
        rolls = len([entry for entry in entries[: self.length] if "dice" in entry])
        undone = [number for number in {*self.dropped, *self.void} if "proof" in entries[number - 1]]
        return {"proved": len(self.proved), "typed": rolls - len(self.proved) - len(undone)}


def _why(reasons: Sequence[Unverified]) -> str:
    return "; ".join(dict.fromkeys(each.why for each in reasons))


def _is_excused(fault: Fault, origin: Raw | None) -> bool:
    return origin is not None and "unjudged" in origin and fault.rule.code in EXCUSABLE


def _traced(finding: Finding, origin: Raw) -> Finding:
    message = with_evidence(finding.message, origin) if finding.severity == "error" else finding.message
    return replace(finding, message=message, origin={"file": origin["file"], "step": origin["step"]})


def _worth_listing(faulty: Sequence[EntryFaults]) -> Iterator[EntryFaults]:
    """The first few, and the first of each code, so that padding cannot bury a broken seal."""
    seen: set[str] = set()
    for index, found in enumerate(faulty):
        codes = {fault.rule.code for fault in found.faults}
        if index < _LISTED_OF_TOO_MANY or not codes <= seen:
            seen |= codes
            yield found
