"""In what order the attacks in a hex are declared, and whom a leader stands with in them."""

from collections.abc import Iterator, Sequence

from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.rules.starter_kit.codes import CANNOT_ACT, HARMLESS_ORDER, OUT_OF_ORDER
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import CloseCombatState, Declaration
from verifier.rules.starter_kit.units.pieces import Piece


def order_faults(game: StarterKitGame, combat: CloseCombatState, side: str) -> Iterator[Fault]:
    """Starter Kit 3.8: the attacker declares all his attacks in a hex, and then the defender."""
    if side != game.now.side or combat.ambusher is not None:
        return  # after an ambush it is the order of the rolls that counts
    replies = [each for each in combat.declarations if each.attackers[0].side != side]
    if not replies or combat.disorder_reported or game.uncertainty.may_have_ambush(combat.place):
        return
    late = f"{side} attacks in {game.names[combat.place]} after the reply of entry {replies[0].entry}"
    if len(replies) < len(combat.declarations) and combat.declarations[0] is not replies[0]:
        yield OUT_OF_ORDER.fault(f"{late}, but the side whose turn it is declares all its attacks first")
    else:  # the defender did not wait, and the results are simultaneous
        yield HARMLESS_ORDER.fault(f"{late}, which should have waited for it")


def leader_faults(combat: CloseCombatState, latest: Declaration) -> Iterator[Fault]:
    """Starter Kit 3.8: a leader defends with the unit that he attacks with."""
    declarations = [*combat.declarations, latest]
    for attack in declarations:
        troops = [unit for unit in attack.attackers if unit.is_mmc]
        for leader in attack.attackers:
            if not (leader.is_leader and troops):
                continue
            parted = _attack_that_parts(leader, troops, declarations)
            if parted and latest in (attack, parted):
                other = parted if attack is latest else attack
                message = (
                    f"{leader.id} cannot both attack with {ids(troops)} and defend apart "
                    f"(entry {other.entry}): a leader attacks and defends with one unit, or does both alone"
                )
                key = "units" if attack is latest else "defenders"
                yield CANNOT_ACT.fault(message, (key,), unit=leader.id)


def pre_emptions(game: StarterKitGame, combat: CloseCombatState, latest: Declaration) -> Iterator[str]:
    """The opponent's choices that this attack settles, just by being sent first."""
    enemy = game.opponent(latest.attackers[0].side)
    waiting = [
        unit
        for unit in game.position.at(combat.place)
        if unit.side == enemy and unit.is_infantry and unit not in combat.attacking
    ]
    has_struck = any(each.attackers[0].side == enemy for each in combat.declarations)
    if combat.ambusher == enemy and not has_struck and not all(unit.is_broken for unit in waiting):
        yield f"it comes before any attack by {enemy}, who made an ambush"
    troops = [unit for unit in waiting if unit.is_mmc]
    declarations = [*combat.declarations, latest]
    for leader in waiting:
        if leader.is_leader and troops and _attack_that_parts(leader, troops, declarations) is latest:
            yield f"it has {leader.id} fight apart from {ids(troops)}, which is for {enemy} to choose"


def _attack_that_parts(
    leader: Piece, troops: Sequence[Piece], declarations: Sequence[Declaration]
) -> Declaration | None:
    """The first after which he can be stacked on none of these units."""
    possible = set(troops)
    for each in declarations:
        if leader in each.defenders:
            possible.intersection_update(each.defenders)
        else:
            possible.difference_update(each.defenders)
        if not possible:
            return each
    return None
