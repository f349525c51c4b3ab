"""What the page shows at each step. A step holds only what differs from the step before."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from verifier.engine.artwork import Artwork, Shape
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.evidence import Mark
from verifier.engine.position import OFF_MAP
from verifier.engine.ruleset import RuleSet
from verifier.judging.frames import Frame, UnitView
from verifier.judging.origins import step_in_words, unjudged_in
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import without_remarks
from verifier.orders.writing import in_plain_words
from verifier.output.pictures.counters import state_of
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.reports.as_text import waiting_lines
from verifier.output.reports.terminal import plain
from verifier.text.prose import clip, listing, quote

_LONGEST_HEADLINE = 200


def _headline(entry: Raw, rules: RuleSet, artwork: Artwork) -> str:
    """The dice and the claims have places of their own."""
    if own := artwork.headlines.get(entry["type"]):
        return own(entry)
    apart = ("claims",) if entry["type"] == "roll" else ("claims", "dice")
    words = in_plain_words({key: value for key, value in entry.items() if key not in apart}, rules)
    units = names(entry.get("units", []))
    match entry["type"]:
        case "note" if "gap" in entry.get("origin", NOTHING):
            return "A gap between logs"
        case "note":
            return f"“{clip(entry['text'], _LONGEST_HEADLINE)}”"
        case "move":
            sign, way = (" -> ", "by") if "path" in entry else (" to ", "to")
            verb = "move" if len(units) > 1 else "moves"
            return f"{listing(units)} {verb} {way} {words.partition(sign)[2]}"
    if units and words.startswith(opening := " ".join(units) + " "):
        verb, _, rest = words.removeprefix(opening).partition(" ")
        way = " by" if "path" in entry and verb.rstrip("s") == entry["type"] else ""
        return f"{listing(units)} {verb}{way} {rest}".rstrip()
    return words


def _origin(entry: Raw) -> str:
    origin = entry.get("origin")
    return f"{origin['file']}, {step_in_words(origin['step'])}" if origin else ""


def _claims(entry: Raw) -> str:
    claims = without_remarks(entry.get("claims", NOTHING))
    return ", ".join(
        f"{key} {value if isinstance(value, str) else quote(value)}" for key, value in claims.items()
    )


def _slot(mark: Mark) -> str:
    slot = f"marker {mark.kind} {mark.place}"
    return slot if isinstance(mark.place, tuple) else f"{slot} {mark.words}"  # a hex may have several


class Steps:
    def __init__(
        self,
        file: GameFile,
        renderer: MapRenderer,
        unchecked: Mapping[str, Sequence[int]],
        proved: Collection[int],
    ) -> None:
        self._proved, self._rules = proved, file.rules
        self._names, self._renderer = file.map.grid.names, renderer
        self._unchecked: dict[int, list[str]] = {}
        for what, numbers in unchecked.items():
            for number in dict.fromkeys(numbers):
                self._unchecked.setdefault(number, []).append(plain(what))
        self._markers: dict[str, Mark] = {}
        self._state: dict[str, object] = {}

    def step(self, frame: Frame, entry: Raw) -> dict[str, object]:
        changed = {key: value for key, value in self._standing(frame) if self._state.get(key) != value}
        self._state.update(changed)
        evidence = self._renderer.evidence(frame.overlays, frame.actors)
        changes = frame.changes if frame.entry else ()
        is_told = entry.get("type") == "note" and len(entry["text"]) <= _LONGEST_HEADLINE
        workings = () if is_told else frame.workings
        step = {
            "when": plain(str(frame.moment)),
            "words": plain(_headline(entry, self._rules, self._renderer.artwork)) if entry else "The start",
            "origin": plain(_origin(entry)),
            "claims": plain(_claims(entry)),
            "dice": entry.get("dice"),
            "rolled": self._how_rolled(frame.entry, entry),
            "outcome": [plain(line) for line in frame.outcome],
            "workings": [plain(line) for line in workings if line not in frame.outcome],
            "changes": [plain(line) for old, new in changes if (line := self._change(old, new))],
            "unchecked": [*self._unchecked.get(frame.entry, ()), *map(plain, unjudged_in([entry]))],
            "under": evidence.under,
            "over": evidence.over,
            "key": evidence.kinds,
            "focus": self._renderer.focus(
                frame.overlays, [old.hex for old, _ in changes if old and old.hex is not None]
            ),
            "set": changed,
        }
        return {"entry": frame.entry} | {key: value for key, value in step.items() if value}

    def _how_rolled(self, number: int, entry: Raw) -> str:
        if "dice" not in entry:
            return ""
        if number in self._proved:
            return "proved by the seals"
        if "proof" in entry:
            return "unproved: the replay does not confirm these dice"
        return "as in the VASSAL log" if "origin" in entry else "typed in"

    def _standing(self, frame: Frame) -> Iterator[tuple[str, Any]]:
        yield "waiting", list(waiting_lines(frame.waiting_for))
        before, self._markers = self._markers, {_slot(mark): mark for mark in frame.markers}
        yield from ((slot, None) for slot in before if slot not in self._markers)
        for slot, mark in self._markers.items():
            if before.get(slot) != mark:
                overlays = self._renderer.overlays
                under, over, _ = overlays.layers([mark])
                is_listed = overlays.shape_of(mark) is Shape.PENNANT
                yield slot, [under, over, plain(mark.words) if is_listed else ""]
        for place in sorted(self._renderer.advance(frame)):
            yield f"stack {place}", self._renderer.stack(place)
        yield "key", [*sorted({mark.kind for mark in frame.markers}), *self._renderer.on_counters()]
        for _, token in frame.changes:
            state = ", ".join([*state_of(token), *token.stance])
            cells = token.id, token.side, self._where(token), token.label, state
            yield f"unit {token.id}", [plain(cell) for cell in cells] if token.is_listed else None

    def _where(self, token: UnitView) -> str:
        return "" if token.hex is None else self._names[token.hex]

    def _change(self, old: UnitView | None, new: UnitView) -> str:
        if not new.is_listed and not (old and old.is_listed):
            return ""
        if old is None:
            return f"{new.id} ({new.label}) comes into play"
        parts = []
        if new.hex not in (None, old.hex):
            parts.append(f"{self._where(old) or 'off the map'} → {self._where(new)}")
        if old.label != new.label:
            parts.append(f"now {new.label}")
        if old.status not in (new.status, OFF_MAP):
            parts.append(new.status.replace("-", " "))
        parts += [f"marked {mark}" for mark in sorted(new.marks - old.marks)]
        parts += [f"no longer {mark}" for mark in sorted(old.marks - new.marks) if new.hex is not None]
        parts += [words for words in new.stance if words not in old.stance]
        return f"{new.id}: {'; '.join(parts)}" if parts else ""
