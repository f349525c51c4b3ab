"""Finding codes for a file that cannot be checked."""

from verifier.errors import FaultError, TooLargeError
from verifier.findings import Rule

UNREADABLE = Rule(
    "unreadable",
    "error",
    "the file format",
    "The file cannot be opened, is not JSON, or holds something that JSON readers disagree on: a repeated "
    "key, NaN, half a surrogate pair, or a whole number of 2^53 or more. A scenario or map that is missing, "
    "or whose path leads back to the file that names it, is reported where it is named.",
    'the key "path" appears twice in one object',
)
SCHEMA = Rule(
    "schema",
    "error",
    "the file format",
    "The file is JSON, but not in the shape that the schemas describe. An entry gets one finding, which "
    "lists all that is wrong with it.",
    'unknown key "cliams"; did you mean "claims"?',
)
TOO_LARGE = Rule(
    "too-large",
    "error",
    "the limits",
    "The file is past one of the stated limits, each of which is far above real use.",
    '"path" is past the limit of 1,000 steps in a path',
)


def unreadable(message: str) -> FaultError:
    return FaultError(UNREADABLE.fault(message))


def too_large(what: str, limit: int, unit: str) -> FaultError:
    return TooLargeError(TOO_LARGE.fault(f"{what} is past the limit of {limit:,} {unit}", limit=limit))


UNKNOWN_KEY = "unknown-key"  # the `cause` of a fault in a schema, whatever its code
