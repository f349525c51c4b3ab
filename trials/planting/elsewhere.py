"""The error codes that have no planter: why not, and the test in which each is planted instead."""

_REASONS = {
    "it is a fault of the file, not of an entry": {
        "test_bad_input.py": ("unreadable",),
        "test_limits.py": ("too-large",),
        "test_expectations.py": ("missing-finding", "unexpected-finding"),
    },
    "it is a fault of a scenario or map, so no game is played": {
        "test_lint.py": (
            "unknown-terrain",
            "duplicate-unit",
            "unplaced-unit",
            "unknown-option",
            "unknown-result",
            "ragged-table",
            "unsorted-table",
            "bad-carrier",
        ),
        "cases/core-scenarios.json": ("bad-scenario",),
        "test_boards_reading.py": ("bad-layout",),
    },
    "it needs a cheat who holds a key": {
        "test_mail_seals.py": ("seal-broken",),
        "test_mail_cheating.py": (
            "dice-forged",
            "roll-dodged",
            "dice-unproved",
            "early-request",
            "not-yours",
            "too-late",
        ),
    },
    "it needs a VASL board, a VASSAL log or a folder of games": {
        "test_boards_sight.py": ("sight-mismatch",),
        "test_vassal_audit.py": ("log-gap",),
        "test_tournament.py": ("scenario-differs", "game-fork", "roster-mismatch"),
    },
}
ELSEWHERE = {
    code: (reason, test)
    for reason, tests in _REASONS.items()
    for test, codes in tests.items()
    for code in codes
}
