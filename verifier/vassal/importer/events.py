"""What was read, with no rules and no scenario: moves, dice and chat. Hidden pieces are shown."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from verifier.judging.origins import step_in_words
from verifier.vassal.audit.remarks import remarks_on, skipped_commands
from verifier.vassal.format.pieces import Spot
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile


def events_of(games: Sequence[Series], redactor: Redactor) -> dict[str, Any]:
    """Raises FileError if the places that pieces moved between cannot be named."""
    moves, dice, chat, undone = [], [], [], 0
    spots: dict[SeriesFile, list[Spot]] = {}
    for log, _, step in (at for series in games for at in series.line if at.number):
        if step.is_undo:
            undone += 1
        if step.lines_stand:
            dice += [list(roll.dice) for roll in step.rolls if roll.dice]
            chat += [redactor.text(said.text) for said in step.said()]
        if not step.changes_stand:
            continue
        for before, after in step.changes:
            if not (before and after and before.spot and after.spot) or before.spot == after.spot:
                continue
            spots.setdefault(log, []).append(after.spot)
            start, end = log.layout.place(before.spot), log.layout.place(after.spot)
            if (start.name, start.board, before.spot.map) != (end.name, end.board, after.spot.map):
                name = redactor.text(after.shown_name()) if log.recording.is_vasl else after.kind.name
                moves.append({"piece": name, "from": start.name, "to": end.name})
    for log, ends in spots.items():
        log.layout.require_hexes(ends)
    return {"moves": moves, "dice": dice, "chat": chat, "undone": undone}


def event_lines(events: dict[str, Any]) -> Iterator[str]:
    """As JSON in ASCII, with a line for each move, roll and remark."""
    yield "{"
    for key in ("moves", "dice", "chat"):
        items = ",".join(f"\n  {json.dumps(item)}" for item in events[key])
        yield f' "{key}": [{items}\n ],' if items else f' "{key}": [],'
    yield f' "undone": {events["undone"]}\n}}'


def doubts_of(games: Sequence[Series], redactor: Redactor) -> Iterator[str]:
    for series in games:
        for remark in remarks_on(series, redactor):
            yield f"{remark.log.path}, {step_in_words(remark.step)}: {remark.fault.message}"
        yield from (f"skipped {what}" for what in skipped_commands(series.logs))
