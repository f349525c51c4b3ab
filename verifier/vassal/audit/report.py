"""An audit of VASSAL logs, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from verifier.loading.documents import FORMAT_VERSION
from verifier.output.reports.as_json import finding_value
from verifier.output.reports.as_text import finding_lines
from verifier.output.reports.terminal import bold, plain, table
from verifier.text.prose import counted, listing
from verifier.vassal.audit.findings import PlayerDice, SeriesAudit, summary_of

_FOLLOWS = {
    "first": "the first",
    "continues": "follows on",
    "repeats": "follows on, after repeating {repeated}",
    "interrupts": "interrupts the one before",
    "gap": "does not follow on",
}


def audit_value(audit: SeriesAudit) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "kind": "vassal",
        "verdict": audit.verdict,
        "games": [{"logs": rows} for rows in audit.games],
        "findings": list(map(finding_value, audit.findings)),
        "on_trust": audit.on_trust,
        "dice": [
            {
                "player": each.player,
                "rolls": {str(size): count for size, count in each.rolls.items()},
                "undone": each.undone,
                "untested": each.untested,
                "faces": [comparison.as_value() for comparison in each.comparisons],
            }
            for each in audit.dice
        ],
        "not_checked": audit.not_checked,
    }


def audit_lines(audit: SeriesAudit, folder: str) -> Iterator[str]:
    for rows in audit.games:
        modules = dict.fromkeys(f"{row['module']} {row['module_version']}".strip() for row in rows)
        engines = dict.fromkeys(filter(None, (row["vassal_version"] for row in rows)))
        module_names = listing(filter(None, modules)) or "An unnamed module"
        yield bold(f"{module_names}, on VASSAL {listing(engines) or 'of an unknown version'}")
        yield from table(
            (
                row["file"],
                counted(row["steps"], "step") if row["steps"] else "a save",
                _FOLLOWS[row["follows"]].format(repeated=counted(row["repeated"], "step")),
                listing(row["players"]),
            )
            for row in rows
        )
        yield ""
    for finding in audit.findings:
        yield from finding_lines(finding)
    if audit.findings:
        yield ""
    for dice in audit.dice:
        yield from _dice_lines(dice)
    if audit.dice:
        yield ""
    yield f"{bold(folder + ':')} {summary_of(audit)}"
    yield "  not checked:"
    yield from (plain(f"    {what}") for what in audit.not_checked)


def _dice_lines(dice: PlayerDice) -> Iterator[str]:
    kinds = (
        f"{counted(count, 'roll')} of {counted(size, 'die', 'dice') if size else 'symbols'}"
        for size, count in dice.rolls.items()
    )
    undone = f"; {dice.undone:,} undone, and not counted" if dice.undone else ""
    yield f"{bold(dice.player + ':')} {listing(kinds) or 'no rolls'}{undone}"
    for comparison in dice.comparisons:
        counts = " ".join(map(str, comparison.counts))
        fair = f"fair dice give {comparison.expected:.1f} of each"
        yield f"  faces 1 to {len(comparison.counts)}: {counts} ({fair}); {comparison.in_words()}"
    if dice.untested:
        yield f"  {counted(dice.untested, 'roll')} not compared: their single faces are not known"
