"""A game as its referee sees it: the report's page, and what is kept so that a click needs no replay."""

import threading
from dataclasses import replace
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.evidence import Mark
from verifier.judging.frames import FrameRecorder
from verifier.judging.judge import judge
from verifier.judging.judged_log import JudgedLog
from verifier.judging.queries import view_in
from verifier.judging.rewinding import Rewinder
from verifier.loading.game_file import GameFile
from verifier.local_page.folder import OpenFolder, OpenGame
from verifier.local_page.referee.rulings import ACTIONS
from verifier.local_page.referee.trust_items import trust_items
from verifier.output.page.building import PackedSteps, page_recorder, page_values
from verifier.output.pictures.overlays import Overlays
from verifier.output.reports.summary import tally_of
from verifier.output.reports.terminal import plain
from verifier.sealed.rulings import PROPOSAL_CODES
from verifier.text.spelling import lowered


class _Replayed:
    """What takes long to make: the drawing of every step, and the means to go back to any."""

    def __init__(self, file: GameFile) -> None:
        place = next(iter(file.map.grid.names))
        self.has_sight = file.rules.glance(file.rules.start(file.scenario, []), place, place) is not None
        recorder, self.rewinder = page_recorder(file), Rewinder(file.rules)
        log = judge(file, None, [recorder, self.rewinder] if self.has_sight else [recorder])
        self.file, self.steps = file, PackedSteps(log, recorder.frames(log))
        self.rewinding = threading.Lock()

    def catch_up(self, log: JudgedLog) -> bool:
        """It can if only findings have been ruled on since, which moves nothing."""
        old, new, length = self.file, log.file, len(self.file.entries)
        if (old.whole_scenario, old.board_digests) != (new.whole_scenario, new.board_digests):
            return False
        added = new.entries[length:]
        if not (added and all(map(_rules_on_a_finding, added)) and new.entries[:length] == old.entries):
            return False
        recorder = FrameRecorder(since=length + 1)
        recorder.start(log.game)
        self.file = new
        self.steps.add(new, recorder.frames(log)[1:])
        return True


def _rules_on_a_finding(entry: Raw) -> bool:
    is_decision = entry["type"] == "ruling" and entry["action"] in ACTIONS
    return is_decision and lowered(entry["code"]) not in PROPOSAL_CODES


class Review:
    def __init__(self, game: OpenGame, earlier: "Review | None" = None) -> None:
        """`earlier` is of the same file, before it changed. Raises CommandError past the limits of a page."""
        is_kept = earlier and earlier._replayed.catch_up(game.log)
        self._replayed: _Replayed = earlier._replayed if earlier and is_kept else _Replayed(game.file)
        self.game, self.has_sight = game, self._replayed.has_sight
        self.frames, self.trust = list(self._replayed.steps.frames), trust_items(game)
        # For VASSAL logs, the report of `check` points at their steps, and not at the log that was made.
        report = replace(game.report, on_trust=tuple(each.item for each in self.trust))
        shown_at = [each.shown_at for each in self.trust]
        own = {"report": report, "tally": tally_of(report), "trust_shown_at": shown_at}
        self.values: dict[str, Any] = page_values(game.log, self._replayed.steps) | own
        self._plays = self._replayed.rewinder.plays_by_frame(self.frames) if self.has_sight else []

    def sight(self, frame: int, viewer: str, target: str) -> dict[str, object]:
        """What `los` says, in the position of that frame, and its drawing. Raises CommandError."""
        renderer, rewinder = self.values["renderer"], self._replayed.rewinder
        with self._replayed.rewinding:
            game = rewinder.game_after(self._plays[frame]) if self.has_sight else self.game.log.game
            start, end, view = view_in(self.game.file.rules, game, viewer, target)
            occupied = set(game.position.stacks)
        ends = [Mark("subject", game.grid.hexes[name]) for name in (start, end)]
        overlays = Overlays(renderer.counters, renderer.bounds, occupied, game.names)
        under, over, kinds = overlays.layers([*ends, *view.evidence], self.frames[frame].markers)
        lines = [plain(line) for line in view.workings]
        return {"from": start, "to": end, "lines": lines, "under": under, "over": over, "key": kinds}


def review_of(folder: OpenFolder, name: str) -> Review:
    game = folder.game(name)
    key = "review", game.name

    def make() -> Review:
        return Review(folder.game(name), folder.cache.latest(key))

    review = folder.cache.get(key, make)
    if review.game.version != game.version:  # its files are the same, but others have been chosen or added
        review = folder.cache.remake(key, make)
    return review
