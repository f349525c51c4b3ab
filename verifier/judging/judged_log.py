"""Replays a loaded file, and turns what the replay finds into a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.replay import EntryFaults, Replay
from verifier.engine.ruleset import RuleSet
from verifier.engine.snapshot import digest, snapshot
from verifier.engine.uncertainty import Unverified
from verifier.files.codes import TOO_LARGE
from verifier.judging.imported import coverage_of, with_imported
from verifier.judging.origins import EXCUSABLE, gaps_in, imported_run, on_trust
from verifier.loading.game_file import GameFile
from verifier.report import Finding, OnTrust, Report
from verifier.sealed.kinds import needs_sealed_replay
from verifier.text.prose import entry_numbers
from verifier.verdicts import verdict_on

if TYPE_CHECKING:
    from verifier.sealed.replay import SealedReplay

MOST_FINDINGS = 100_000
_LISTED_OF_TOO_MANY = 100  # entries


class JudgedLog(NamedTuple):
    """A replay that has stopped after some entry, and can go on."""

    loaded: GameFile
    rules: RuleSet
    replay: Replay
    verdicts: list[EntryFaults]
    entries: int
    sealed_replay: "SealedReplay | None"  # None if the log has nothing of play by mail in it
    imported: int = 0  # the first so many entries; in a game by mail, none

    @property
    def game(self) -> Game[Any]:
        return self.replay.game

    def state_of(self, verdict: EntryFaults, code: str) -> str:
        if state := self.sealed_replay and self.sealed_replay.state_of(verdict, code):
            return state
        acted = self.replay.last_acted
        passed = any(number > verdict.entry for side, number in acted.items() if side != verdict.side)
        return "standing" if passed else "fresh"

    def gaps(self) -> Iterator[Finding]:
        """Between the VASSAL logs that it was imported from."""
        entries = self.loaded.entries
        for gap in gaps_in(entries[: self.entries]):
            yield _traced(self.loaded.document.finding(gap), entries[int(gap.at[1])]["origin"])

    def excuses(self, entry: int) -> Sequence[str]:
        is_unjudged = entry <= self.imported and "unjudged" in self.loaded.entries[entry - 1]["origin"]
        return EXCUSABLE if is_unjudged else ()

    def taken_on_trust(self) -> Iterator[Finding]:
        """Anyone can write an origin, so what origins excuse is never passed over in silence."""
        found = ((each.entry, fault.rule.code) for each in self.verdicts for fault in each.faults)
        if excused := [(entry, code) for entry, code in found if code in self.excuses(entry)]:
            yield self.loaded.document.finding(on_trust(excused))

    def on_trust(self) -> list[OnTrust]:
        """One item for each entry, with all its reasons."""
        unverified = list(self.game.uncertainty.on_trust)
        if self.sealed_replay:
            unverified = self.sealed_replay.without_consent(unverified)
        by_entry: dict[int, list[Unverified]] = {}
        for each in sorted(unverified, key=lambda each: each.entry):
            by_entry.setdefault(each.entry, []).append(each)
        return [self._trust_item(number, reasons) for number, reasons in by_entry.items()]

    def _trust_item(self, number: int, reasons: Sequence[Unverified]) -> OnTrust:
        line, _ = self.loaded.document.source.locate(("entries", number - 1))
        why = "; ".join(dict.fromkeys(each.why for each in reasons))
        item = OnTrust(entry=number, side=reasons[0].side, why=why, line=line)
        if origin := self.loaded.entries[number - 1].get("origin"):
            item["origin"] = {"file": origin["file"], "step": origin["step"]}
        return item

    def findings(self, verdict: EntryFaults) -> Iterator[Finding]:
        origin = self.loaded.entries[verdict.entry - 1].get("origin")
        excused = self.excuses(verdict.entry)
        for fault in verdict.faults:
            if fault.rule.code in excused:
                continue
            finding = self.loaded.document.finding(
                fault.within("entries", verdict.entry - 1),
                side=verdict.side,
                when=verdict.moment and str(verdict.moment),
                rule=fault.source or self.rules.citations.get(fault.rule.code),
                state=self.state_of(verdict, fault.rule.code),
            )
            yield _traced(finding, origin) if origin else finding


def _traced(finding: Finding, origin: Raw) -> Finding:
    return replace(finding, origin={"file": origin["file"], "step": origin["step"]})


def play(
    loaded: GameFile,
    entries: int | None = None,
    *,
    explain: int | None = None,
    outcomes: bool = False,
    make_replay: Callable[..., Replay] = Replay,
) -> JudgedLog:
    """Replay a log or a scenario: its first so many entries, or all.

    `explain` names the entry for `replay.workings`, and `outcomes` fills `replay.outcomes`.
    """
    rules, scenario, written = loaded.rules, loaded.scenario, loaded.entries[:entries]
    assert rules
    assert scenario
    if not (scenario.document.get("proved_dice") or needs_sealed_replay(written)):
        replay = make_replay(rules, rules.start(scenario, []), explain, outcomes=outcomes)
        verdicts = replay.run(enumerate(written, 1))
        return JudgedLog(loaded, rules, replay, verdicts, len(written), None, imported_run(written))
    from verifier.judging.mailed_log import MailedLog  # these bring in the cryptography
    from verifier.sealed.replay import SealedReplay

    history, game = MailedLog(loaded, written).start(len(written))
    replay = make_replay(rules, game, explain, outcomes=outcomes)
    sealed_replay = SealedReplay(rules, replay, history)
    return JudgedLog(loaded, rules, replay, sealed_replay.verdicts(), len(written), sealed_replay)


def report_on(loaded: GameFile, entries: int | None = None) -> Report:
    if loaded.kind == "map":
        path = loaded.document.source.path
        return Report(
            file=path,
            kind="map",
            verdict="legal",
            findings=loaded.remarks,
            not_checked=("whether its terrain suits a rule set",),
        )
    return report_of(play(loaded, entries))


def report_of(played: JudgedLog) -> Report:
    loaded, game, sealed_replay = played.loaded, played.game, played.sealed_replay
    excess = _excess_of_findings(played)
    listed = _worth_listing(played.verdicts) if excess else played.verdicts
    findings = (*loaded.remarks, *(each for verdict in listed for each in played.findings(verdict)), *excess)
    skipped = (
        f"{what} ({entry_numbers(sorted(set(numbers)))})"
        for what, numbers in game.uncertainty.unchecked.items()
    )
    if gaps := (*played.gaps(), *played.taken_on_trust()):
        findings = tuple(sorted((*findings, *gaps), key=lambda finding: finding.entry or 0))
    imported = loaded.document.value.get("import_notes", ())
    subjects = (*played.rules.not_checked, *game.uncertainty.subjects)
    written = loaded.entries[: played.entries]
    trusted = with_imported(played.on_trust(), loaded.document, written, game.position.units)
    position = snapshot(game)
    is_log = loaded.kind == "log"
    return Report(
        file=loaded.document.source.path,
        kind=loaded.kind,
        verdict="unchecked" if excess else verdict_on(findings, trusted),
        entries=played.entries,
        rules=played.rules.name,
        rules_revision=played.rules.revision,
        findings=findings,
        coverage=coverage_of(written, trusted),
        on_trust=trusted,
        not_checked=(*subjects, *skipped, *imported) if is_log else (),
        position=position,
        digest=digest(position),
        dice=_dice_counts(played) if is_log else None,
        seals=sealed_replay.seals() if sealed_replay else None,
    )


def _worth_listing(verdicts: Sequence[EntryFaults]) -> Iterator[EntryFaults]:
    """The first few, and the first of each code, so that padding cannot bury a broken seal."""
    seen: set[str] = set()
    for index, verdict in enumerate(verdicts):
        codes = {fault.rule.code for fault in verdict.faults}
        if index < _LISTED_OF_TOO_MANY or not codes <= seen:
            seen |= codes
            yield verdict


def _excess_of_findings(played: JudgedLog) -> list[Finding]:
    """At the last entry, so that it is new to whoever has just received the log."""
    found = sum(len(verdict.faults) for verdict in played.verdicts)
    if found <= MOST_FINDINGS:
        return []
    message = (
        f"the log is past the limit of {MOST_FINDINGS:,} findings: it has {found:,}, "
        "of which only the earliest, and the first of each code, are listed"
    )
    at = "entries", played.entries - 1
    return [played.loaded.document.finding(TOO_LARGE.fault(message, at, limit=MOST_FINDINGS, size=found))]


def _dice_counts(played: JudgedLog) -> dict[str, int]:
    """Of every roll written. A typed one counts even if it was taken back, since somebody saw it."""
    sealed_replay, written = played.sealed_replay, played.loaded.entries[: played.entries]
    rolls = sum(["dice" in entry for entry in written])
    if sealed_replay is None:
        return {"proved": 0, "typed": rolls}
    proved = len(sealed_replay.conduct.requests.proved)
    undone = sum(
        "proof" in written[number - 1]
        for number in {*sealed_replay.history.dropped, *sealed_replay.schedule.void}
    )
    return {"proved": proved, "typed": rolls - proved - undone}
