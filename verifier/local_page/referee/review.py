"""A game as its referee sees it: the report's page, and what is kept so that a click needs no replay."""

import threading
from dataclasses import replace
from typing import Any

from verifier.engine.evidence import Mark
from verifier.judging.judge import judge
from verifier.judging.queries import view_in
from verifier.judging.rewinding import Rewinder
from verifier.local_page.folder import OpenFolder, OpenGame
from verifier.local_page.referee.trust_items import trust_items
from verifier.output.page.building import page_recorder, page_values
from verifier.output.pictures.overlays import Overlays
from verifier.output.reports.summary import tally_of
from verifier.output.reports.terminal import plain


class Review:
    def __init__(self, game: OpenGame) -> None:
        """Raises CommandError past the limits of a page."""
        self.game, file = game, game.file
        place = next(iter(file.map.grid.names))
        self.has_sight = file.rules.glance(file.rules.start(file.scenario, []), place, place) is not None
        recorder, self._rewinder = page_recorder(file), Rewinder(file.rules)
        log = judge(file, None, [recorder, self._rewinder] if self.has_sight else [recorder])
        self.frames, self.trust = recorder.frames(log), trust_items(game)
        # For VASSAL logs, the report of `check` points at their steps, and not at the log that was made.
        report = replace(game.report, on_trust=tuple(each.item for each in self.trust))
        shown_at = [each.shown_at for each in self.trust]
        own = {"report": report, "tally": tally_of(report), "trust_shown_at": shown_at}
        self.values: dict[str, Any] = page_values(log, recorder) | own
        self._plays = self._rewinder.plays_by_frame(self.frames) if self.has_sight else []
        self._rewinding = threading.Lock()

    def sight(self, frame: int, viewer: str, target: str) -> dict[str, object]:
        """What `los` says, in the position of that frame, and its drawing. Raises CommandError."""
        renderer = self.values["renderer"]
        with self._rewinding:
            game = self._rewinder.game_after(self._plays[frame]) if self.has_sight else self.game.log.game
            start, end, view = view_in(self.game.file.rules, game, viewer, target)
            occupied = set(game.position.stacks)
        ends = [Mark("subject", game.grid.hexes[name]) for name in (start, end)]
        overlays = Overlays(renderer.counters, renderer.bounds, occupied, game.names)
        under, over, kinds = overlays.layers([*ends, *view.evidence], self.frames[frame].markers)
        lines = [plain(line) for line in view.workings]
        return {"from": start, "to": end, "lines": lines, "under": under, "over": over, "key": kinds}


def review_of(folder: OpenFolder, name: str) -> Review:
    game = folder.game(name)
    choices = game.version if game.sources else None  # what the user has chosen is in no file
    return folder.cache.get(("review", game.name, choices), lambda: Review(folder.game(name)))
