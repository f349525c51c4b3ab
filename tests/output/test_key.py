"""The key explains all that is drawn, and counters hide nothing that is in dispute."""

import re
from xml.etree import ElementTree

import pytest

from tests.support.games import formation, river_log, river_scenario
from tests.support.paths import ROOT
from tests.support.pictures import having, words
from verifier.engine.artwork import Shape
from verifier.engine.evidence import Mark, Ray
from verifier.files.schemas import bundled
from verifier.hexes.coordinates import DIRECTIONS, hexside
from verifier.judging.frames import FrameRecorder
from verifier.judging.judge import judge
from verifier.loading.game_file import load_file
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.svg_file import position_picture

each_sample = pytest.mark.parametrize("name", ["berezina", "hedgerows", "dairy"])


def replayed(name):
    file, recorder = load_file(str(ROOT / f"samples/{name}.disputed.json")), FrameRecorder()
    return MapRenderer(file), recorder.frames(judge(file, None, [recorder]))


def signs_in(drawing):
    """Read from the drawing itself: each banner and tab by its word, and each ring, outline and symbol."""
    root = ElementTree.fromstring(f"<g>{drawing}</g>")
    found = set(re.findall(r'href="#([\w-]+)"', drawing))
    for each in root.iter():
        form, *styles = each.get("class", "none").split()
        if form in ("banner", "tab"):
            found.add(f"{form} {words(each)}")
        elif form in ("tint", "side", "ray", "origin"):
            found.add(" ".join([form, *styles[:1]]))
    return found


def unexplained(renderer, drawing, kinds):
    printed = {*renderer.artwork.unit_symbols, "other-unit", "blank-light", "blank-dark"}
    return signs_in(drawing) - printed - signs_in("".join(renderer.key[kind].swatch for kind in kinds))


@each_sample
def test_the_key_explains_every_step_of_a_game(name):
    renderer, frames = replayed(name)
    for frame in frames:
        stacks = "".join(map(renderer.stack, renderer.advance(frame)))
        layers = renderer.overlays.layers(frame.markers), renderer.evidence(frame.overlays, frame.actors)
        drawing = stacks + "".join(each.under + each.over for each in layers)
        kinds = [*renderer.on_counters(), *(kind for each in layers for kind in each.kinds)]
        assert unexplained(renderer, drawing, kinds) == set(), frame.entry


def marks_in(schema):
    """All that a log may give a unit."""
    if isinstance(schema, dict):
        yield from schema.get("marks", {}).get("items", {}).get("enum", ())
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from marks_in(part)


@pytest.mark.parametrize("name", ["berezina", "dairy"])
def test_the_key_explains_every_mark_and_overlay_that_a_game_can_draw(name):
    renderer, (start, *_) = replayed(name)
    unit = next(new for _, new in start.changes if new.hex is not None and new.is_drawn)
    marks = [*marks_in(bundled("log")), "our-own"]
    assert "pinned" in marks
    for status in (unit.status, "broken", "melee", "disrupted", "eliminated"):
        for some in (*([mark] for mark in marks), marks):
            token = unit._replace(status=status, marks=frozenset(some))
            renderer.advance(start._replace(changes=[(None, unit)]))
            renderer.advance(start._replace(changes=[(unit, token)]))
            assert unexplained(renderer, renderer.stack(unit.hex), renderer.on_counters()) == set()
    beside = unit.hex + DIRECTIONS[2]
    for kind, style in renderer.artwork.marks.items():
        overlays = {
            Shape.ARROW: [Ray(kind, unit.hex, beside)],
            Shape.HEX: [Mark(kind, beside), Mark(kind, hexside(unit.hex, beside))],
            Shape.HEXSIDE: [Mark(kind, hexside(unit.hex, beside))],
            Shape.PENNANT: [Mark(kind, hexside(unit.hex, beside), side=unit.side)],
            Shape.WEDGE: [Mark(kind, beside, corner=0)],
        }
        for overlay in overlays.get(style.shape, [Mark(kind, beside)]):
            under, over, kinds = renderer.overlays.layers([overlay])
            assert unexplained(renderer, under + over, kinds) == set(), overlay


def test_a_counter_says_when_it_has_more_marks_than_fit(write):
    edit = {"type": "edit", "units": "F2", "set": {"marks": list("abcdefg")}, "reason": "agreed"}
    root = ElementTree.fromstring(position_picture(load_file(str(write(river_log(edit)))), 1))
    assert [words(tab) for tab in having(root, "tab")] == [*"ABCDE", "\N{HORIZONTAL ELLIPSIS}"]
    assert "more marks than fit" in words(root)


@pytest.mark.parametrize(
    "entries",
    [
        [{"type": "move", "units": "F1", "path": ["0203"]}],
        [{"type": "phase", "phase": "combat"}, {"type": "attack", "units": "F1", "target": "0203"}],
    ],
    ids=["a move into the enemy", "an attack"],
)
def test_the_hex_in_dispute_has_its_outline_and_name_over_the_counters(write, entries):
    units = [formation("F1", "0202"), *(formation(f"R{number}", "0203") for number in range(4))]
    log = {"version": 1, "scenario": river_scenario(units=units), "entries": entries}
    root = ElementTree.fromstring(position_picture(load_file(str(write(log))), len(entries)))
    painted = list(root.iter())
    (outline,), (plate,) = having(root, "raised"), having(root, "plate")
    assert words(plate) == "0203"
    assert max(map(painted.index, having(root, "counter"))) < painted.index(outline) < painted.index(plate)
