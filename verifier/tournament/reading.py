"""Turns one file into its summary. This is the work that is spread over processes."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from verifier.checking.folders import is_foreign
from verifier.engine.entries import Raw
from verifier.engine.observers import Observer
from verifier.errors import CommandError, InputError
from verifier.files.codes import TOO_LARGE, UNREADABLE
from verifier.files.stamps import write_stamped
from verifier.findings import Fault
from verifier.judging.judge import judge, open_any
from verifier.judging.judged_log import JudgedLog, play, report_of
from verifier.loading.documents import unopened
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.maps.hexmap import without_remarks
from verifier.output.subjects import page_subject
from verifier.report import Finding, Report
from verifier.text.prose import clip
from verifier.text.spelling import lowered, trimmed
from verifier.tournament.copies import marks_of
from verifier.tournament.official import Official, scenario_faults
from verifier.tournament.roster import MisreadNameError, Roster
from verifier.tournament.sealed import extent_of, result_of
from verifier.tournament.summary import NOBODY, FindingCount, Seat, Summary, Turn, name_key

PAGES = "games"
_LONGEST_NAME = 100


class GameSummariser(NamedTuple):
    folder: str
    officials: Sequence[Official] = ()
    roster: Roster | None = None
    site: str | None = None  # where the pages go
    boards: str | None = None  # the folder of VASL boards

    def read(self, path: str) -> Summary | None:
        """None if it is JSON of another kind, a scenario or a map."""
        try:
            return self._summary(open_any(path, boards=self.boards))
        except InputError as error:
            report = error.report
            is_other = report.kind != "log" if report.kind else is_foreign(report)
            return None if is_other else self._unchecked(path, report.findings)
        except MisreadNameError as error:
            return self.failed(path, str(error))
        except Exception as error:  # one game must not cost the director the rest
            return self.failed(path, f"the verifier failed on this file, with {clip(repr(error), 200)}")

    def failed(self, path: str, why: str) -> Summary:
        return self._unchecked(path, [unopened(path).finding(UNREADABLE.fault(why))])

    def name_of(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def _unchecked(self, path: str, findings: Sequence[Finding]) -> Summary:
        errors = [each for each in findings if each.severity == "error"]
        first = next((each for each in errors if each.code == TOO_LARGE.code), errors[0])
        return Summary(self.name_of(path), "unchecked", _tallies(findings), (first,))

    def _summary(self, loaded: LoadedFile) -> Summary | None:
        if not isinstance(loaded, GameFile) or loaded.kind != "log":
            return None
        rolled_for = _Rollers()
        whole = judge(loaded, None, [rolled_for])
        extent = extent_of(whole)
        seals: Raw = (whole.sealed_replay and whole.sealed_replay.seals()) or {}
        played = whole
        if extent.counted < whole.entries:
            played = play(loaded._replace(entries=loaded.entries[: extent.counted]))
        report, file = _with_broken_seal(report_of(played), whole), self.name_of(loaded.document.source.path)
        if report.verdict == "unchecked":
            return self._unchecked(report.file, report.findings)
        assert report.position
        assert report.dice
        seats = _seats(played, seals)
        mismatches = list(self.roster.faults(whole, seats)) if self.roster else []
        faults = [*scenario_faults(played, self.officials), *mismatches]
        kinds = Counter(entry["type"] for entry in played.loaded.entries)
        answers = _answers_in_draft(whole, extent.counted)
        faces, rollers = _dice(whole, rolled_for, max(answers, default=extent.counted))
        is_broken = bool(seals) and not seals["intact"]  # then its page must show where
        page, no_page = self._page(loaded if is_broken else played.loaded, file, whole.entries)
        summary = Summary(
            file,
            report.verdict,
            _tallies(report.findings),
            tuple(map(loaded.document.finding, faults)),
            scenario=_scenario_name(loaded),
            rules=report.rules,
            entries=whole.entries,
            extent=extent,
            judged=report.coverage["judged"],
            actions=report.coverage["total"],
            on_trust=report.on_trust,
            seats=seats,
            turn=report.position["turn"],
            seals=("broken" if is_broken else "intact") if seals else "none",
            is_off_roster=any(_is_from_the_start(fault, seals) for fault in mismatches),
            unsealed=seals.get("unsealed", whole.entries),
            last_seal=seals["mailings"][-1]["hash"] if seals.get("mailings") else None,
            proved=report.dice["proved"] + len(answers),
            typed=report.dice["typed"],
            edits=kinds["edit"],
            rulings=kinds["ruling"],
            not_checked=(*_not_checked(played, report, rollers), *no_page),
            faces=faces,
            rollers=rollers,
            marks=marks_of(played.loaded if extent.binding else loaded),
            page=page,
        )
        return _with_standing(summary, played, report)

    def _page(self, loaded: GameFile, file: str, written: int) -> tuple[str | None, list[str]]:
        """Its address, or why there is none."""
        if self.site is None:
            return None, []
        from verifier.output.page.building import game_page

        # The hash keeps apart names that differ only in case, or in letters that an address cannot hold.
        words = re.sub("[^a-z0-9]+", "-", file[:-5].lower())[-60:].strip("-")
        page = f"{PAGES}/{words or 'game'}-{hashlib.sha256(os.fsencode(file)).hexdigest()[:10]}.html"
        try:
            text = game_page(loaded, left_out=written - len(loaded.entries))
            write_stamped(os.path.join(self.site, page), text.encode(), page_subject(loaded))
        except CommandError as error:
            return None, [f"its map report is not written: {error}"]
        return page, []


class _Rollers(Observer):
    """Notes the side that each roll is made for."""

    def __init__(self) -> None:
        self.sides: dict[int, str | None] = {}

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        if "dice" in entry:
            self.sides[self.game.entry] = self.game.acting_side


def _with_broken_seal(report: Report, whole: JudgedLog) -> Report:
    """The one fault past the last sound seal that counts. It is no side's."""
    broken = whole.sealed_replay.ledger.broken if whole.sealed_replay else None
    if broken is None or report.verdict == "unchecked":
        return report
    number, fault = broken
    sound = (each for each in report.findings if each.code != fault.rule.code)
    finding = whole.loaded.document.finding(fault.within("entries", number - 1))
    return replace(report, verdict="illegal", findings=(*sound, finding))


def _is_from_the_start(fault: Fault, seals: Raw) -> bool:
    """Not about a key that joined later, so that an earlier copy cannot outrank the game for lacking it."""
    mailings = seals.get("mailings")
    return not (fault.at and mailings) or int(fault.at[1]) < mailings[0]["entry"]


def _with_standing(summary: Summary, played: JudgedLog, report: Report) -> Summary:
    assert report.position
    result = result_of(report, played)
    if result and not result.doubt:
        return summary._replace(ended=result.how, winner=result.winner)
    return summary._replace(claimed=result, to_move=_to_move(played, report.position, report.seals or {}))


def _answers_in_draft(whole: JudgedLog, counted: int) -> list[int]:
    """The proved rolls that open the draft. They need no seal, since nobody could have chosen them."""
    proved = whole.sealed_replay.conduct.requests.proved if whole.sealed_replay else set()
    rolls = (number for number, entry in enumerate(whole.loaded.entries, 1) if "dice" in entry)
    return list(takewhile(proved.__contains__, (number for number in rolls if number > counted)))


def _dice(played: JudgedLog, rolled_for: _Rollers, last: int) -> tuple[bytes, bytes]:
    """Typed dice under a seal are its signer's, whichever side they were rolled for."""
    seats = {side: index for index, side in enumerate(played.game.scenario.calendar.sides)}
    faces, rollers = bytearray(), bytearray()
    for number, entry in enumerate(played.loaded.entries[:last], 1):
        if dice := entry.get("dice"):
            signer = (
                played.sealed_replay.ledger.signer_of(number)
                if played.sealed_replay and "proof" not in entry
                else None
            )
            side = signer or rolled_for.sides.get(number)
            faces.extend(map(int, dice))
            rollers.extend([seats.get(side or "", NOBODY)] * len(dice))
    return bytes(faces), bytes(rollers)


def _tallies(findings: Iterable[Finding]) -> tuple[FindingCount, ...]:
    kinds = Counter(
        (each.side, each.code, "waived" if each.state == "waived" else each.severity) for each in findings
    )
    return tuple(FindingCount(*kind, number) for kind, number in kinds.items())


def _seats(played: JudgedLog, seals: Raw) -> tuple[Seat, ...]:
    players = without_remarks(played.loaded.document.value.get("players", {}))
    names = {lowered(side): name for side, name in players.items() if name_key(name)}
    keys = {key["role"]: key for key in seals.get("keys", ())}

    def seat(side: str) -> Seat:
        key = keys.get(side, {})
        name = trimmed(names.get(side) or key.get("name") or "")
        return Seat(side, clip(name, _LONGEST_NAME) or None, key.get("fingerprint"))

    return tuple(map(seat, played.game.scenario.calendar.sides))


def _scenario_name(loaded: GameFile) -> str | None:
    path = loaded.document.value["scenario"]
    file = path.replace("\\", "/").rpartition("/")[2] if isinstance(path, str) else None
    return clip(loaded.whole_scenario.get("title", "").strip(), _LONGEST_NAME) or file


def _to_move(played: JudgedLog, position: Raw, seals: Raw) -> Turn:
    """Mailings alternate, so by mail it is the move of whoever did not send the last."""
    sides = played.game.scenario.calendar.sides
    sent = [each for each in seals.get("mailings", ()) if each["signer"] in sides]
    if sent and seals["intact"]:
        last = seals["mailings"][-1]
        other = next(side for side in sides if side != sent[-1]["signer"])
        return Turn(seals["asked"]["side"] if seals["asked"] else other, last["entry"], last["date"])
    if owed := position["waiting_for"]:
        return Turn(owed[0]["side"], owed[0]["entry"] or played.replay.turn_began.get(position["side"]), None)
    return Turn(position["side"], played.replay.turn_began.get(position["side"]), None)


def _not_checked(played: JudgedLog, report: Report, rollers: bytes) -> Iterator[str]:
    """The kinds alone. `check` gives the entries."""
    uncertainty = played.game.uncertainty
    kinds = (*played.rules.not_checked, *uncertainty.subjects, *uncertainty.unchecked)
    yield from kinds
    if len(report.not_checked) > len(kinds):
        yield "what the import from VASSAL could not vouch for"
    if NOBODY in rollers:
        yield "the fairness of dice that no side is known to have rolled"
