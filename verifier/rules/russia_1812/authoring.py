"""What an editor of scenarios must know of 1812."""

import re
from types import MappingProxyType

from verifier.engine.authoring import Authoring, Remedy, TableLayout
from verifier.rules.russia_1812.lints import HIGHEST_ODDS
from verifier.rules.russia_1812.units import Formation
from verifier.text.spelling import DASHES


def percentage_in(heading: str) -> int | None:
    """Where a column starts, from "150", "150%", "150-199%", "400%+" or the odds "3-2"."""
    found = re.fullmatch(
        rf"([0-9]{{1,6}})%?(?:(?:[-:{DASHES}]|to)([0-9]{{1,6}}))?%?\+?", heading.replace(" ", "")
    )
    if not found:
        return None
    first, second = int(found[1]), int(found[2] or 0)
    are_odds = "%" not in heading and 0 < min(first, second) <= max(first, second) <= HIGHEST_ODDS
    return 100 * first // second if are_odds else first


class Authoring1812(Authoring):
    title = "1812: The Campaign of Napoleon in Russia"
    sides = ("french", "russian")
    labels = MappingProxyType(
        {
            "type": "Type",
            "strength": "Strength",
            "movement": "Movement",
            "bonus": "Leader's bonus",
            "zoc": "Zone of control",
            "stacking_limit": "Stacking limit",
            "retreat_length": "Hexes in a retreat",
            "retreat_into_zoc": "Retreat into an enemy zone",
            "doubling": "A fortress behind a river doubles",
            "river_mixed": "A river counts if crossed by",
            "river_minimum": "The least attack over a river is reckoned",
        }
    )
    choice_labels = MappingProxyType({"each": "twice", "all": "all the attackers", "any": "any attacker"})
    rare_keys = ("zoc",)
    remedies = MappingProxyType(
        {
            "missing-table": Remedy("add your game's table under Tables", ("tables", "combat")),
            "missing-strength": Remedy("give it a strength, or 0 if that is meant"),
            "river-gap": Remedy("choose River under Draw, and click in the gap"),
            "stray-bridge": Remedy("draw its river, or choose Bridge and click on it to take it away"),
            "unsorted-table": Remedy("give each column a higher percentage than the one before"),
        }
    )
    first_unit = MappingProxyType({"type": "infantry", "strength": 4, "movement": 4})
    tables = MappingProxyType(
        {
            "combat": TableLayout(
                "Combat results",
                "Die",
                "Attack, as a percentage of the defence",
                (50, 100, 200, 300),
                column_sign="%",
                read_heading=percentage_in,
                hint="Head each column with its lowest percentage, or with odds such as 3-2.",
                other_spellings=("1/2ex",),
            ),
            "march": TableLayout(
                "Forced marches", "Die", "March", ("2", "3"), column_labels={"2": "Double", "3": "Triple"}
            ),
        }
    )

    def id_stem(self, unit: Formation) -> str:
        return unit.type[0].upper()
