"""The error codes that have no planter: why not, and the test in which each is planted instead."""

_REASONS = {
    "it is a fault of the file, not of an entry": {
        "files/test_bad_input.py": ("unreadable",),
        "files/test_limits.py": ("too-large",),
        "checking/test_expectations.py": ("missing-finding", "unexpected-finding"),
    },
    "it is a fault of a scenario or map, so no game is played": {
        "lint/test_lint.py": (
            "unknown-terrain",
            "duplicate-unit",
            "unplaced-unit",
            "unknown-option",
            "unknown-result",
            "ragged-table",
            "unsorted-table",
            "bad-carrier",
        ),
        "cases/core/scenarios.json": ("bad-scenario",),
        "boards/test_reading.py": ("bad-layout",),
    },
    "it needs a cheat who holds a key": {
        "sealed/test_seals.py": ("seal-broken",),
        "sealed/test_cheating.py": (
            "dice-forged",
            "roll-dodged",
            "dice-unproved",
            "early-request",
            "not-yours",
            "too-late",
        ),
    },
    "it needs a VASL board, a VASSAL log or a folder of games": {
        "boards/test_sight.py": ("sight-mismatch",),
        "vassal/test_audit.py": ("log-gap",),
        "tournament/test_comparing.py": ("scenario-differs", "game-fork"),
        "tournament/test_roster.py": ("roster-mismatch",),
    },
}
ELSEWHERE = {
    code: (reason, test)
    for reason, tests in _REASONS.items()
    for test, codes in tests.items()
    for code in codes
}
