"""The words of typed orders. The first phrase of each row is the one that is written back."""

from verifier.orders.cursor import phrases

# The verbs that follow units, or may stand before them.
VERBS = {
    "move": "moves, move, goes, go, marches, enters, enter",
    "setup": "sets up, set up, setup, deploys, deploy",
    "attack": "attacks, attack, vs, versus, against",
    "retreat": "retreats, retreat, withdraws, withdraw",
    "advance": "advances, advance",
    "lose": "lost, is lost, are lost, lose, loses, eliminated, is eliminated, are eliminated, dies",
    "exit": "exits, exit",
    "roll": "rolls, roll, rolled",
    "fire": "fires, fire, shoots, shoot, explodes, prep fires, first fires, final fires",
    "rout": "routs, rout, routes",
    "rally": "rallies, rally, self rallies, self rally",
    "close-combat": "fights, fight, close combat, cc, melee, melees",
    "smoke": "smokes, smoke, throws smoke, throw smoke, places smoke, place smoke",
    "place-charge": "places charge, place charge, places dc, place dc, placed, is placed, places, place",
    "recover": "recovers, recover, picks up, pick up",
    "drop": "dropped, is dropped, are dropped, drop, drops",
    "transfer": "transferred, is transferred, transfer, transfers, gives, give, hands",
    "repair": "repaired, repair, repairs",
    "destroy": "destroyed, is destroyed, destroy, destroys",
    "keep-dm": "keeps dm, keep dm",
    "select": "selected, is selected, are selected, select, chosen, is chosen",
    "forgo": "forgoes, forgo, gives up, give up, declines, decline, no",
    "bog-removal": "unbogs, unbog, bog removal",
    "edit": "edit, edited",
}
# Orders that name no units first.
OPENERS = {
    "note": "note",
    "advantage": "advantage, hedge advantage, wall advantage",
    "end": "end, game over, end game",
    "take-back": "take back, takeback, undo",
    "accept": "accept, accepted, i accept",
    "protest": "protest",
    "ruling": "ruling, rule",
    "agree": "agree, agreed, agree to",
}
# Where a rule set lacks an entry type, the one that its verb means there.
STAND_INS = {"attack": "close-combat", "retreat": "rout"}
FLAGS = {
    "assault": "assault, assault move, assault moves, assault movement, am",
    "double_time": "double time, double times, doubletime, dt, cx",
    "low_crawl": "low crawl, low crawls, crawl, crawls",
    "cover": "cover, in cover",
    "all_mp": "all mp",
    "before_combat": "before combat",
    "attrition": "to attrition, by attrition, attrition",
    "on_behalf": "on behalf, on his behalf, on her behalf, on your behalf, for you",
}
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
FORGONE = phrases({"rate-of-fire": "rate of fire, rof, its rate of fire", "interdiction": "interdiction"})
END_REASONS = phrases(
    {
        "completed": "completed, complete",
        "resignation": "resignation, resigns, resign, concedes, concede",
        "forfeit": "forfeit, forfeits",
        "draw": "draw, drawn",
        "adjudication": "adjudication, adjudicated",
    }
)
RULINGS = phrases(
    {
        "uphold": "uphold, upheld",
        "waive": "waive, waived",
        "rewind": "rewind, rewind to",
        "amend": "amend",
        "replace-key": "replace key",
    }
)
MANOEUVRES = {
    word.replace("-", " "): word
    for word in ("start", "stop", "left", "right", "delay", "button-up", "open-up")
}
CLAIMS = (
    *("cost", "attack", "defence", "percent", "result"),
    *("los", "range", "hindrance", "tem", "ffmo", "firepower", "drm", "odds"),
)
CLAIM_WORDS = {key: key for key in CLAIMS} | {"defense": "defence", "fp": "firepower"}
# The claims that numbers may make with no word before them, as in "6+1" or "3-2".
FIGURES = {
    "fire": ("firepower", "drm"),
    "close-combat": ("odds", "drm"),
    "attack": ("odds", "percent"),
    "rally": ("drm",),
}
# What fire is called in each phase that has any: that of the side whose turn it is, and that of the other.
OWN_TURN_FIRE = {"prep-fire": "prep fire", "advancing-fire": "advancing fire"}
FIRST_FIRE = "first fire"
ENEMY_TURN_FIRE = {"movement": FIRST_FIRE, "defensive-fire": "final fire"}
FIRE_VERB_PHASES = {"prep fires": "prep-fire", "first fires": "movement", "final fires": "defensive-fire"}
ONE_DIE = ("attack",)  # the kinds of attack that do not roll a pair
DICE = ("roll", "rolls", "rolled", "rolling", "dice", "die", "die roll", "dice roll", "dr")
RESULTS = {word.lower(): word for word in ("Ae", "Ar", "Ars", "De", "Dr", "Drs", "Ex", "\u00bdex", "1/2ex")}
EDIT_KEYS = ("hex", "status", "counter", "marks")
EXAMPLES = {
    "move": "F1 0304 0404",
    "setup": "F1 sets up 0304",
    "attack": "F1 F2 attack 0504 roll 4",
    "retreat": "R1 retreats 0604",
    "advance": "F1 advances 0504",
    "roll": "A rolls 4,5",
    "fire": "F fires at C6 3,4",
    "rout": "A routs C4 C5",
    "rally": "A rallies with L 3,4",
    "close-combat": "F fights A 3,4",
    "smoke": "F smokes C5 roll 2",
    "place-charge": "F places charge C5",
    "recover": "F recovers M roll 2",
    "transfer": "M transferred to G",
    "forgo": "M forgoes rate of fire",
    "edit": 'edit A status broken because "agreed"',
    "advantage": "advantage american C6-D6",
    "end": "french resigns",
    "take-back": "take back 12-14",
    "accept": "accept 5 7-9",
    "protest": "protest 57 river-odds",
    "ruling": "ruling waive 57 river-odds",
    "agree": "agree 61",
    "in-advance": "if Dr, R1 retreats 0604",
}
