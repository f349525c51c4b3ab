"""How a game stands for the player at the screen: the map, whose move it is, and what he should do next."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from verifier.engine.sequence import Moment
from verifier.local_page.player.choice_view import UnitRow, unit_row
from verifier.local_page.player.kept_game import LATEST_ENTRIES, KeptGame
from verifier.local_page.player.questions import Questions
from verifier.local_page.player.stages import Situation, Stage, unsent_orders
from verifier.local_page.screens import as_text
from verifier.mailing.enrolment import dice_terms
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import is_yet_to_answer
from verifier.orders.writing import in_plain_words
from verifier.output.reports.as_text import play_lines, seal_lines, standing_lines
from verifier.sealed.kinds import REFEREE
from verifier.text.prose import clip
from verifier.tournament.reading import to_move

_MOST_OWED = 30


class EntryRow(NamedTuple):
    number: int
    words: str
    notes: Sequence[str]
    is_unsent: bool
    is_undone: bool


class RollToType(NamedTuple):
    named: str
    dice: int


class StatusPanel(NamedTuple):
    now: Moment
    ending: str
    to_move: str | None
    is_broken: bool
    follows_referee: bool
    pass_label: str
    questions: Questions
    owed: Sequence[Mapping[str, Any]]  # as in a report
    orders: Set[str]  # the types that have a button
    roll: RollToType | None
    looks_ahead: bool
    offered: Sequence[str]  # his orders that were cut short


class WaysPanel(NamedTuple):
    """The buttons for what needs no click on the map."""

    sides: Sequence[str]
    off_the_map: Mapping[str, Sequence[UnitRow]]
    stacks: Sequence[tuple[str, str]]
    can_end_turn: bool
    can_undo: bool


class HistoryPanel(NamedTuple):
    entries: Sequence[EntryRow]
    victory: Sequence[str]
    seals: Sequence[str]
    key_path: str | None


def _latest_entries(kept: KeptGame) -> Iterator[EntryRow]:
    draft, log = kept.shown, kept.shown.log
    first = max(1, len(draft.entries) - LATEST_ENTRIES + 1)
    sealed = log.ledger.sealed if log.ledger and log.is_signed else len(draft.entries)
    # Without his secrets, his own orders for hidden units would seem to be errors.
    faults = (each for each in kept.own.log.faults if each.entry >= first)
    errors = {
        each.entry: [fault.rule.code for fault in each.faults if fault.rule.severity == "error"]
        for each in faults
    }
    for number, entry in enumerate(draft.entries[first - 1 :], first):
        notes = [*kept.outcomes.of(number), *(f"error: {code}" for code in errors.get(number, ()))]
        words = clip(kept.entry_in_words(number), 300)
        yield EntryRow(
            number, words, notes, number > sealed and entry["type"] != "join", not log.counts(number)
        )


def _off_the_map(kept: KeptGame) -> dict[str, list[UnitRow]]:
    """Those that he could set up or bring on now, and his own that are hidden."""
    game = kept.shown.game
    groups: dict[str, list[UnitRow]] = {}
    for unit in game.position.units.values():
        if (
            not unit.is_listed
            or not unit.deployment.area
            or (kept.role in game.scenario.calendar.sides and unit.side != kept.role)
        ):
            continue
        if unit.is_in_secret_place and unit.side == kept.role:
            heading = "Hidden"
        elif unit.awaits_setup:
            heading = f"To set up ({unit.side})"
        elif (
            unit.awaits_arrival
            and (unit.deployment.arrives or 0) <= game.now.turn
            and unit.side == game.now.side
        ):
            heading = f"Can enter ({unit.side})"
        else:
            continue
        groups.setdefault(heading, []).append(unit_row(unit))
    return groups


def _stacks(kept: KeptGame) -> list[tuple[str, str]]:
    """For one who has no mouse."""
    game = kept.shown.game
    listed = (
        (game.names[place], [unit.id for unit in stack if unit.is_listed])
        for place, stack in sorted(game.position.stacks.items())
    )
    return [(name, clip(" ".join(units), 40)) for name, units in listed if units]


def _roll_to_type(kept: KeptGame) -> RollToType | None:
    """The first that is owed, where dice may be typed in."""
    game, log = kept.shown.game, kept.shown.log
    ticket = next(iter(game.owed.rolls), None)
    if ticket is None or game.ending or log.open_request:
        return None
    if log.ledger and dice_terms(game.scenario.document, log.ledger, log.length + 1).need_proof:
        return None
    roll = game.owed.rolls[ticket]
    return RollToType(roll.named, roll.dice - len(game.owed.dice_so_far.get(ticket, ())))


def _plays_the_turn(kept: KeptGame, situation: Situation) -> bool:
    return situation.stage is Stage.AT_ONE_SCREEN or kept.shown.game.now.side == situation.role


def status_panel(kept: KeptGame, situation: Situation, position: Mapping[str, Any]) -> StatusPanel:
    """`position` is the game's snapshot."""
    draft, log, game, ledger = kept.shown, kept.shown.log, kept.shown.game, kept.shown.log.ledger
    is_his_move = situation.stage is Stage.HIS_MOVE and not game.ending
    offered = log.offered(kept.role) if is_his_move and is_yet_to_answer(draft, even_in_part=False) else {}
    return StatusPanel(
        now=game.now,
        ending=as_text(play_lines(position))[0] if game.ending else "",
        to_move=to_move(log).side,
        is_broken=bool(ledger and ledger.broken),
        follows_referee=bool(ledger and ledger.mailings and ledger.mailings[-1].signer == REFEREE),
        pass_label="Next phase" if _plays_the_turn(kept, situation) else "Pass",
        questions=kept.questions,
        owed=position["waiting_for"][:_MOST_OWED],
        orders=set(grammar_of(draft.rules).wordings),
        roll=_roll_to_type(kept),
        looks_ahead=log.has_looked_ahead,
        offered=[in_plain_words(entry, draft.rules) for entry in offered.values()],
    )


def ways_panel(kept: KeptGame, situation: Situation) -> WaysPanel:
    now, calendar = kept.shown.game.now, kept.shown.game.scenario.calendar
    is_last_phase = calendar.moment(calendar.number(now) + 1).side != now.side
    return WaysPanel(
        sides=calendar.sides,
        off_the_map=_off_the_map(kept),
        stacks=_stacks(kept),
        can_end_turn=_plays_the_turn(kept, situation) and not is_last_phase,
        can_undo=bool(unsent_orders(kept.shown)),
    )


def history_panel(kept: KeptGame, position: Mapping[str, Any]) -> HistoryPanel:
    seals = kept.shown.log.seals()
    return HistoryPanel(
        entries=list(_latest_entries(kept)),
        victory=as_text(standing_lines(position)),
        seals=list(seal_lines({**seals, "asked": None, "unsealed": 0})) if seals else [],
        key_path=kept.seat.key_path,
    )
