"""Turns one file into its summary. This is the work that is spread over processes."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from verifier.checking.folders import is_foreign
from verifier.engine.entries import Raw
from verifier.engine.observers import Observer
from verifier.engine.snapshot import waiting_for
from verifier.errors import CommandError, InputError
from verifier.files.codes import TOO_LARGE, UNREADABLE
from verifier.files.stamps import write_stamped
from verifier.findings import Fault
from verifier.judging.frames import FrameRecorder
from verifier.judging.judge import judge, open_any
from verifier.judging.judged_log import JudgedLog
from verifier.judging.sealed_log import ledger_of
from verifier.loading.documents import unopened
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.maps.hexmap import without_remarks
from verifier.output.subjects import page_subject
from verifier.report import Finding, Report
from verifier.sealed.kinds import REFEREE, needs_sealed_replay
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import fingerprint, is_self_contained, opening_hash
from verifier.text.prose import clip
from verifier.text.spelling import lowered, trimmed
from verifier.tournament.copies import marks_of
from verifier.tournament.official import OfficialScenario, scenario_faults
from verifier.tournament.roster import Roster
from verifier.tournament.sealed import extent_of, result_of
from verifier.tournament.summary import NOBODY, FindingCount, PlayerSide, Summary, Turn, name_key

PAGES = "games"
_LONGEST_NAME = 100


class GameSummariser(NamedTuple):
    folder: str
    officials: Sequence[OfficialScenario] = ()
    roster: Roster | None = None
    site: str | None = None  # where the pages go
    boards: str | None = None  # the folder of VASL boards

    def read(self, path: str) -> Summary | None:
        """None if it is JSON of another kind, a scenario or a map."""
        try:
            return self.summary(open_any(path, boards=self.boards))
        except InputError as error:
            report = error.report
            is_other = report.kind != "log" if report.kind else is_foreign(report)
            return None if is_other else self._unchecked(path, report.findings)
        except CommandError as error:
            return self.failed(path, str(error))
        except Exception as error:  # one game must not cost the director the rest
            return self.failed(path, failure_in_words(error))

    def failed(self, path: str, why: str) -> Summary:
        return self._unchecked(path, [unopened(path).finding(UNREADABLE.fault(why))])

    def name_of(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def _unchecked(self, path: str, findings: Sequence[Finding]) -> Summary:
        errors = [each for each in findings if each.severity == "error"]
        first = next((each for each in errors if each.code == TOO_LARGE.code), errors[0])
        return Summary(self.name_of(path), "unchecked", _tallies(findings), (first,))

    def summary(self, file: LoadedFile) -> Summary | None:
        if not isinstance(file, GameFile) or file.kind != "log":
            return None
        ledger = ledger_of(file) if needs_sealed_replay(file.entries) else None
        extent, name = extent_of(file.entries, ledger), self.name_of(file.document.source.path)
        signed = ledger if ledger and ledger.is_signed else None
        counted_file = file._replace(entries=file.entries[: extent.counted])
        # The page of a game with a broken seal must show where.
        page = _Page(self.site, file if signed and signed.broken else counted_file)
        rolled_for = _Rollers()
        whole = log = judge(file, None, [rolled_for, *page.observers_of(file)], ledger)
        if extent.counted < whole.length:
            log = judge(counted_file, None, page.observers_of(counted_file), ledger)
        report = _with_broken_seal(log.report(), whole)
        if report.verdict == "unchecked":
            return self._unchecked(report.file, report.findings)
        seats = _seats(file, signed)
        mismatches = list(self.roster.faults(whole, seats)) if self.roster else []
        faults = [*scenario_faults(log, self.officials), *mismatches]
        kinds, dice = Counter(entry["type"] for entry in log.file.entries), log.dice_counts()
        answers = _answers_in_draft(whole, extent.counted)
        faces, rollers = _dice(whole, rolled_for, max(answers, default=extent.counted))
        address = page.write(name, log, whole)
        summary = Summary(
            name,
            report.verdict,
            _tallies(report.findings),
            tuple(map(file.document.finding, faults)),
            scenario=_scenario_name(file),
            rules=report.rules,
            entries=whole.length,
            extent=extent,
            judged=report.coverage["judged"],
            actions=report.coverage["total"],
            on_trust=report.on_trust,
            seats=seats,
            turn=log.game.now.turn,
            seals=_state_of_seals(signed),
            is_off_roster=any(_is_from_the_start(fault, signed) for fault in mismatches),
            unsealed=whole.length - signed.sealed if signed else whole.length,
            last_seal=signed.mailings[-1].hash if signed and signed.mailings else None,
            opening=opening_hash(file.document.value) if is_self_contained(file.document.value) else None,
            previous_date=signed.mailings[-2].date if signed and len(signed.mailings) > 1 else None,
            awaits_referee=bool(signed and _awaits_referee(signed)),
            proved=dice["proved"] + len(answers),
            typed=dice["typed"],
            edits=kinds["edit"],
            rulings=kinds["ruling"],
            not_checked=(*_not_checked(log, rollers), *page.excuses),
            faces=faces,
            rollers=rollers,
            marks=marks_of(counted_file if extent.binding else file),
            page=address,
        )
        result = result_of(report, log)
        if result and not result.doubt:
            return summary._replace(ended=result.how, winner=result.winner)
        return summary._replace(claimed=result, to_move=to_move(log))


def failure_in_words(error: Exception) -> str:
    return f"the verifier failed on this file, with {clip(repr(error), 200)}"


class _Page:
    """The map report of one game, if there is a site. It is drawn from the audit's own replay."""

    def __init__(self, site: str | None, file: GameFile) -> None:
        self._site, self._length = site or "", len(file.entries)
        self._recorder: FrameRecorder | None = None
        self.excuses: list[str] = []
        if site is not None:
            from verifier.output.page.building import page_recorder

            with self._excusing():
                self._recorder = page_recorder(file)

    @contextmanager
    def _excusing(self) -> Iterator[None]:
        try:
            yield
        except CommandError as error:
            self.excuses.append(f"its map report is not written: {error}")

    def observers_of(self, file: GameFile) -> list[Observer]:
        return [self._recorder] if self._recorder and len(file.entries) == self._length else []

    def write(self, name: str, counted: JudgedLog, whole: JudgedLog) -> str | None:
        """Gives its address."""
        if self._recorder is None:
            return None
        from verifier.tournament.game_pages import unfinished_page

        log = whole if whole.length == self._length else counted
        # The hash keeps apart names that differ only in case, or in letters that an address cannot hold.
        words = re.sub("[^a-z0-9]+", "-", name[:-5].lower())[-60:].strip("-")
        address = f"{PAGES}/{words or 'game'}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:10]}.html"
        with self._excusing():
            text = unfinished_page(log, self._recorder, left_out=whole.length - log.length)
            write_stamped(os.path.join(self._site, address), text.encode(), page_subject(log.file))
            return address
        return None


class _Rollers(Observer):
    """Notes the side that each roll is made for."""

    def __init__(self) -> None:
        self.sides: dict[int, str | None] = {}

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        if "dice" in entry:
            self.sides[self.game.entry] = self.game.acting_side


def _with_broken_seal(report: Report, whole: JudgedLog) -> Report:
    """The one fault past the last sound seal that counts. It is no side's."""
    broken = whole.ledger.broken if whole.ledger else None
    if broken is None or report.verdict == "unchecked":
        return report
    number, fault = broken
    sound = (each for each in report.findings if each.code != fault.rule.code)
    finding = whole.file.document.finding(fault.within("entries", number - 1))
    return replace(report, verdict="illegal", findings=(*sound, finding))


def _state_of_seals(signed: Ledger | None) -> str:
    if signed is None:
        return "none"
    return "broken" if signed.broken else "intact"


def _awaits_referee(ledger: Ledger) -> bool:
    """Whether either player's latest mailing calls on him, and he has not sealed since."""
    for mailing in reversed(ledger.mailings[-2:]):
        if mailing.signer == REFEREE:
            break
        if any(
            each["type"] in ("protest", "ruling")
            for each in ledger.entries[mailing.first - 1 : mailing.entry]
        ):
            return REFEREE in ledger.members
    return False


def _is_from_the_start(fault: Fault, signed: Ledger | None) -> bool:
    """Not about a key that joined later, so that an earlier copy cannot outrank the game for lacking it."""
    if not (fault.at and signed and signed.mailings):
        return True
    return int(fault.at[1]) < signed.mailings[0].entry


def _answers_in_draft(whole: JudgedLog, counted: int) -> list[int]:
    """The proved rolls that open the draft. They need no seal, since nobody could have chosen them."""
    draft = enumerate(whole.file.entries[counted:], counted + 1)
    rolls = (number for number, entry in draft if "dice" in entry)
    return list(takewhile(lambda number: number in whole.proved, rolls))


def _dice(log: JudgedLog, rolled_for: _Rollers, last: int) -> tuple[bytes, bytes]:
    """Typed dice under a seal are its signer's, whichever side they were rolled for."""
    seats = {side: index for index, side in enumerate(log.game.scenario.calendar.sides)}
    faces, rollers = bytearray(), bytearray()
    for number, entry in enumerate(log.file.entries[:last], 1):
        if dice := entry.get("dice"):
            signer = None if "proof" in entry else log.signer_of(number)
            side = signer or rolled_for.sides.get(number)
            faces.extend(map(int, dice))
            rollers.extend([seats.get(side or "", NOBODY)] * len(dice))
    return bytes(faces), bytes(rollers)


def _tallies(findings: Iterable[Finding]) -> tuple[FindingCount, ...]:
    entries: dict[tuple[str | None, str, str], list[int | None]] = {}
    for each in findings:
        severity = "waived" if each.state == "waived" else each.severity
        entries.setdefault((each.side, each.code, severity), []).append(each.entry)
    return tuple(FindingCount(*kind, len(found), found[0]) for kind, found in entries.items())


def _seats(file: GameFile, signed: Ledger | None) -> tuple[PlayerSide, ...]:
    players = without_remarks(file.document.value.get("players", {}))
    names = {lowered(side): name for side, name in players.items() if name_key(name)}

    def seat(side: str) -> PlayerSide:
        member = signed.members.get(side) if signed else None
        name = trimmed(names.get(side) or (member and member.name) or "")
        return PlayerSide(
            side, clip(name, _LONGEST_NAME) or None, fingerprint(member.key) if member else None
        )

    return tuple(map(seat, file.scenario.calendar.sides))


def _scenario_name(file: GameFile) -> str | None:
    path = file.document.value["scenario"]
    name = path.replace("\\", "/").rpartition("/")[2] if isinstance(path, str) else None
    return clip(file.whole_scenario.get("title", "").strip(), _LONGEST_NAME) or name


def to_move(log: JudgedLog) -> Turn:
    """Mailings alternate, so by mail it is the move of whoever did not send the last."""
    ledger, game = log.ledger, log.game
    if ledger and not ledger.broken:
        senders = [mailing.signer for mailing in ledger.mailings if mailing.signer in ledger.sides]
        if senders:
            side = log.open_request.answerer if log.open_request else game.opponent(senders[-1])
            return Turn(side, ledger.mailings[-1].entry, ledger.mailings[-1].date)
    turn_began = log.turn_began(game.now.side) or None
    if owed := next(waiting_for(game), None):
        return Turn(owed["side"], owed["entry"] or turn_began, None)
    return Turn(game.now.side, turn_began, None)


def _not_checked(log: JudgedLog, rollers: bytes) -> Iterator[str]:
    """The kinds alone. `check` gives the entries."""
    uncertainty = log.game.uncertainty
    yield from log.game.scenario.special_rules.unchecked
    yield from (*log.rules.not_checked, *uncertainty.subjects, *uncertainty.unchecked)
    if log.file.document.value.get("import_notes"):
        yield "what the import from VASSAL could not vouch for"
    if NOBODY in rollers:
        yield "the fairness of dice that no side is known to have rolled"
