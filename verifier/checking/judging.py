"""Replays a loaded file, and turns what the replay finds into a report."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from verifier.checking.loading import Loaded
from verifier.checking.report import Finding, Report
from verifier.engine.game import Game
from verifier.engine.replay import Replay, Verdict, as_it_counts
from verifier.engine.ruleset import RuleSet
from verifier.engine.snapshot import digest, snapshot
from verifier.prose import entry_numbers


class Played(NamedTuple):
    """A replay that has stopped after some entry, and can go on."""

    loaded: Loaded
    rules: RuleSet
    replay: Replay
    verdicts: list[Verdict]
    entries: int

    @property
    def game(self) -> Game[Any]:
        return self.replay.game

    def findings(self, verdict: Verdict) -> Iterator[Finding]:
        for fault in verdict.faults:
            yield self.loaded.document.finding(
                fault.within("entries", verdict.entry - 1),
                side=verdict.side,
                when=str(verdict.moment),
                rule=self.rules.citations.get(fault.rule.code),
            )


def play(loaded: Loaded, entries: int | None = None) -> Played:
    """Replay a log or a scenario: its first so many entries, or all."""
    assert loaded.rules
    assert loaded.scenario
    replay = Replay(loaded.rules, loaded.rules.start(loaded.scenario, []))
    written = loaded.entries[:entries]
    return Played(loaded, loaded.rules, replay, replay.run(as_it_counts(written)), len(written))


def report_on(loaded: Loaded, entries: int | None = None) -> Report:
    path = loaded.document.source.path
    if loaded.kind == "map":
        return Report(
            file=path, kind="map", verdict="legal", not_checked=("whether its terrain suits a rule set",)
        )
    played = play(loaded, entries)
    findings = (
        *loaded.remarks,
        *(finding for verdict in played.verdicts for finding in played.findings(verdict)),
    )
    skipped = (f"{what} ({entry_numbers(numbers)})" for what, numbers in played.game.unchecked.items())
    position = snapshot(played.game)
    return Report(
        file=path,
        kind=loaded.kind,
        verdict="illegal" if any(finding.severity == "error" for finding in findings) else "legal",
        entries=played.entries,
        rules=played.rules.name,
        rules_revision=played.rules.revision,
        findings=findings,
        not_checked=(*played.rules.not_checked, *skipped) if loaded.kind == "log" else (),
        position=position,
        digest=digest(position),
    )
