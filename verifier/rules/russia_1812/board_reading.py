"""How 1812 looks in a VASSAL module."""

import re
from typing import Any

from verifier.engine.board_reading import AfterCombat, BoardReading, Reasons
from verifier.rules.russia_1812.inference import Russia1812Inference
from verifier.rules.russia_1812.units import Formation, Phase1812

_STRENGTH_AND_MOVEMENT = re.compile(r"(?<![\d-])(\d{1,2})-(\d{1,2})(?![\d-])")
_ANY_DISTANCE = 99  # so that no move is called too long before the real allowance is given


class Russia1812Reading(BoardReading[Formation]):
    after_combat = AfterCombat(
        Phase1812.COMBAT, "retreat", "advance", frozenset({"not-due", "fortress-immune"})
    )
    loss = "lose"
    rolls = Russia1812Inference()
    reasons = Reasons(
        unexplained_drag=(
            "a drag may be a retreat, an advance or a correction, and no order or roll explains it"
        ),
        still_owed=(
            "a roll, a retreat, a loss or an arrival is still owed, after play that was not understood"
        ),
        combat_in_prose="chat lines that speak of a unit and of an attack or fire, but are not typed orders",
    )

    def drafted_unit(self, name: str, nation: str) -> dict[str, Any]:
        printed = _STRENGTH_AND_MOVEMENT.search(name)
        strength, movement = map(int, printed.groups()) if printed else (1, _ANY_DISTANCE)
        return {"type": "infantry", "strength": strength, "movement": movement}


BOARD_READING = Russia1812Reading(movement_phase=Phase1812.MOVEMENT)
