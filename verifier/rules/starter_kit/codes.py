"""The finding codes of the Starter Kit."""

from verifier.findings import Rule

UNKNOWN_COUNTER = Rule(
    "unknown-counter",
    "error",
    "Starter Kit 1.2, the counters",
    "A unit's counter is not one that its nationality has, or its nationality is not known. A side that is "
    "not named for a nationality must give one to each squad, half-squad, crew and weapon.",
    'there is no american counter "4-6-7"; did you mean "6-6-7"?',
)
HEDGE_ADVANTAGE = Rule(
    "hedge-advantage",
    "error",
    "hedge sheet, TEM and advantage",
    "A side is said to hold the advantage at a hedge and does not, or a claim would be right only if the "
    "other side held it. A side gains a hedge hexside when all the Good Order units in its two hexes are "
    "its own, and keeps it until the same is true of the enemy. The holder's fire across that hexside, from "
    "the next hex, meets no hedge TEM.",
    "german claims the advantage, but american has held C6-D6 since entry 4, when F was the only Good Order "
    "unit beside it",
)
OUT_OF_RANGE = Rule(
    "out-of-range",
    "error",
    "Starter Kit 3.2.2",
    "Infantry, machine guns and flamethrowers reach twice their normal range. A mortar fires only between "
    "its minimum and maximum range.",
    "M (mortar-60) fires at C3 at range 2, but its range is 3 to 45",
)
CANNOT_MOVE = Rule(
    "cannot-move",
    "error",
    "Starter Kit 3.3 and 3.7",
    "A unit moves or advances though it is broken, pinned, bogged or in melee, or moves after prep fire; "
    "assault movement or double time is misused; a weapon moves without its carrier; or a vehicle moves "
    "without starting, to a hex that it does not face, or into terrain barred to it.",
    "T cannot move: it is bogged",
)
CANNOT_FIRE = Rule(
    "cannot-fire",
    "error",
    "Starter Kit 3.2",
    "A unit fires though it is broken or in melee; a weapon fires that has malfunctioned or has no Good "
    "Order holder; a mortar fires from a building; or leaders fire with nothing to direct.",
    "A cannot fire: it is broken",
)
FIRE_GROUP = Rule(
    "fire-group",
    "error",
    "Starter Kit 3.2.2",
    "A fire group must stand in one hex or a chain of adjacent hexes, in which a lone leader is no link. "
    "Mortars, flamethrowers, demolition charges and vehicles fire alone.",
    "F and G cannot fire as a group: no chain of firers joins C1 to E1",
)
NO_LOS = Rule(
    "no-los",
    "warning",
    "hedge sheet, LOS; Starter Kit 3.2.1",
    "The target is out of sight. Such a shot is legal, but wasted. Of its claims only los is judged.",
    "A (B7) fires at F9, but the hedge D8-E9 blocks the line",
)
AGREED_SIGHT = Rule(
    "agreed-sight",
    "note",
    "the players' agreement",
    "Woods and buildings are drawn smaller than their hexes, so a fire entry may carry what the players "
    'found on the real board. "blocked" always stands. "clear" stands unless a hedge blocks the line.',
    "the players found C3 to D6 clear; by hexes alone, woods in D4 blocks the line",
)
