"""Finds a private key where it does not belong, before any message can quote it."""

import re

from verifier.files.codes import UNREADABLE

HOLDS_A_KEY = UNREADABLE.fault(
    "it holds a private key, which is never shown; if one was pasted in, delete it. "
    "A key file is given only with --key"
)
# It starts at the underscore, since a search for one plain character is the quickest.
_LABELLED = re.compile(r"(?s)_(?<=(?i:private)_)(?i:key).{1,24}?[0-9a-fA-F]{16}")
_ALONE = re.compile(r"\W{0,9}+[0-9a-fA-F]{64}\W{0,9}\Z")
_LONG_HEX = re.compile(r"[0-9a-fA-F]{24,}")


def key_offset(text: str) -> int | None:
    """Where the text has a key, as a key file writes it or with nothing else."""
    found = _ALONE.match(text) or _LABELLED.search(text)
    return found.start() if found else None


def unsealed_key_offset(text: str) -> int | None:
    """For a log. What comes before a signature has been passed on, and can no longer be deleted."""
    if _ALONE.match(text):
        return 0
    found = _LABELLED.search(text, max(0, text.rfind('"signature"')))
    return found.start() if found else None


def masked(text: str) -> str:
    """Without any run of digits that could be a key, or much of one."""
    return _LONG_HEX.sub("[digits hidden]", text)
