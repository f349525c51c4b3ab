"""A finding, or something on trust, told for a mail: in words that stand alone, and with a close view."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from verifier.engine.entries import Raw
from verifier.hexes.coordinates import Hex
from verifier.judging.frames import Frame, UnitView
from verifier.judging.origins import step_in_words
from verifier.loading.game_file import GameFile
from verifier.local_page.assets import templates
from verifier.local_page.referee.trust_items import TrustItem
from verifier.orders.writing import in_plain_words
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.close_view import close_view
from verifier.output.pictures.counters import state_of
from verifier.output.pictures.svg_file import title_of
from verifier.output.reports.as_text import STATES
from verifier.output.reports.terminal import plain
from verifier.report import Finding
from verifier.text.prose import clip

_VERIFIER = f"verifier {version('verifier')}"
_LONGEST_ORDER, _MOST_UNITS = 500, 20


class ExcerptSubject(NamedTuple):
    """What is to be told."""

    entry: int | None
    shown_at: int  # the entry whose position is drawn
    origin: Mapping[str, Any] | None
    label: str
    message: str
    facts: Sequence[tuple[str, str]] = ()
    hex: Hex | None = None  # of a piece that is no unit


def matter_of_finding(finding: Finding) -> ExcerptSubject:
    facts = [("Rule", finding.rule)]
    if finding.state in STATES and finding.state != "fresh":
        facts.append(("State", STATES[finding.state]))
    label = f"{finding.severity.capitalize()} ({finding.code})"
    return ExcerptSubject(finding.entry, finding.entry or 0, finding.origin, label, finding.message, facts)


def matter_of_trust(trusted: TrustItem) -> ExcerptSubject:
    item, place = trusted.item, trusted.piece.hex if trusted.piece else None
    return ExcerptSubject(
        item["entry"], trusted.shown_at, item.get("origin"), "On trust", item["why"], hex=place
    )


def excerpt(file: GameFile, frames: Sequence[Frame], matter: ExcerptSubject) -> dict[str, object]:
    """The picture is an SVG, which the browser turns into a PNG."""
    places = [index for index, frame in enumerate(frames) if frame.entry == matter.shown_at]
    first, end = places[0], places[-1] + 1
    own = [frames[index] for index in places] if matter.entry else []
    before = _units_after(frames[: first if own else end])
    unseen = set(artwork_for(file.rules).unseen)
    seen = {name: unit for name, unit in before.items() if unseen.isdisjoint((unit.status, *unit.marks))}
    arithmetic = list(dict.fromkeys(line for frame in own for line in (*frame.workings, *frame.outcome)))
    order = _order_in_words(file, file.entries[matter.shown_at - 1]) if own else ""
    units = _units_named(seen, "\n".join([order, matter.message, *arithmetic]))
    moment = frames[first - 1 if own else first].moment
    heading = f"{title_of(file)}: {_place_of(matter)}{moment}"
    facts = [*([("Order", order)] if order else []), (matter.label, matter.message), *matter.facts]
    described = [_unit_in_words(file, each) for each in units]
    lists = [("Units, as they stood", described), ("Arithmetic", arithmetic)]
    footer = f"Checked by {_VERIFIER}, under the rules {file.rules.name}."
    template = templates().get_template("excerpt.html")
    caption = f"after entry {matter.shown_at}" if matter.shown_at else "at the start"
    around = [place for place in (matter.hex, *(unit.hex for unit in units)) if place is not None]
    return {
        "text": "\n".join(map(plain, _lines(heading, facts, lists, footer))) + "\n",
        "html": template.render(heading=heading, facts=facts, lists=lists, footer=footer),
        "picture": close_view(file, frames[:end], own, around, [f"{moment}; {caption}"]),
        "name": f"entry-{matter.shown_at}.png",
    }


def _order_in_words(file: GameFile, entry: Raw) -> str:
    headline = artwork_for(file.rules).headlines.get(entry["type"])
    return clip(headline(entry) if headline else in_plain_words(entry, file.rules), _LONGEST_ORDER)


def _units_after(frames: Sequence[Frame]) -> dict[str, UnitView]:
    return {new.id: new for frame in frames for _, new in frame.changes}


def _units_named(units: Mapping[str, UnitView], text: str) -> list[UnitView]:
    """In the order in which it names them."""
    found = {
        name: match.start()
        for name in units
        if name in text and (match := re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
    }
    return [units[name] for name in sorted(found, key=found.__getitem__)][:_MOST_UNITS]


def _unit_in_words(file: GameFile, unit: UnitView) -> str:
    where = "off the map" if unit.hex is None else f"in {file.map.grid.names[unit.hex]}"
    return ", ".join([f"{unit.id}: {unit.side} {unit.label}", where, *state_of(unit), *unit.stance])


def _place_of(matter: ExcerptSubject) -> str:
    parts = [f"entry {matter.entry}"] if matter.entry else []
    if matter.origin:
        parts += (os.path.basename(matter.origin["file"]), step_in_words(matter.origin["step"]))
    return "".join(f"{part}, " for part in parts)


def _lines(
    heading: str, facts: Sequence[tuple[str, str]], lists: Sequence[tuple[str, Sequence[str]]], footer: str
) -> Iterator[str]:
    yield from (heading, "")
    yield from (f"{label}: {words}" for label, words in facts)
    for label, lines in lists:
        if lines:
            yield from ("", f"{label}:")
            yield from (f"- {line}" for line in lines)
    yield from ("", footer)
