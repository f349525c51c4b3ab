"""The terrain chart's row for fortresses."""

from verifier.engine.conditions import cites, condition
from verifier.findings import Fault
from verifier.rules.russia_1812.codes import CHART, FORTRESS_IMMUNE
from verifier.rules.russia_1812.units import Battle, CombatResult, Formation

_FORTRESSES = f"{CHART}, fortress hexes"


@cites(_FORTRESSES)
def fortress_cost() -> int:
    """A fortress adds nothing to the cost of its hex."""
    return 0


@cites(_FORTRESSES)
def doubled(defence: int) -> int:
    """In a fortress, the defenders' strength and bonuses are doubled."""
    return 2 * defence


@cites(_FORTRESSES)
def ignores_retreat(result: str) -> bool:
    """Defenders in a fortress ignore Dr and Drs."""
    return result in (CombatResult.DR, CombatResult.DRS)


@cites(_FORTRESSES)
def ignores_half_exchange(result: str) -> bool:
    """Defenders in a fortress ignore ½ex."""
    return result == CombatResult.HALF_EX


@cites(_FORTRESSES)
def attackers_pay_for(battle: Battle) -> list[Formation]:
    """The attackers still pay for a ½ex, counting the defenders whom a fortress spared."""
    return battle.defenders


def spares_from(result: str) -> bool:
    return ignores_retreat(result) or ignores_half_exchange(result)


@condition(FORTRESS_IMMUNE, _FORTRESSES)
def spared_unit_gives_way(unit: Formation, does: str, where: str) -> Fault | None:
    """A defender whom a fortress has spared neither retreats nor is lost."""
    battle = unit.battle
    if not battle or unit not in battle.spared or battle.spared[unit] != unit.hex:
        return None
    message = (
        f"{unit.id} {does}, but the fortress in {where} spared it from the {battle.result} "
        f"of entry {battle.entry}"
    )
    return spared_unit_gives_way.fault(message, ("units",), unit=unit.id, result=str(battle.result))
