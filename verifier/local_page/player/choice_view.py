"""What the screen shows of a selection: its units, their orders, and where those could go."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.engine.entry_types import Operand, Takes
from verifier.engine.evidence import Mark, Overlay
from verifier.engine.judgement import marks_on
from verifier.engine.position import GOOD_ORDER, Unit, ids
from verifier.judging.draft import Draft
from verifier.judging.queries import marks_of_reach
from verifier.local_page.player.clicking import units_in
from verifier.local_page.player.composing import WHEN, Composer
from verifier.local_page.player.offers import Offer
from verifier.local_page.player.wording import key_as_label
from verifier.text.prose import listing

_SAMPLES = 3  # places at which a flag or an option is tried, beside the one that is chosen


class UnitRow(NamedTuple):
    id: str
    words: str
    values: str  # those on its counter
    is_selected: bool = False


class Field(NamedTuple):
    """A key of the order. With no values, it is a flag."""

    key: str
    label: str
    value: Any
    values: Sequence[tuple[Any, str]] = ()


def unit_row(unit: Unit, selected: Sequence[str] = ()) -> UnitRow:
    state = [*([] if unit.status == GOOD_ORDER else [unit.status]), *sorted(unit.marks)]
    stance = unit.stance() if unit.hex is not None else ()
    return UnitRow(
        unit.id,
        ", ".join(filter(None, [unit.label(), *map(key_as_label, state), *stance])),
        unit.face().values,
        unit.id in selected,
    )


def _enters_with(unit: Unit, other: Unit) -> bool:
    own, others = unit.deployment, other.deployment
    return unit.awaits_arrival and unit.is_listed and (own.area, own.arrives) == (others.area, others.arrives)


def _stacks(shown: Draft, listed: Sequence[str], selected: Sequence[str]) -> dict[str, list[UnitRow]]:
    """These units, and those of their side that they could be joined by."""
    game, units = shown.game, shown.game.position.units.values()
    stacks: dict[str, dict[str, UnitRow]] = {}
    for unit in (game.position.units[name] for name in listed):
        place = unit.hex if unit.hex is not None or unit.is_in_secret_place else unit.last_hex
        if place is not None:
            where, others = game.names[place], units_in(shown, place)
        elif unit.is_in_secret_place:
            where, others = "hidden", [each for each in units if each.is_in_secret_place]
        else:
            where, others = "off the map", [each for each in units if _enters_with(each, unit)]
        stack = stacks.setdefault(where, {})
        stack.update(
            {each.id: unit_row(each, selected) for each in (*others, unit) if each.side == unit.side}
        )
    return {where: list(stack.values()) for where, stack in stacks.items()}


def _label(offer: Offer) -> str:
    words = offer.timing.name if offer.timing else key_as_label(offer.kind)
    words = "set up" if offer.kind == "setup" else words
    return f"{words} at a move" if offer.interrupts else words


def _operand_field(composer: Composer, offer: Offer, operand: Operand) -> Field:
    form, search = composer.form(offer), composer.search
    values = search.values_of(operand, offer.units)
    if offer.is_legal and not search.place_operand(offer.kind):
        without = {key: value for key, value in form.items() if key != operand.key}
        values = [
            each for each in values if search.is_legal(without | ({operand.key: each} if each else {}))
        ] or values
    worded = [(each or "", listing(each) if isinstance(each, list) else each or "none") for each in values]
    if operand.takes is Takes.CHOICE:
        worded = [(each, key_as_label(each)) for each in values]
    return Field(operand.key, key_as_label(operand.key), form.get(operand.key, ""), worded)


def _manner_fields(composer: Composer, offer: Offer) -> Iterator[Field]:
    """Those with which the order could be legal."""
    search, form = composer.search, composer.form(offer)
    wording, samples = search.grammar.wordings[offer.kind], [form]
    if search.place_operand(offer.kind):
        nearby = search.nearby(offer.kind, offer.units)
        some = nearby if composer.ends(offer) else nearby[:_SAMPLES]
        places = (search.at(offer.kind, offer.units, place) for place in some)
        samples = [{**form, **each} for each in (offer.example, *places) if each]
    if entry := composer.entry(offer):
        samples.insert(0, dict(entry))
    possible: dict[str, list[Any]] = {}
    for key, value in search.manners(offer.kind, offer.units):
        # An interruption cannot be tried here, and each way of ending a route would be a search.
        is_untried = offer.interrupts or (
            offer.kind == "move" and key not in wording.flags and bool(composer.manoeuvres(offer))
        )
        tried = (search.is_legal({**each, key: value}, offer.later) for each in samples)
        if is_untried or composer.is_secret or form.get(key) == value or any(tried):
            possible.setdefault(key, []).append(value)
    flags = wording.flags
    for key, values in possible.items():
        if key in flags:
            yield Field(key, flags[key].split(", ")[0], bool(form.get(key)))
        else:
            yield Field(
                key,
                search.grammar.dialect.option_labels.get(key, key_as_label(key)),
                form.get(key, ""),
                [("", "—"), *((each, key_as_label(str(each))) for each in values)],
            )


def _fields(composer: Composer, offer: Offer) -> Iterator[Field]:
    yield from (_operand_field(composer, offer, each) for each in composer.search.other_operands(offer.kind))
    if offer.interrupts and (step := composer.step_chosen(offer)):
        yield Field(
            WHEN, WHEN, step.words, [(each.words, each.words) for each in composer.steps_there(offer)]
        )
    yield from _manner_fields(composer, offer)


def _advice(composer: Composer, offer: Offer, *, has_places: bool) -> str:
    operand, search = composer.search.place_operand(offer.kind), composer.search
    if composer.awaits_ticks(offer):
        return "Tick the units that you give up."
    if operand is None:
        return "" if composer.entry(offer) else "There is nothing in their hex to do that to."
    if composer.selection.steps:
        last = composer.game.grid.hexes.get(composer.selection.steps[-1])
        if (ends := composer.ends(offer)) and last not in ends:
            return "They cannot end there. Click on to a shaded hex, or the rest will still be owed."
        there = () if last is None or operand.takes is Takes.TARGET else composer.game.position.at(last)
        if any(unit.side == offer.units[0].side for unit in there) and offer.kind != "setup":
            return "To select that stack instead, click it again."
        return (
            "To add more attackers, click their stacks." if offer.kind in search.grammar.aimed_attacks else ""
        )
    if not has_places:
        return "No hex is shaded, but you can click one to see why not."
    if offer.interrupts:
        return "Click a shaded hex that the enemy moved through."
    if operand.takes is Takes.TARGET:
        return "Click a shaded target."
    return (
        "Click a shaded hex, or a path hex by hex." if operand.takes is Takes.PATH else "Click a shaded hex."
    )


def choice_of(composer: Composer, shown: Draft) -> tuple[dict[str, Any], list[Overlay]]:
    """The values for its template, and what is drawn. Where a secret unit could go would show where it is."""
    selection, offer, is_secret = composer.selection, composer.offer, composer.is_secret
    buttons = [*composer.offers, *([offer] if offer and offer not in composer.offers else [])]
    is_loss = offer is not None and composer.search.is_loss(offer.kind)
    listed = [*(composer.search.owing(composer.units) if is_loss else ()), *selection.units]
    values: dict[str, Any] = {
        "side": composer.units[0].side,
        "is_opponents": composer.is_opponents,
        "stacks": _stacks(shown, listed, () if offer and composer.awaits_ticks(offer) else selection.units),
        "offers": [(each.name, _label(each), each is offer) for each in buttons],
        "others": [(each.name, _label(each)) for each in composer.every_order if each not in buttons],
        "now": shown.game.now,
        "has_offer": offer is not None,
        "line": "",
    }
    rings = marks_on(shown.game.position.units[name] for name in selection.units)
    if offer is None:
        return values, [*rings]
    actors = composer.actors(offer)
    meant = composer.search.meant(offer.kind, composer.units)
    operand = composer.search.place_operand(offer.kind)
    values |= {
        "line": composer.line(offer),
        "fields": list(_fields(composer, offer)),
        "manoeuvres": [(each, key_as_label(each)) for each in composer.manoeuvres(offer)],
        "has_steps": bool(selection.steps),
        "left_out": ids(unit for unit in meant if unit not in actors) if set(meant) - set(actors) else "",
        "summary": f"This is for {offer.later}." if offer.later else "",
        "takes_place": operand is not None,
    }
    marks: list[Mark] = []
    background: Sequence[Mark] = ()
    if offer.kind == "move" and not is_secret:
        reach = composer.reach(offer)
        marks, background = marks_of_reach(reach, shown.game.grid), reach.background
        values["summary"] = (
            f"{reach.summary}. Each figure is the cost in {reach.points}." if marks else reach.summary
        )
        if any(each.risks for each in reach.destinations):
            values["summary"] += " A route with ! has a risk."
    elif not is_secret:
        marks = composer.places(offer)
    values["advice"] = (
        "Click a hex." if is_secret and operand else _advice(composer, offer, has_places=bool(marks))
    )
    values["places"] = [
        (shown.game.names[each.place], each.label) for each in marks if not isinstance(each.place, tuple)
    ]
    if selection.steps:  # the order's own figures take their place
        marks = [each._replace(label="") for each in marks]
    return values, [*background, *marks, *(each for each in rings if each not in background)]
