"""What a series of logs shows about itself, whatever the game: gaps, undone rolls and doubts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.findings import Fault
from verifier.judging.origins import LOG_DOUBT, LOG_GAP, UNDONE_ROLL
from verifier.text.prose import counted, listing, quote
from verifier.vassal.format.chat import ChatRoll
from verifier.vassal.format.grids import Place
from verifier.vassal.format.marker_kinds import is_aid, is_cleared
from verifier.vassal.format.piece_state import STALE_MEMBER, Change
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Link, Series, SeriesFile, SeriesStep

_LOSES_DELETIONS = tuple(f"3.5.{patch}" for patch in range(4, 9))
_TIDIED = LOG_DOUBT._replace(severity="note")
_LOOK_AHEAD = 200  # steps in which a roll may be made again


class Remark(NamedTuple):
    log: SeriesFile
    step: int  # 0 is the start of the file
    fault: Fault
    is_on_trust: bool = True  # it may hide a roll, a move or a change to a unit
    player: str = ""
    marker: Change | None = None  # one that was placed or changed between logs


def remarks_on(series: Series, redactor: Redactor) -> list[Remark]:
    found = [*_undone_rolls(series.line, redactor)]
    for link in series.links:
        found += _on_link(link, redactor)
        found += _on_file(link.log)
    order = {log: index for index, log in enumerate(series.logs)}
    return sorted(found, key=lambda remark: (order[remark.log], remark.step))


def _steps(numbers: Sequence[int]) -> str:
    return f"{'steps' if len(numbers) > 1 else 'step'} {listing(map(str, numbers))}"


def _on_file(log: SeriesFile) -> Iterator[Remark]:
    for what, numbers in log.recording.doubts.items():
        again = f" (also in {_steps(numbers[1:])})" if numbers[1:] else ""
        yield Remark(log, numbers[0], LOG_DOUBT.fault(what + again), is_on_trust=what != STALE_MEMBER)
    if module := log.layout.module_version_differs:
        stamp = log.recording.stamp
        message = (
            f"it was played with version {quote(stamp.module_version)} of the module, but the one given is "
            f"{quote(module)}; if the grid has moved, hexes are misnamed"
        )
        yield Remark(log, 0, LOG_DOUBT.fault(message))
    pieces = log.recording.end.values()
    places = [
        log.layout.place(each.spot) for each in pieces if each.spot and each.spot.map == log.layout.main
    ]
    on_hexes = [place for place in places if len(place.hexes) == 1]
    off_centre = sum(place.is_off_centre for place in on_hexes)
    if off_centre >= 3 and 3 * off_centre > len(on_hexes):
        message = "many pieces lie far from the centre of a hex, so the grid may not be the one played on"
        yield Remark(log, 0, LOG_DOUBT.fault(message))


def _on_link(link: Link, redactor: Redactor) -> Iterator[Remark]:
    log, previous = link.log, link.previous
    if previous is None:
        return
    old, new = previous.recording.stamp, log.recording.stamp
    if old.module_version != new.module_version:
        message = (
            f"the module changes from version {quote(old.module_version)} to {quote(new.module_version)}, "
            "which can alter counters"
        )
        yield Remark(log, 0, LOG_DOUBT.fault(message), is_on_trust=False)
    if link.dropped:
        rolls = [_rolled(roll, redactor) for each in link.dropped for roll in each.step.rolls]
        first, last = link.dropped[0], link.dropped[-1]
        span = f"steps {first.number} to {last.number}" if first is not last else f"step {first.number}"
        message = (
            f"it takes over part-way through {first.log.name}, as in an interruption, and drops its {span}"
        )
        if rolls:
            message += f", with {listing(rolls)}"
        yield Remark(log, 0, LOG_DOUBT.fault(message, dropped=[each.number for each in link.dropped]))
    yield from _on_markers(link, previous, redactor)
    yield from _on_gaps(link, previous, redactor)


def _on_markers(link: Link, previous: SeriesFile, redactor: Redactor) -> Iterator[Remark]:
    tidied = []
    for change in link.markers:
        message, facts = _difference(change, previous, link.log, redactor)
        if _gains_nothing(change, previous, link.log):
            tidied.append(facts["piece"] or "a hidden piece")
        else:
            message += "; it is a marker, but may stand for something that was done off the record"
            fault = LOG_DOUBT.fault(message, previous=previous.path, **facts)
            yield Remark(link.log, 0, fault, marker=change)
    if tidied:
        message = f"markers were tidied since the end of {previous.name}: {listing(dict.fromkeys(tidied))}"
        yield Remark(link.log, 0, _TIDIED.fault(message), is_on_trust=False)


def _gains_nothing(change: Change, old: SeriesFile, new: SeriesFile) -> bool:
    """A marker that is put down may be the result of a roll that no log shows. One that is cleared is not,
    and to clear it early frees no unit, since the replay keeps its own marks."""
    was, now = (
        log.layout.place(spot) if spot else Place("")
        for spot, log in ((change.start, old), (change.end, new))
    )
    is_vasl, (before, after) = new.recording.is_vasl, change
    if is_vasl and all(is_aid(piece) for piece in change if piece):
        return True
    if was.unsupported or now.unsupported:
        return False
    if not now.hexes:
        return not was.hexes or bool(is_vasl and before and is_cleared(before))
    is_in_place = (was.board, was.hexes) == (now.board, now.hexes)
    return bool(is_in_place and before and after and before.settings() == after.settings())


def _on_gaps(link: Link, previous: SeriesFile, redactor: Redactor) -> Iterator[Remark]:
    log, markers = link.log, {change.piece.id for change in link.markers}
    old, new = previous.recording.stamp, log.recording.stamp
    is_converted = old.module_version != new.module_version
    hint = ""
    if link.matches:
        hint = (
            f"; it starts from the end of {link.matches.name} instead, so the wrong file may have been loaded"
        )
    elif link.starts_over:
        hint = "; it starts from an earlier position instead, and plays on differently"
    for change in (each for each in link.gaps if each.piece.id not in markers):
        message, facts = _difference(change, previous, log, redactor)
        message += hint
        if not change.start and (
            engines := [each.engine for each in (old, new) if each.engine in _LOSES_DELETIONS]
        ):
            message += f"; VASSAL {engines[0]} could fail to replay a deletion, so this may be its fault"
        rule = LOG_DOUBT if is_converted and change.start == change.end else LOG_GAP
        yield Remark(log, 0, rule.fault(message, previous=previous.path, **facts), rule is not LOG_GAP)


def _difference(
    change: Change, old: SeriesFile, new: SeriesFile, redactor: Redactor
) -> tuple[str, dict[str, str | None]]:
    before, after = (piece if piece and piece.spot else None for piece in change)
    seen = [(piece, log.layout) for piece, log in ((before, old), (after, new)) if piece]
    if all(redactor.is_unseen(*each) for each in seen):
        return f"a hidden piece is not as it was at the end of {old.name}", {"piece": None}
    # To name a piece that is masked now would tell which of the masked ones it is.
    masked = [each for each in seen if redactor.is_hidden(*each) and not redactor.is_unseen(*each)]
    name = redactor.name(*(masked or [each for each in seen if not redactor.is_unseen(*each)])[0])
    was = redactor.where(before, old.layout) if before else None
    now = redactor.where(after, new.layout) if after else None
    if not before:
        what = f"is in {now}, but was not in the game"
    elif not after:
        what = f"is gone, but was in {was}"
    elif was != now:
        what = f"is in {now}, but was in {was}"
    elif before.spot != after.spot:
        what = f"lies elsewhere in {now} than it did"
    elif not masked and (renamed := redactor.name(after, new.layout)) != name:
        what = f"in {now} is now {quote(renamed)}, which it was not"
    else:
        what = f"in {now} is not flipped, marked or labelled as it was"
    return f"{name} {what} at the end of {old.name}", {"piece": name, "from": was, "to": now}


def _rolled(roll: ChatRoll, redactor: Redactor) -> str:
    return (
        f"{redactor.player(roll.player)}'s roll of {redactor.text(roll.shown)} ({redactor.text(roll.button)})"
    )


def _undone_rolls(line: Sequence[SeriesStep], redactor: Redactor) -> Iterator[Remark]:
    taken: set[tuple[int, int]] = set()  # rolls that already stand in for one
    for index, (log, number, step) in enumerate(line):
        if step.lines_stand:
            continue
        for roll in step.rolls:
            later = [
                ((position, place), each, other)
                for position, each in enumerate(line[index + 1 : index + _LOOK_AHEAD], index + 1)
                if each.log is log and each.step.lines_stand
                for place, other in enumerate(each.step.rolls)
                if other.player == roll.player and len(other.dice) == len(roll.dice)
            ]
            message = f"{_rolled(roll, redactor)} was undone at step {step.undone_at}"
            instead = None
            if later:
                key, at, again = next((each for each in later if each[0] not in taken), later[0])
                taken.add(key)
                instead = list(again.dice)
                message += f"; {redactor.text(again.shown)} was rolled in its place, at step {at.number}"
            else:
                message += ", and nothing was rolled in its place"
            facts = {"player": redactor.player(roll.player), "dice": list(roll.dice), "instead": instead}
            yield Remark(log, number, UNDONE_ROLL.fault(message, **facts), player=roll.player)


def skipped_commands(logs: Sequence[SeriesFile]) -> list[str]:
    count = sum(number for log in logs for step, number in log.recording.skipped.items() if step)
    return [f"{counted(count, 'command')} of kinds that are not read, such as notes"] if count else []
