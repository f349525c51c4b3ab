"""Finding codes for a log that states what it expects."""

from verifier.findings import Rule

MISSING_FINDING = Rule(
    "missing-finding",
    "error",
    'the log\'s "expect"',
    'The log lists a finding under "expect" that was not found. This fails `verifier check`, and leaves '
    "the verdict on the game alone.",
    "move-allowance is expected on entry 3, but was not found",
)
UNEXPECTED_FINDING = Rule(
    "unexpected-finding",
    "error",
    'the log\'s "expect"',
    'The log has "expect", which does not list a finding that was found. This fails `verifier check`, even '
    "if that finding is only a note, and leaves the verdict on the game alone.",
    'enemy-hex was found on entry 2, but is not expected. Fix: if it is right, add {"entry": 2, "code": '
    '"enemy-hex"} to "expect"',
)
