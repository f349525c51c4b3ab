"""Tells a mailing in words: first its results and what is owed, and then all of it in the order of play."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from verifier.engine.entries import Raw
from verifier.engine.game import CarriedOut
from verifier.engine.position import ELIMINATED, GOOD_ORDER, OFF_MAP, Unit, doing
from verifier.engine.snapshot import snapshot
from verifier.judging.sealed_log import SealedLog
from verifier.mailing.narration import Narration, PlayedStep, UnitState
from verifier.mailing.openings import opening_lines
from verifier.orders.writing import in_plain_words
from verifier.output.pictures.artwork import artwork_for
from verifier.output.reports.as_text import dice_asked, play_lines, seals_in_one_line, standing_lines
from verifier.output.reports.terminal import plain
from verifier.report import Finding
from verifier.sealed.codes import TAKEN_BACK
from verifier.text.prose import entry_numbers
from verifier.text.recourse import Advised, Recourse

_UNDER = " " * 8


def account_lines(
    log: SealedLog, narration: Narration, first: int | None, findings: Sequence[Finding] | None = None
) -> list[str]:
    """Of the entries from the first on. With none, only how things stand. `findings` replace the log's."""
    position, seals = snapshot(log.game), log.seals()
    opened = opening_lines(log, first) if first else ()
    lines = [*map(plain, (*opened, *_results(log, narration))), *play_lines(position)]
    if seals and seals["asked"]:
        lines.append(Advised(dice_asked(seals["asked"]), Recourse.DICE_COME))
    lines += map(plain, _still_to_come(log))
    if first:
        story = _Story(
            log, narration, first, log.findings(with_hints=False) if findings is None else findings
        )
        lines += ("", *map(plain, story.lines()), "")
    return [*lines, *standing_lines(position), *([seals_in_one_line(seals)] if seals else ())]


def _results(log: SealedLog, narration: Narration) -> Iterator[str]:
    """What has become of units, but for where they have gone."""
    artwork = artwork_for(log.rules)
    changed: dict[tuple[str, str], list[Unit]] = {}
    for name, before in narration.at_first.items():
        unit = log.game.position.units.get(name)
        if unit is None or not unit.is_listed:
            continue
        now, states = UnitState.of(unit), []
        if now.status != before.status and OFF_MAP not in (now.status, before.status):
            states.append(now.status)
        if now.status != ELIMINATED:
            states += (mark for mark in artwork.banners if mark in now.marks - before.marks)
        words = ["back in good order" if each == GOOD_ORDER else _state_in_words(each) for each in states]
        if now.status != ELIMINATED and now.values != before.values and before.status != OFF_MAP:
            words.append(f"now {now.values}")
        if words:
            changed.setdefault((unit.side, ", and ".join(words)), []).append(unit)
    for (side, what), units in changed.items():
        yield f"{side} {doing(units, 'are', 'is')} {what}"


def _state_in_words(state: str) -> str:
    """Some are no adjective."""
    words = state.replace("-", " ")
    return words if words.endswith(("ed", "en")) else f'marked "{words}"'


def _still_to_come(log: SealedLog) -> Iterator[str]:
    if log.declarer and log.game.owed.rolls:
        yield f"{log.declarer} declares his own attacks first, or passes; the dice come after his reply"
    if log.waiting:
        verb = "wait" if len(log.waiting) > 1 else "waits"
        yield f"{entry_numbers(sorted(set(log.waiting)))} {verb} for dice"
    if log.game.ending:
        return
    for side in log.ledger.sides:
        if offered := log.offered(side):
            yield Advised(f"{side} ", Recourse.GIVE_AGAIN, ":", entry=next(iter(offered)))
            yield from (f"{at:>6}: {_as_offered(log, entry)}" for at, entry in offered.items())


def _as_offered(log: SealedLog, entry: Raw) -> str:
    return f"{'pass, as far as ' if entry.get('pass') else ''}{in_plain_words(entry, log.rules)}"


class _Story:
    def __init__(self, log: SealedLog, narration: Narration, first: int, findings: Sequence[Finding]) -> None:
        self._log, self._first = log, first
        self._steps = _with_headings_joined(narration.steps)
        self._waiting = set(log.waiting)
        self._found: dict[int | None, list[str]] = {}
        self._undone: set[int | None] = set()
        for finding in findings:
            state = f" ({finding.state})" if finding.state in ("protested", "upheld", "waived") else ""
            label = f"{finding.severity}[{finding.code}]{state}"
            self._found.setdefault(finding.entry, []).append(f"{label} {finding.message}")
            if (
                finding.code == TAKEN_BACK.code
                and log.file.entries[(finding.entry or 1) - 1]["type"] != "take-back"
            ):
                self._undone.add(finding.entry)
        for number, why in log.proposals().items():
            self._found.setdefault(number, []).append(f"a proposal: {why}")
        # Entries of earlier mailings are told again only where new dice or shots have come before them.
        is_resumed = any(step.number < first or not step.is_order for step in self._steps[:1]) or any(
            step.number < first for step in self._steps
        )
        self._earlier = range(narration.last_order_before or first, first) if is_resumed else range(0)

    def lines(self) -> Iterator[str]:
        steps, unplayed = self._steps, self._unplayed()
        last = {step.number: index for index, step in enumerate(steps) if not step.carried_out}
        for index, step in enumerate(steps):
            for number in unplayed.get(index, ()):
                yield from self._of_unplayed(number)
            yield from self._of_step(step)
            if last.get(step.number) == index:
                yield from (_UNDER + line for line in self._found.get(step.number, ()))
        for number in unplayed.get(len(steps), ()):
            yield from self._of_unplayed(number)

    def _unplayed(self) -> dict[int, list[int]]:
        """By the step that they are told before. What lapses or waits comes after the dice before it."""
        log, steps = self._log, self._steps
        played = {step.number for step in steps if not step.carried_out}
        stopped = {*log.void, *self._waiting, *self._undone}
        earlier = (number for number in self._earlier if number in stopped)
        highest_order = list(accumulate((step.number if step.is_order else 0 for step in steps), max))
        least_to_come = list(accumulate((step.number for step in reversed(steps)), min))[::-1]
        places: dict[int, list[int]] = {}
        latest = 0
        for number in (*earlier, *range(self._first, log.length + 1)):
            if number not in played:
                index = bisect_right(highest_order if number in stopped else least_to_come, number)
                latest = max(latest, index)
                places.setdefault(latest, []).append(number)
        return places

    def _of_step(self, step: PlayedStep) -> Iterator[str]:
        if step.carried_out:
            yield _UNDER + self._in_words(step.carried_out)
        else:
            proved = " (proved)" if "proof" in step.entry else ""
            yield f"{step.number:>4}. {in_plain_words(step.entry, self._log.rules)}{proved}"
        yield from (_UNDER + line for line in (*step.outcome, *map(self._in_words, step.set_off)))

    def _in_words(self, carried_out: CarriedOut) -> str:
        _, order, entry = carried_out
        why = f"as ordered in entry {order}" if order else "which is the only legal way"
        return f"so {in_plain_words(entry, self._log.rules)}, {why}"

    def _of_unplayed(self, number: int) -> Iterator[str]:
        log, entry = self._log, self._log.file.entries[number - 1]
        state = (
            " (waits for dice)" if number in self._waiting else " (not played)" if number in log.void else ""
        )
        yield f"{number:>4}. {in_plain_words(entry, log.rules)}{state}"
        yield from (_UNDER + line for line in self._found.get(number, ()))


def _with_headings_joined(steps: Sequence[PlayedStep]) -> list[PlayedStep]:
    """A heading is played a phase at a time, and only the phases in which something happens are told."""
    joined: list[PlayedStep] = []
    for step in steps:
        last = joined[-1] if joined else None
        if last and last.number == step.number and last.entry["type"] == step.entry["type"] == "phase":
            joined.pop()
        joined.append(step)
    return joined
