"""A piece: its traits, the name that they give it, and whether they hide it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from verifier.text.prose import clip
from verifier.vassal.format.container import whole_number
from verifier.vassal.format.fields import chain, split

_MASKS = ("obs", "conceal")
_HIDERS = (*_MASKS, "hide")
_TRACES_OF_A_DRAG = ("markmoved", "moved", "footprint")  # flags and trails, which players clear at any time
_LAST_DRAGGER = "Owner"  # a property of VASL's counters
_LONGEST_NAME = 200


class Spot(NamedTuple):
    """A piece's centre, in a map's pixels."""

    map: str
    x: int
    y: int


class Trait(NamedTuple):
    kind: str
    fields: list[str]  # the kind is field 0

    def field(self, index: int) -> str:
        """Later versions add fields, so any may be missing."""
        return self.fields[index] if index < len(self.fields) else ""

    @property
    def follows_property(self) -> bool:
        """Of a layer: its level then changes with no command."""
        return self.field(22) == "true"


class PieceKind:
    """What all copies of a counter share. Nothing is parsed until it is asked for."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def traits(self) -> list[Trait]:
        return [Trait(fields[0], fields) for fields in (split(each, ";") for each in chain(self.text))]

    @cached_property
    def name(self) -> str:
        innermost = self.text.rpartition("\t")[2]
        trait = Trait("piece", split(innermost, ";")) if innermost[:6] == "piece;" else self.traits[-1]
        return clip(trait.field(4), _LONGEST_NAME)

    @cached_property
    def stacks(self) -> bool:
        return "immob;" not in self.text or all(
            "L" in trait.field(1) or trait.field(3) == "L" for trait in self.traits if trait.kind == "immob"
        )

    @cached_property
    def nation(self) -> str:
        """VASL's two letters for it, as in "ge"; or empty."""
        for trait in reversed(self.traits):
            image = trait.field(3) + "/" if trait.kind == "conceal" else ""
            image = {"piece": trait.field(3), "emb2": trait.field(16)}.get(trait.kind, image)
            if found := re.match(r"([a-z]{2})/", image):
                return found[1]
        return ""


@lru_cache(maxsize=4096)
def states_of(state: str) -> list[str]:
    return chain(state)


class VassalPiece(NamedTuple):
    """One piece at one moment."""

    id: str
    kind: PieceKind
    state: str
    spot: Spot | None  # None is off every map
    in_deck: bool = False  # one that lies face down

    def traits(self) -> Iterator[tuple[Trait, str]]:
        """Each with its state, outermost first, without the innermost."""
        return zip(self.kind.traits[:-1], states_of(self.state), strict=False)

    def shown_name(self, *, labelled: bool = True) -> str:
        """As its owner sees it."""
        name = self.kind.name
        for trait, state in reversed(list(self.traits())):
            if trait.kind == "emb2":
                name = _layered(name, trait, self._level(trait, state))
            elif trait.kind == "label" and state and labelled:
                form = trait.field(12) or "$pieceName$ ($label$)"
                name = clip(form, 100).replace("$pieceName$", name).replace("$label$", state[:1000])
            name = name[: 10 * _LONGEST_NAME]
        return name

    def _level(self, layer: Trait, state: str) -> int:
        """Negative if it is switched off. A layer that follows a property may have stored a stale one."""
        stored = _stored_level(state)
        if stored <= 0 or not layer.follows_property or not layer.field(17).strip(","):
            return stored
        values = self.properties() | {
            f"{trait.field(19).lower()}_level": str(abs(_stored_level(own)))
            for trait, own in self.traits()
            if trait.kind == "emb2" and not trait.follows_property
        }
        value = values.get(layer.field(23).strip("{}$ ").lower())
        if value is None:  # an expression, or a property of the whole game
            return stored
        first = whole_number(layer.field(24), 1)
        return min(max(whole_number(value, first) - first + 1, 1), len(split(layer.field(17), ",")))

    def face_name(self) -> str:
        """As a rule set reads it. The label is left out, since it may name any other counter."""
        return _face_name(self.kind, self.state)

    def labels(self) -> list[str]:
        return [state.strip() for trait, state in self.traits() if trait.kind == "label" and state.strip()]

    def properties(self) -> dict[str, str]:
        """Its markers and dynamic properties, by name in lower case."""
        found: dict[str, str] = {}
        for trait, state in reversed(list(self.traits())):
            if trait.kind == "mark":
                found.update(zip(split(trait.field(1).lower(), ","), split(state, ","), strict=False))
            elif trait.kind == "PROP":
                found[trait.field(1).lower()] = state
        return found

    def clone_id(self) -> str:
        """What a clone shares with its original; empty if it has none."""
        pairs = split(states_of(self.state)[-1], ";")[5:]
        return dict(zip(pairs[::2], pairs[1::2], strict=False)).get("CloneID", "")

    def side(self) -> str:
        """What the module calls its side, if it says."""
        properties = self.properties()
        keys = ("side", "nationality", "nation", "faction", "army")
        return next((properties[key] for key in keys if properties.get(key)), "")

    def mask(self) -> str | None:
        """What the opponent sees in place of its name, if it is masked."""
        for trait, state in self.traits():
            if trait.kind in _MASKS and _owner(trait, state) is not None:
                return (trait.field(5) if trait.kind == "obs" else "") or "?"
        return None

    def is_invisible(self) -> bool:
        return self.in_deck or any(
            trait.kind == "hide" and _owner(trait, state) is not None for trait, state in self.traits()
        )

    def passwords(self) -> Iterator[str]:
        for trait, state in self.traits():
            if trait.kind == "concealment":
                yield trait.field(1)
            elif trait.kind in (*_HIDERS, "restrict"):
                yield _owner(trait, state) or ""

    def settings(self) -> tuple[str, ...]:
        """The states of its traits, without what honest copies of one game may differ in."""
        return tuple(_setting(trait, state) for trait, state in self.traits())


@lru_cache(maxsize=4096)  # every log of a series has the same pieces
def _face_name(kind: PieceKind, state: str) -> str:
    return VassalPiece("", kind, state, None).shown_name(labelled=False).lower()


def _owner(trait: Trait, state: str) -> str | None:
    """A blank password can own a piece too."""
    owner = split(state, ";")[0] if trait.kind in _MASKS else state
    return None if owner == "null" or (trait.kind in _MASKS and not state) else owner


def _stored_level(state: str) -> int:
    return whole_number(state.partition(";")[0])


def _setting(trait: Trait, state: str) -> str:
    if trait.kind == "emb2":
        return str(_stored_level(state) > 0) if trait.follows_property else state.partition(";")[0]
    if trait.kind in _TRACES_OF_A_DRAG or (trait.kind == "PROP" and trait.field(1) == _LAST_DRAGGER):
        return ""
    return str(_owner(trait, state) is not None) if trait.kind in _HIDERS else state


def _layered(name: str, layer: Trait, level: int) -> str:
    """A plus sign at either end joins the level's name to the piece's, unless it is escaped."""
    names = split(layer.field(17), ",") if level > 0 else []
    own = names[level - 1] if 0 < level <= len(names) else ""
    if "+" not in own:
        return own or name
    parts = split(own, "+")
    if not parts[0]:
        return name + "+".join(parts[1:])
    return "+".join(parts) if parts[-1] else "+".join(parts[:-1]) + name
