"""The text report: location, code and one sentence for each finding, then a summary."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from verifier.judging.origins import step_in_words
from verifier.output.reports.by_reason import by_reason, places_of, units_in, without_places
from verifier.output.reports.summary import EXPECTATIONS, Totals, tally_of, verdict_in_words
from verifier.output.reports.terminal import COLOURS, bold, plain
from verifier.report import Finding, OnTrust, Report
from verifier.text.prose import counted

MOST_ON_TRUST = 200  # listed for one file
_MOST_REASONS, _MOST_PASSED_OVER = 20, 5  # for VASSAL logs, without --steps

STATES = {
    "fresh": "fresh: the opponent has not played on",
    "protested": "protested",
    "upheld": "upheld by a ruling",
    "waived": "waived by a ruling",
}


def text_report(reports: Iterable[Report], skipped: Sequence[str], *, steps: bool = False) -> Iterator[str]:
    """With `steps`, a report on VASSAL logs lists all that it would otherwise sum up."""
    totals = Totals()
    for report in reports:
        if totals.verdicts:
            yield ""
        totals.add(report)
        if report.assumed is not None:
            yield from _vassal_lines(report, steps)
            continue
        for finding in report.findings:
            yield from finding_lines(finding)
        yield from trust_lines(report)
        yield from summary_lines(report)
    if closing := list(totals.lines(skipped)):
        if totals.verdicts:
            yield ""
        yield from closing


def _vassal_lines(report: Report, steps: bool) -> Iterator[str]:
    """What a referee must look at comes first."""
    for finding in sorted(report.findings, key=lambda each: each.severity != "error"):
        yield from finding_lines(finding)
        if report.assumed and (units := list(units_in(finding.message, report))):
            yield plain(f"    {'; '.join(units)}")  # the players have never seen these ids
    groups = [[item] for item in report.on_trust] if steps else by_reason(report)
    for first, *others in groups if steps else groups[:_MOST_REASONS]:
        yield trust_line(report.file, first)
        if others:
            yield plain(f"    and {len(others):,} more for this reason: {places_of(others)}")
    if not steps and (rest := groups[_MOST_REASONS:]):
        reasons = counted(len(rest), "other reason")
        yield f"{bold(report.file + ':')} {sum(map(len, rest)):,} more on trust, for {reasons}"
    yield from summary_lines(replace(report, not_checked=()))
    yield from _unjudged_lines(report, steps, is_summed_up=len(groups[:_MOST_REASONS]) < len(report.on_trust))


def _unjudged_lines(report: Report, steps: bool, *, is_summed_up: bool) -> Iterator[str]:
    if report.assumed:
        yield "  assumed, for want of a scenario:"
        yield from (plain(f"    {what}") for what in report.assumed)
    passed_over = [what for what in report.not_checked if what not in (report.assumed or ())]
    shown = passed_over if steps else [without_places(what) for what in passed_over[:_MOST_PASSED_OVER]]
    if shown:
        yield "  not checked:"
        yield from (plain(f"    {what}") for what in shown)
    if more := len(passed_over) - len(shown):
        yield f"    and {more:,} more"
    if not steps and (is_summed_up or shown != passed_over):
        yield "  --steps lists every step of these"


def finding_lines(finding: Finding) -> Iterator[str]:
    place = f"{finding.file}:{finding.line}:{finding.column}" if has_line(finding) else _origin(finding)
    code = bold(f"{finding.severity}[{finding.code}]", COLOURS[finding.severity])
    entry = f"entry {finding.entry}: " if finding.entry else ""
    yield f"{bold(place + ':')} {code} {entry}{plain(finding.message)}"
    if details := details_of(finding):
        yield plain(f"    {'; '.join(details)}")


def has_line(finding: Finding) -> bool:
    """A VASSAL log has steps instead."""
    return not (finding.origin and finding.origin["file"] == finding.file)


def details_of(finding: Finding) -> list[str]:
    details = [f"in {finding.when}", f"rule: {finding.rule}"] if finding.when else []
    if finding.state not in (None, "standing") and (finding.severity == "error" or finding.state != "fresh"):
        details.append(STATES[finding.state or ""])
    if finding.origin and finding.origin["file"] != finding.file:
        details.append(f"from {_origin(finding)}")
    if finding.expected:
        details.append("expected by the log")
    return details


def _origin(finding: Finding) -> str:
    assert finding.origin
    return f"{finding.origin['file']}, {step_in_words(finding.origin['step'])}"


def trust_lines(report: Report) -> Iterator[str]:
    for item in report.on_trust[:MOST_ON_TRUST]:
        yield trust_line(report.file, item)
    if (more := len(report.on_trust) - MOST_ON_TRUST) > 0:
        yield f"{bold(report.file + ':')} {more:,} more on trust; --format json lists them all"


def trust_line(path: str, item: OnTrust) -> str:
    file, origin = item.get("file", path), item.get("origin")
    where = f"{file}:{item['line']}:1:"
    if origin and origin["file"] == file:
        where = f"{file}, {step_in_words(origin['step'])}:"
    return f"{bold(where)} {bold('on trust:', COLOURS['incomplete'])} {plain(trust_in_words(item, file))}"


def trust_in_words(item: OnTrust, file: str | None = None) -> str:
    """As in "entry 57, blue: a result is claimed, with no die". An origin in `file` goes without saying."""
    whose = [f"entry {item['entry']}"] if item["entry"] else []
    if item["side"]:
        whose.append(item["side"])
    words = f"{', '.join(whose)}: {item['why']}" if whose else item["why"]
    origin = item.get("origin")
    if origin and origin["file"] != file:
        words += f" (from {origin['file']}, {step_in_words(origin['step'])})"
    return words


def summary_lines(report: Report) -> Iterator[str]:
    rules = f" (rules {report.rules})" if report.rules and report.verdict != "unchecked" else ""
    verdict = bold(verdict_in_words(report), COLOURS[report.verdict])
    yield f"{bold(report.file + ':')} {verdict}, {tally_of(report)}{plain(rules)}"
    if report.expectations:
        yield f"  {EXPECTATIONS[report.expectations]}"
    if report.kind == "log" and report.position:
        yield from (f"  {line}" for line in state_lines(report.position))
    if report.seals:
        yield from (f"  {line}" for line in seal_lines(report.seals))
    if report.dice and any(report.dice.values()):
        yield f"  dice: {counted(report.dice['proved'], 'roll')} proved, {report.dice['typed']:,} typed in"
    if report.verdict != "unchecked" and report.not_checked:
        if sum(map(len, report.not_checked)) < 80:
            yield plain(f"  not checked: {'; '.join(report.not_checked)}")
        else:
            yield "  not checked:"
            yield from (plain(f"    {what}") for what in report.not_checked)


def seal_lines(seals: Mapping[str, Any]) -> Iterator[str]:
    yield from request_lines(seals)
    yield plain(_state_of_seals(seals))
    yield from (plain(f"key of {_owner(key)}: {key['fingerprint']}") for key in seals["keys"])


def seals_in_one_line(seals: Mapping[str, Any]) -> str:
    keys = ", ".join(f"{_owner(key)} {key['fingerprint']}" for key in seals["keys"])
    return plain(f"{_state_of_seals(seals)}; keys: {keys}")


def _owner(key: Mapping[str, Any]) -> str:
    return f"{key['role']} ({key['name']})" if key["name"] else str(key["role"])


def request_lines(seals: Mapping[str, Any]) -> Iterator[str]:
    if asked := seals["asked"]:
        yield f"{dice_asked(asked)}: verifier receive gives them"


def dice_asked(asked: Mapping[str, Any]) -> str:
    return plain(f"mailing {asked['mailing']} asks {asked['side']} for these dice")


def _state_of_seals(seals: Mapping[str, Any]) -> str:
    state = counted(len(seals["mailings"]), "mailing")
    if not seals["intact"]:
        state = f"broken after {state}"
    elif seals["mailings"]:
        state += ", intact"
    if seals["mailings"]:
        last = seals["mailings"][-1]
        state += f"; the last by {last['signer']} at {last['date']}, {last['hash'][:16]}"
    if seals["unsealed"]:
        state += f"; {counted(seals['unsealed'], 'entry is', 'entries are')} not sealed"
    return f"seals: {state}"


def state_lines(position: Mapping[str, Any]) -> Iterator[str]:
    yield from play_lines(position)
    yield from standing_lines(position)


def play_lines(position: Mapping[str, Any]) -> Iterator[str]:
    """Where play stands, and what it is waiting for."""
    now = f"turn {position['turn']}, {position['side']} {position['phase']}"
    if ended := position.get("ended"):
        winner = f"; {ended['winner']} wins" if ended["winner"] else ""
        how = "played to its end" if ended["reason"] == "completed" else f"ended by {ended['reason']}"
        yield plain(f"{how} in {now}{winner}")
    else:
        yield plain(f"play is in {now}{'' if position['waiting_for'] else '; nothing is owed'}")
    yield from waiting_lines(position["waiting_for"])


def standing_lines(position: Mapping[str, Any]) -> Iterator[str]:
    """Of the special rules and the victory conditions."""
    for rule, state in position.get("special_rules", {}).items():
        yield plain(f"special {rule}: {state}")
    if victory := position.get("victory"):
        yield plain(f"victory: {victory['message']}")
        yield from (plain(f"  {condition['message']}") for condition in victory["conditions"])


def waiting_lines(waiting_for: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    return (plain(f"waiting for {item['side']}: {item['message']}") for item in waiting_for)
