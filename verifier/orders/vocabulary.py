PHASE_NAMES = {
    "rally": "rph",
    "prep-fire": "pfph, prep",
    "movement": "mph, move, moves",
    "defensive-fire": "dfph, def fire, final fire",
    "advancing-fire": "afph, adv fire",
    "rout": "rtph, routs",
    "advance": "aph, advances",
    "close-combat": "ccph, cc",
    "combat": "attacks",
}
