"""One picture in one SVG file, with its caption and key, for a mail or a forum."""

import textwrap
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from verifier.engine.evidence import Overlay
from verifier.judging.frames import Frame, FrameRecorder
from verifier.judging.judge import judge, judge_further
from verifier.judging.queries import Reach, marks_of_reach
from verifier.loading.game_file import GameFile, LoadedFile, MapFile
from verifier.orders.writing import in_plain_words
from verifier.output.pictures.artwork import artwork_for, style_sheet, symbols
from verifier.output.pictures.key import KeyItem
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.markup import moved, tag, text_width
from verifier.text.prose import clip, listing

_NARROWEST, _MARGIN, _LINE, _SIZE = 560, 12, 19, 13
_LONGEST_CAPTION = 600


def title_of(file: LoadedFile) -> str:
    """The file's own title, or its scenario's, or its name."""
    source = file.document
    titles = [source.value.get("title")]
    if isinstance(file, GameFile):
        titles.append(file.whole_scenario.get("title"))
    name = source.source.path.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return clip(next((each for each in titles if isinstance(each, str) and each.strip()), name), 120)


def position_picture(file: LoadedFile, entry: int | None) -> str:
    """With `entry`, also its evidence, its findings and whether it is on trust."""
    if isinstance(file, MapFile):
        return captioned_picture(file, [], [], [])
    recorder = FrameRecorder(since=entry or len(file.entries) + 1, until=entry)
    log = judge(file, entry, [recorder])
    frames = recorder.frames(log)
    number = len(file.entries) if entry is None else entry
    when = f"after entry {number} of {len(file.entries)}" if number else "at the start"
    captions = [f"{frames[-1].moment}; {when}"]
    if entry:
        captions.append(f"{entry}. {in_plain_words(file.entries[entry - 1], file.rules)}")
        captions += (f"{each.severity}[{each.code}] {each.message}" for each in log.findings_of(entry))
        on_trust = judge_further(log).on_trust()  # a later entry may settle it
        captions += (f"on trust: {item['why']}" for item in on_trust if item["entry"] == entry)
    return captioned_picture(file, frames, [each for frame in frames for each in frame.overlays], captions)


def reach_picture(file: GameFile, entry: int | None, reach: Reach) -> str:
    recorder = FrameRecorder(since=len(file.entries) + 1)
    frames, marks = recorder.frames(judge(file, entry, [recorder])), marks_of_reach(reach, file.map.grid)
    captions = [reach.summary]
    if marks:
        captions.append(f"each figure is the cost in {reach.points}")
    if any(each.risks for each in reach.destinations):
        captions[-1] += "; ! marks a route with a risk"
        if examples := artwork_for(file.rules).risks:
            captions[-1] += f", such as {listing(examples, 'or')}"
    return captioned_picture(file, frames, [*reach.background, *marks], captions)


def captioned_picture(
    file: LoadedFile, frames: Sequence[Frame], overlays: Sequence[Overlay], captions: Sequence[str]
) -> str:
    renderer = MapRenderer(file)
    for frame in frames:
        renderer.advance(frame)
    markers = renderer.overlays.layers(frames[-1].markers if frames else ())
    evidence = renderer.evidence(overlays, [name for frame in frames for name in frame.actors])
    bounds, title = renderer.bounds, title_of(file)
    width = max(_NARROWEST, bounds.width)
    room = int((width - 2 * _MARGIN) / (0.56 * _SIZE))
    lines = [("heading", line) for line in textwrap.wrap(title, room * 3 // 4)]
    lines += [
        ("caption", line) for each in captions for line in textwrap.wrap(clip(each, _LONGEST_CAPTION), room)
    ]
    top = _LINE * len(lines) + _MARGIN
    kinds = dict.fromkeys([*evidence.kinds, *markers.kinds, *renderer.on_counters()])
    key = [*(renderer.key[kind] for kind in kinds), *renderer.terrain_key]
    rows = list(_key_rows(key, width))
    height = top + bounds.height + 28 * len(rows) + _MARGIN
    picture = tag(
        "svg",
        "map",
        tag("title", None, title),
        tag("style", None, style_sheet(renderer.artwork)),
        symbols(renderer.artwork),
        tag("rect", "paper", width=width, height=height),
        *(tag("text", css, line, x=_MARGIN, y=_LINE * row + 3) for row, (css, line) in enumerate(lines, 1)),
        tag(
            "g",
            None,
            renderer.scene(markers, evidence),
            transform=moved(((width - bounds.width) / 2 - bounds.x, top - bounds.y)),
        ),
        *(
            tag("g", None, *row, transform=moved((0, top + bounds.height + 28 * index + 4)))
            for index, row in enumerate(rows)
        ),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        height=round(height),
        role="img",
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{picture}\n'


def _key_rows(key: Sequence[KeyItem], width: float) -> Iterator[list[Markup]]:
    row: list[Markup] = []
    x: float = _MARGIN
    for swatch, words, indent in key:
        needed = indent + 18 + text_width(words, _SIZE)
        if row and x + needed > width:
            yield row
            row, x = [], _MARGIN
        row.append(
            tag("g", None, swatch, tag("text", "caption", words, x=indent + 6, y=16), transform=moved((x, 0)))
        )
        x += needed
    if row:
        yield row
