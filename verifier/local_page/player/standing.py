"""How a game stands for the player at the screen: the map, whose move it is, and what he should do next."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.engine.snapshot import snapshot
from verifier.local_page.player.choice_view import UnitRow, unit_row
from verifier.local_page.player.kept_game import LATEST_ENTRIES, KeptGame
from verifier.local_page.player.seat import keys_beside
from verifier.local_page.player.stages import (
    NextStep,
    Stage,
    next_step,
    stage_of,
    unsent_entries,
    unsent_orders,
)
from verifier.local_page.screens import as_text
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
        words = clip(in_plain_words(entry, draft.rules), 300)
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


def _roll_to_type(kept: KeptGame) -> dict[str, Any] | None:
    """The first that is owed, where dice may be typed in."""
    game, log = kept.shown.game, kept.shown.log
    ticket = next(iter(game.owed.rolls), None)
    if ticket is None or game.ending or log.open_request:
        return None
    if log.length + 1 >= (
        log.ledger.first_needing_proof(game.scenario.document) if log.ledger else float("inf")
    ):
        return None
    roll = game.owed.rolls[ticket]
    return {"named": roll.named, "dice": roll.dice - len(game.owed.dice_so_far.get(ticket, ()))}


def standing_of(kept: KeptGame) -> dict[str, Any]:
    """The values for the templates of the panel."""
    draft, log, game, stage = kept.shown, kept.shown.log, kept.shown.game, stage_of(kept)
    position, ledger, details = snapshot(game), log.ledger, kept.seat.details
    members = ledger.members if ledger else {}
    step = next_step(kept.own, kept.role) if kept.role and stage in (Stage.JOINED, Stage.HIS_MOVE) else None
    offered = (
        log.offered(kept.role)
        if stage is Stage.HIS_MOVE and not game.ending and is_yet_to_answer(draft, even_in_part=False)
        else {}
    )
    next_moment = game.scenario.calendar.moment(game.scenario.calendar.number(game.now) + 1)
    roles = {member.key: member.role for member in members.values()}
    seals = log.seals()
    return {
        "name": kept.name,
        "stage": stage.value,
        "role": kept.role,
        "opponent": ledger.opponent(kept.role) if ledger and kept.role else None,
        "now": game.now,
        "is_last_phase": next_moment.side != game.now.side,
        "step": step.value if step else "",
        "to_move": to_move(log).side,
        "is_opponent_first": stage is Stage.JOINED and step is NextStep.PASS,
        "pass_label": "Next phase" if stage is Stage.AT_ONE_SCREEN or game.now.side == kept.role else "Pass",
        "ending": as_text(play_lines(position))[0] if game.ending else "",
        "owed": position["waiting_for"][:_MOST_OWED],
        "orders": set(grammar_of(draft.rules).wordings),
        "roll": _roll_to_type(kept),
        "looks_ahead": log.has_looked_ahead,
        "offered": [(number, in_plain_words(entry, draft.rules)) for number, entry in offered.items()],
        "questions": kept.questions,
        "off_the_map": _off_the_map(kept),
        "stacks": _stacks(kept),
        "entries": list(_latest_entries(kept)),
        "can_undo": bool(unsent_orders(draft)),
        "unsent": len(unsent_entries(draft)) if log.is_signed else 0,
        "victory": as_text(standing_lines(position)),
        "seals": list(seal_lines({**seals, "asked": None, "unsealed": 0})) if seals else [],
        "is_broken": bool(ledger and ledger.broken),
        "has_mailings": bool(ledger and ledger.mailings),
        "is_last_sender": bool(ledger and ledger.mailings and ledger.mailings[-1].signer == kept.role),
        "follows_referee": bool(ledger and ledger.mailings and ledger.mailings[-1].signer == REFEREE),
        "free_roles": [each for each in (*game.scenario.calendar.sides, REFEREE) if each not in members],
        "sides": game.scenario.calendar.sides,
        "key_problem": kept.seat.problem,
        "key_path": details.key_path if details else "",
        "keys_found": [(path, roles.get(key, "")) for path, key in keys_beside(draft.file)]
        if stage is Stage.TO_JOIN
        else [],
        "to": ", ".join(details.recipients) if details else "",
        "sender": details.sender or "" if details else "",
        "has_secrets": bool(kept.own.file.own_secrets and kept.secret_units()),
    }
