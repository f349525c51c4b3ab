"""What a VASL game says of its terrain: what a scenario can state, and what is left in doubt."""

import re
from collections.abc import Iterator, Sequence

from verifier.engine.entries import Raw
from verifier.loading.boards import board_legend
from verifier.text.prose import listing, quote
from verifier.vassal.format.marker_kinds import is_overlay
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.format.vasl import VaslBoard

_JUDGED = "play was judged on the scenario's map"


def _options_of(board: VaslBoard) -> set[tuple[str, bool]]:
    return {(key, value) for rule, key, value in board_legend().rule_options if rule in board.terrain_rules}


def terrain_options(boards: Sequence[VaslBoard]) -> dict[str, bool]:
    """An option holds for the whole map, so it takes a rule that every board has."""
    return dict(sorted(set.intersection(*map(_options_of, boards))))


def terrain_doubts(logs: Sequence[SeriesFile], scenario: Raw, *, is_blank: bool, reveal: bool) -> list[str]:
    redactor = Redactor([log.recording for log in logs], reveal=reveal)
    doubts: list[str] = []
    for boards in dict.fromkeys(tuple(log.layout.vasl_boards) for log in logs):
        doubts += _other_boards(boards, scenario["map"])
        for board in boards:
            doubts += _alterations(board, scenario.get("options", {}))
            if is_blank:
                doubts += _not_read(board)
    if pieces := sorted({each for log in logs for each in _overlay_pieces(log, redactor)}):
        doubts.append(f"overlays that are pieces are not read ({listing(pieces)}): {_JUDGED}")
    return list(dict.fromkeys(doubts))


def doubts_of_missing_boards(logs: Sequence[SeriesFile]) -> set[str]:
    """Those of `terrain_doubts` that a copy of the board would settle."""
    boards = (board for log in logs for board in log.layout.vasl_boards)
    return {
        why for board in boards if re.fullmatch(board_legend().boards, board.name) for why in _not_read(board)
    }


def _not_read(board: VaslBoard) -> Iterator[str]:
    legend, name = board_legend(), quote(board.name)
    if not re.fullmatch(legend.boards, board.name):
        yield f"board {name} is no {legend.game} board, so its terrain was not read"
    elif not board.is_at_hand:
        yield f"board {name} is not at hand, so its terrain was not read; give its folder with --boards"


def _alterations(board: VaslBoard, options: Raw) -> Iterator[str]:
    legend, name = board_legend(), quote(board.name)
    if board.overlays:
        overlays = listing(map(quote, board.overlays))
        yield f"board {name} has overlays that are not read ({overlays}): {_JUDGED}"
    known = {*legend.idle_rules}
    for rule, key, value in legend.rule_options:
        known.add(rule)
        if rule in board.terrain_rules and options.get(key) != value:
            yield (
                f'board {name} has the terrain rule "{rule}", but the scenario does not; '
                f'state it with the option "{key}": {quote(value)}'
            )
    if unknown := [quote(rule) for rule in dict.fromkeys(board.terrain_rules) if rule not in known]:
        yield f"board {name} has terrain rules that are not read ({listing(unknown)}): {_JUDGED}"


def _other_boards(boards: Sequence[VaslBoard], hexmap: Raw) -> Iterator[str]:
    """Hexes have the same names on every board, so nothing else would show that the map is another."""
    listed = hexmap.get("boards", ())
    names = {each["id"].lower() for each in listed} or {hexmap.get("grid", {}).get("board", "").lower()}
    if names == {""} and len(boards) == 1:  # a map that was drawn by hand need not name its board
        return
    if others := [quote(board.name) for board in boards if board.name.lower() not in names]:
        yield f"the game is played on board {listing(others)}, which the scenario lacks: {_JUDGED}"
    elif len(boards) > 1 and len(boards) == len(listed) and not _lie_alike(boards, listed):
        played = listing(quote(each.name) for each in boards)
        yield f"boards {played} are not laid out as in the scenario: {_JUDGED}"


def _lie_alike(boards: Sequence[VaslBoard], listed: Sequence[Raw]) -> bool:
    """Whether they are in the same order and the same way up, or the whole map is turned round."""
    cells: dict[tuple[int, int], tuple[str, bool]] = {}
    for raw in listed:
        row = raw.get("row", 1)
        column = raw.get("column", 1 + max((column for each, column in cells if each == row), default=0))
        cells[row, column] = raw["id"].lower(), raw.get("reversed", False)
    played = {(each.row, each.column): (each.name.lower(), each.is_reversed) for each in boards}
    turned = {
        (-row, -column): (name, not is_reversed) for (row, column), (name, is_reversed) in played.items()
    }
    return _by_rows(cells) in (_by_rows(played), _by_rows(turned))


def _by_rows(cells: dict[tuple[int, int], tuple[str, bool]]) -> list[list[tuple[str, bool]]]:
    rows = sorted({row for row, _ in cells})
    return [[cells[cell] for cell in sorted(cells) if cell[0] == row] for row in rows]


def _overlay_pieces(log: SeriesFile, redactor: Redactor) -> Iterator[str]:
    """Those that lie on a board at any time. Hidden pieces are on trust already, and are not given away."""
    layout, recording = log.layout, log.recording
    changed = (change.after for step in recording.steps if step.changes_stand for change in step.changes)
    answers: dict[object, bool] = {}
    for piece in filter(None, (*recording.start.values(), *changed)):
        face = piece.kind, piece.state.rpartition("\t")[0]  # most changes are only moves
        if face not in answers:
            answers[face] = is_overlay(piece)
        if answers[face] and piece.spot and not redactor.is_hidden(piece, layout):
            # A large overlay can reach the board though its centre lies beside it.
            is_near = piece.spot.map == layout.main and "overlay" in piece.properties()
            if is_near or layout.place(piece.spot).hexes:
                yield f"{quote(redactor.name(piece, layout))} in {redactor.where(piece, layout)}"
