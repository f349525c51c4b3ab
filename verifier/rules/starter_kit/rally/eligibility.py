"""Who may try to rally, and under whom."""

from typing import NamedTuple

from verifier.engine.conditions import cites, condition
from verifier.rules.starter_kit.codes import CANNOT_RALLY
from verifier.rules.starter_kit.rally.order import RALLY, busy
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece

BESIDE_LEADER = "self_rally_beside_leader"  # an option
RALLYING = "a rally"  # as a unit's one action of the phase


class RallyAttempt(NamedTuple):
    unit: Piece
    leader: Piece | None  # None if it rallies itself
    leader_tries: bool  # he is broken, and is to rally himself first
    earlier_self_rally: int | None  # the entry in which its side used its one self-rally


def leaders_with(game: StarterKitGame, unit: Piece) -> list[Piece]:
    stack = game.position.at(game.hex_of(unit))
    leaders = [each for each in stack if each.can_lead and each.side == unit.side]
    return [each for each in leaders if not game.uncertainty.is_state_unknown(each)]


def _hint(game: StarterKitGame, unit: Piece) -> str:
    present = leaders_with(game, unit)
    return f'; to have {present[0].id} rally it, name him as "leader"' if present else ""


@cites(RALLY)
def always_self_rallies(unit: Piece) -> bool:
    """A leader or a crew may rally itself in either side's turn."""
    return unit.kind in (Kind.LEADER, Kind.CREW)


@condition(CANNOT_RALLY, RALLY)
def has_tried(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A unit tries to rally only once in a phase."""
    earlier = game.phase.done.get((attempt.unit, RALLYING))
    return f"it has already tried, at entry {earlier}" if earlier else None


@condition(CANNOT_RALLY, RALLY)
def is_not_broken(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """Only a broken unit rallies."""
    if attempt.unit.is_broken or game.uncertainty.may_be(attempt.unit, Doubt.HARMED):
        return None
    return "it is not broken"


@condition(CANNOT_RALLY, "Starter Kit 3.8")
def is_in_melee(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A unit in melee cannot rally."""
    if attempt.unit.in_melee and not game.uncertainty.may_be(attempt.unit, Doubt.DISENGAGED):
        return "it is in melee"
    return None


@condition(CANNOT_RALLY, RALLY)
def is_no_friendly_leader(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """Only a leader of its own side rallies a unit."""
    leader = attempt.leader
    if leader is None or (leader.is_leader and leader.side == attempt.unit.side):
        return None
    return f"{leader.id} is not a leader of its side"


@condition(CANNOT_RALLY, RALLY)
def leader_is_elsewhere(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A leader rallies only units in his own hex."""
    unit, leader = attempt.unit, attempt.leader
    if leader is None or leader.hex == unit.hex:
        return None
    return f"{leader.id} is in {game.where(leader)}, not in {game.where(unit)}"


@condition(CANNOT_RALLY, RALLY)
def leader_is_not_in_good_order(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A leader must be in Good Order to rally others, though he may rally himself first."""
    if attempt.leader and unable(game, attempt.leader) and not attempt.leader_tries:
        return f"{attempt.leader.id} is not in Good Order"
    return None


@condition(CANNOT_RALLY, RALLY)
def leader_is_busy(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A leader who has taken another action in the phase rallies nobody."""
    return busy(game, attempt.leader, RALLYING) if attempt.leader else None


@condition(CANNOT_RALLY, RALLY)
def passes_over_leader(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """Where the scenario says so, a unit may not rally itself with a Good Order leader in its hex."""
    if leaders_with(game, attempt.unit) and not game.options.get(BESIDE_LEADER, True):
        return f"it may not rally itself with a Good Order leader there{_hint(game, attempt.unit)}"
    return None


@condition(CANNOT_RALLY, RALLY)
def is_enemy_turn(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """A squad or half-squad rallies itself only in its own side's turn."""
    unit = attempt.unit
    if unit.side == game.now.side or always_self_rallies(unit):
        return None
    return f"a {unit.kind} cannot rally itself in the enemy's turn{_hint(game, unit)}"


@condition(CANNOT_RALLY, RALLY)
def is_second_self_rally(game: StarterKitGame, attempt: RallyAttempt) -> str | None:
    """Only one squad or half-squad may rally itself in a phase."""
    unit, earlier = attempt.unit, attempt.earlier_self_rally
    if not earlier or always_self_rallies(unit):
        return None
    return f"only one squad or half-squad may rally itself, and one has (entry {earlier}){_hint(game, unit)}"


_OF_THE_UNIT = (has_tried, is_not_broken, is_in_melee)
BY_LEADER = (
    *_OF_THE_UNIT,
    is_no_friendly_leader,
    leader_is_elsewhere,
    leader_is_not_in_good_order,
    leader_is_busy,
)
BY_ITSELF = (*_OF_THE_UNIT, passes_over_leader, is_enemy_turn, is_second_self_rally)
