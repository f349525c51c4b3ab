"""Audits the logs of any VASSAL game, with no rule set."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from verifier.errors import FileError
from verifier.fairness import Comparison, compare_with_fair
from verifier.judging.origins import finding_in
from verifier.report import Finding, OnTrust, Verdict
from verifier.text.prose import counted
from verifier.vassal.audit.remarks import Remark, remarks_on, skipped_commands
from verifier.vassal.format.chat import Button
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Link, Series, SeriesFile, games_among
from verifier.verdicts import EXIT_STATUS, verdict_on

_NEVER_CHECKED = (
    "the rules of the game",
    "whether a log was edited or played over before it was sent, or its hidden pieces looked at: "
    "no log can show that",
)


class PlayerDice(NamedTuple):
    player: str
    rolls: Mapping[int, int]  # how many, by the number of dice in each
    undone: int
    untested: int  # rolls whose single faces are not known
    comparisons: Sequence[Comparison]  # one for each kind of die


class SeriesAudit(NamedTuple):
    games: list[list[dict[str, Any]]]
    findings: list[Finding]
    dice: list[PlayerDice]
    not_checked: list[str]
    is_whole: bool  # every file could be read
    on_trust: list[OnTrust]  # what may hide a roll, a move or a change to a piece

    @property
    def verdict(self) -> Verdict | None:
        """None where `check` would say legal, since no rule is judged here."""
        verdict = verdict_on(self.findings, self.on_trust) if self.is_whole else "unchecked"
        return None if verdict == "legal" else verdict

    def status(self, *, strict: bool, trust: bool) -> int:
        verdict = self.verdict
        if strict and self.is_whole and any(each.severity == "warning" for each in self.findings):
            verdict = "illegal"
        if verdict is None or (trust and verdict == "incomplete"):
            return 0
        return EXIT_STATUS[verdict]


def audit_logs(
    paths: Sequence[str], module: Module | None, *, reveal: bool, boards: str | None
) -> SeriesAudit:
    """A file that cannot be read never stops the rest."""
    logs, findings = [], []
    for path in paths:
        try:
            logs.append(SeriesFile(path, module, boards).read_through())
        except FileError as error:
            findings.append(finding_in(error.path, None, error.faults[0]))
    redactor = Redactor([log.recording for log in logs], reveal=reveal)
    games = [Series(members) for members in games_among(logs)]
    remarks = [remark for series in games for remark in remarks_on(series, redactor)]
    findings += (finding_in(each.log.path, each.step, each.fault) for each in remarks)
    obstacles = dict.fromkeys(f"hex names: {log.layout.obstacle}" for log in logs if log.layout.obstacle)
    not_checked = list(_NEVER_CHECKED)
    if len(games) > 1:
        not_checked.append(f"how the {len(games)} games are related: they have no piece in common")
    return SeriesAudit(
        [[_row(link, redactor) for link in series.links] for series in games],
        findings,
        list(_dice(games, module.buttons if module else {}, redactor)),
        [*not_checked, *obstacles, *skipped_commands(logs)],
        len(logs) == len(paths),
        [_trust_item(remark, redactor) for remark in remarks if remark.is_on_trust],
    )


def _trust_item(remark: Remark, redactor: Redactor) -> OnTrust:
    path, side = remark.log.path, remark.log.recording.roster.get(remark.player)
    return OnTrust(
        entry=None,
        side=redactor.text(side) if side else None,
        why=remark.fault.message,
        line=remark.step or 1,
        file=path,
        origin={"file": path, "step": remark.step},
    )


def _row(link: Link, redactor: Redactor) -> dict[str, Any]:
    recording = link.log.recording
    names = [said.player for step in recording.steps for said in step.said()]
    names += [roll.player for step in recording.steps for roll in step.rolls if roll.player]
    if link.previous is None:
        follows = "first"
    elif len(link.gaps) > len(link.markers):
        follows = "gap"
    elif link.dropped:
        follows = "interrupts"
    else:
        follows = "repeats" if link.repeated else "continues"
    return {
        "file": recording.path,
        "steps": len(recording.steps),
        "repeated": link.repeated,
        "follows": follows,
        "players": [redactor.player(name) for name in dict.fromkeys(names)],
        "module": recording.stamp.module,
        "module_version": recording.stamp.module_version,
        "vassal_version": recording.stamp.engine,
    }


def _dice(games: Sequence[Series], buttons: Mapping[str, Button], redactor: Redactor) -> Iterator[PlayerDice]:
    """Of the rolls that stand, each counted once however many logs repeat it."""
    steps = [at.step for series in games for at in series.line]
    rolls: dict[str, Counter[int]] = {}
    faces: dict[str, dict[int, Counter[int]]] = {}
    undone: Counter[str] = Counter()
    untested: Counter[str] = Counter()
    for step in steps:
        for roll in step.rolls:
            sizes, kinds = rolls.setdefault(roll.player, Counter()), faces.setdefault(roll.player, {})
            if not step.lines_stand:
                undone[roll.player] += 1
                continue
            sizes[len(roll.dice)] += 1
            if known := roll.faces(buttons):
                kinds.setdefault(known[0], Counter()).update(known[1])
            else:
                untested[roll.player] += 1
    tests = sum(map(len, faces.values()))
    for player in sorted(rolls):
        comparisons = [
            compare_with_fair([seen[face] for face in range(1, sides + 1)], tests)
            for sides, seen in sorted(faces[player].items())
        ]
        sizes_in_order = dict(sorted(rolls[player].items()))
        yield PlayerDice(
            redactor.player(player), sizes_in_order, undone[player], untested[player], comparisons
        )


def summary_of(audit: SeriesAudit) -> str:
    codes = Counter(finding.code for finding in audit.findings)
    parts = [
        counted(sum(map(len, audit.games)), "file"),
        counted(codes["log-gap"], "gap") if codes["log-gap"] else "no gaps",
        counted(codes["undone-roll"], "undone roll") if codes["undone-roll"] else "no undone rolls",
    ]
    failed = codes["unreadable"] + codes["too-large"]
    if failed:
        parts.append(f"{counted(failed, 'more file')} not read")
    if audit.on_trust:
        parts.append(f"{len(audit.on_trust):,} on trust")
    if audit.verdict:
        parts.insert(0, audit.verdict)
    return f"{', '.join(parts)}; no rule of the game was judged"
