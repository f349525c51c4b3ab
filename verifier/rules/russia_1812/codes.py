"""The finding codes of 1812, and the sources that its rules cite."""

from verifier.findings import Rule

CHART = "1812 terrain chart"
ERRATA = "1812 errata"
OPEN = "1812, open rule"
PRACTICE = "1812, by the usual practice of SPI's games"  # the rule book is not at hand

_ZONES = f"{CHART}, zones of control"

ZOC_STOP = Rule(
    "zoc-stop",
    "error",
    _ZONES,
    "A unit that enters an enemy-controlled hex must stop there. Cavalry and leaders may go on from a hex "
    "that is only partially controlled, for 2 more MP. Control reaches every adjacent hex that is not "
    "behind an unbridged river, and friendly units do not cancel that.",
    "F1 (infantry) goes on from 0303 to 0402, but must stop in 0303, under the total control of R1 in 0304",
)
ZOC_TO_ZOC = Rule(
    "zoc-to-zoc",
    "error",
    _ZONES,
    "A unit that begins the phase in an enemy-controlled hex may move only if its first hex is uncontrolled. "
    "For cavalry and leaders, a partially controlled first hex will do.",
    "F1 (infantry) starts in 0303, under the total control of R1 in 0304, so its first hex must be "
    "uncontrolled, but 0403 is under the total control of R1 in 0304",
)
ZOC_RETREAT = Rule(
    "zoc-retreat",
    "error",
    f"{OPEN}: retreat_into_zoc",
    "A retreat may not enter an enemy-controlled hex, unless the scenario sets retreat_into_zoc. A unit with "
    "no retreat is lost instead.",
    "R1 retreats into 0403, under the total control of F1 in 0303",
)
RETREAT_LENGTH = Rule(
    "retreat-length",
    "error",
    f"{OPEN}: retreat_length",
    "A retreat must end away from where it began. If the scenario sets a retreat_length, it enters exactly "
    "that many hexes, and none of them twice.",
    "R1 retreats 1 hex, but the scenario sets exactly 2",
)
RIVER_ODDS = Rule(
    "river-odds",
    "error",
    f"{CHART}, river hexsides",
    "Defenders behind a river, bridged or not, are doubled, and may not be attacked at less than 160%. The "
    "forbidden attack keeps its result.",
    "F1 and F2 attack 0504 across a river at 150% (12 against 4 doubled to 8); 160% needs 13",
)
FORTRESS_IMMUNE = Rule(
    "fortress-immune",
    "error",
    f"{CHART}, fortress hexes",
    "Dr, Drs and ½ex do nothing to defenders in a fortress, so these neither retreat nor are lost. The "
    "attackers still pay for a ½ex.",
    "R1 retreats, but the fortress in 0207 spared it from the Dr of entry 1",
)
ATTACKED_TWICE = Rule(
    "attacked-twice",
    "error",
    f"{PRACTICE}: combat",
    "No unit attacks twice in one combat phase, and none is attacked twice. A unit that has retreated "
    "into a fresh stack does not shield it.",
    "F1 already attacked in this phase, at entry 1",
)
SPLIT_STACK = Rule(
    "split-stack",
    "error",
    f"{ERRATA}, Combat B",
    "If one unit of a stack attacks, all of it must join that attack, unless it is in a fortress. "
    "A unit with neither strength nor bonus need not be listed.",
    "F1 attacks 0305, but F2 in 0304 must join the attack: outside a fortress a stack attacks as a whole",
)
