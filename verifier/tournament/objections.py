"""All that an audit holds against each game beyond its play, for the game's page and its row in the site."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from verifier.checking.audit_codes import (
    DUPLICATE_GAME,
    GAME_FORK,
    ROSTER_MISMATCH,
    SCENARIO_DIFFERS,
    SHARED_DICE,
)
from verifier.report import Finding
from verifier.text.prose import counted
from verifier.tournament import wording
from verifier.tournament.audit import TournamentAudit
from verifier.tournament.summary import Summary
from verifier.tournament.totals import SEVERITIES

_LABELS = {
    GAME_FORK.code: "forked",
    DUPLICATE_GAME.code: "copy",
    SHARED_DICE.code: "shared dice",
    SCENARIO_DIFFERS.code: "other scenario",
    ROSTER_MISMATCH.code: "roster mismatch",
}


class AuditObjection(NamedTuple):
    label: str  # for the heading
    severity: str
    message: str
    entry: int | None = None
    other: Summary | None = None  # the game that it is set against
    other_entry: int | None = None
    code: str = ""


def labels(objections: Sequence[AuditObjection]) -> dict[str, str]:
    """Each once, with its severity, the gravest first."""
    shown: dict[str, str] = {}
    for each in sorted(objections, key=lambda each: SEVERITIES.index(each.severity)):
        shown.setdefault(each.label, each.severity)
    return shown


def objections_by_file(audit: TournamentAudit) -> dict[str, list[AuditObjection]]:
    games = {game.file: game for game in audit.games if game.verdict != "unchecked"}
    found: dict[str, list[AuditObjection]] = {file: [] for file in games}
    for game in games.values():
        for finding in audit.findings.get(game.file, ()):
            own = _as_found(finding, games)
            found[game.file].append(own)
            if own.other and finding.code != DUPLICATE_GAME.code:
                found[own.other.file].append(_from_the_other_side(audit, game, own, finding.side))
    uneven = {player.name: player.dice for player in audit.players if player.dice.is_unusual}
    for game in games.values():
        found[game.file] += _of_its_standing(audit, game, games)
        for seat in game.seats:
            name = audit.names.in_totals(game, seat)
            if name in uneven:
                message = f"the dice of {name}, over all his games, are {uneven[name].in_words()}"
                found[game.file].append(AuditObjection("uneven dice", "note", message))
    for late in audit.overdue:
        who, _, since, _, doubts = wording.overdue_cells(audit, late)
        message = f"{who} has had the move since {since}, and is {counted(late.days_over, 'day')} over"
        found[late.game.file].append(
            AuditObjection("overdue", "note", f"{message}; but {doubts}" if doubts else message)
        )
    return found | _of_merged_copies(audit, games, found)


def _as_found(finding: Finding, games: Mapping[str, Summary]) -> AuditObjection:
    return AuditObjection(
        _LABELS.get(finding.code, finding.code),
        finding.severity,
        finding.message,
        finding.entry,
        games.get(finding.facts.get("other", "")),
        finding.facts.get("other_entry"),
        finding.code,
    )


def _from_the_other_side(
    audit: TournamentAudit, game: Summary, found: AuditObjection, forker: str | None
) -> AuditObjection:
    """The audit lists such a finding under one file, but it is about both."""
    assert found.other
    how = "is a copy of this game that parts from it" if found.code == GAME_FORK.code else "has the same dice"
    message = f"{game.file} {how}. The finding on that file is: “{found.message}”"
    turned = found._replace(message=message, entry=found.other_entry, other=game, other_entry=found.entry)
    if found.code == GAME_FORK.code and not forker and found.other.file not in audit.forked:
        # Anybody can alter a copy of a sealed game, and that must not put the game itself in the wrong.
        return turned._replace(label="a copy differs", severity="note")
    return turned


def _of_its_standing(
    audit: TournamentAudit, game: Summary, games: Mapping[str, Summary]
) -> Iterator[AuditObjection]:
    if original := audit.originals.get(game.file):
        yield _not_counted(games[original])
        if original in audit.forked:
            yield AuditObjection("forked", "error", "its game has no result, since its copies part ways")
    elif game.file in audit.forked:
        yield AuditObjection("no result", "warning", "the game has no result, since its copies part ways")
    if game.claimed:
        yield AuditObjection("no result", "warning", wording.standing(audit, game))


def _not_counted(original: Summary) -> AuditObjection:
    message = f"this file is left out of the totals, which count {original.file}"
    return AuditObjection("not counted", "warning", message, other=original)


def _of_merged_copies(
    audit: TournamentAudit, games: Mapping[str, Summary], found: Mapping[str, Sequence[AuditObjection]]
) -> dict[str, list[AuditObjection]]:
    """Such a copy has no row, but it has a page, at an address that an earlier audit may have given out."""
    merged: dict[str, list[AuditObjection]] = {game.file: [] for game in audit.merged}
    for file, copies in audit.also_in.items():
        for copy in (each for each in copies if each in merged and file in games):
            merged[copy].append(_not_counted(games[file]))
            merged[copy] += (
                AuditObjection(label, severity, f"the audit finds this of {file}", other=games[file])
                for label, severity in labels(found[file]).items()
            )
    return merged
