"""Rulings: how one is worded, and the amendments of the scenario that they make."""

import json
from collections.abc import Callable, Iterator

from verifier.engine.codes import MANUAL_EDIT, ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.errors import FaultError
from verifier.sealed.codes import ON_BEHALF
from verifier.sealed.kinds import PROPOSAL, REFEREE
from verifier.sealed.ledger import Ledger
from verifier.sealed.signing import fingerprint
from verifier.text.prose import quote

PROPOSAL_CODES = (PROPOSAL, ON_BEHALF.code, MANUAL_EDIT.code, ROLL_MISSING.code)  # each names the entry whole
_MOST_AMENDMENTS = _MOST_FAILED_AMENDMENTS = 20  # each reads the whole scenario again


def in_words(ruling: Raw, ledger: Ledger) -> str:
    action, target = ruling["action"], ruling.get("entry")
    if action in ("uphold", "waive"):
        return f"the {ruling['code']} of entry {target} is {'upheld' if action == 'uphold' else 'waived'}"
    if action == "rewind":
        return f"play goes back to before entry {target}"
    if action == "strike":
        return f"entry {target} is struck"
    if action == "amend":
        return f"the scenario is amended in {', '.join(map(quote, ruling['scenario'])) or 'nothing'}"
    member = ledger.applicants.get(target or 0)
    if member is None:
        return f"the key of entry {target} is now that of nobody"
    whose = "the referee" if member.role == REFEREE else member.role
    return f"the key of entry {target} ({fingerprint(member.key)}) is now that of {whose}"


def amendment_lines(entry: Raw) -> list[str]:
    """All that it changes; nothing, unless it is an amendment."""
    if entry["type"] != "ruling" or entry["action"] != "amend":
        return []
    return [
        f"{' / '.join(keys)}: {'removed' if value is None else json.dumps(value, ensure_ascii=False)}"
        for keys, value in _changes_in(entry["scenario"])
    ]


def _changes_in(patch: Raw, outer: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each value that an amendment gives, with the keys that lead to it. None removes what is there."""
    for key, value in patch.items():
        if isinstance(value, dict) and value:
            yield from _changes_in(value, (*outer, key))
        else:
            yield (*outer, key), value


class Amendments:
    def __init__(self, amend: Callable[[Raw], None]) -> None:
        """`amend` takes each amendment that counts, and raises FaultError if it cannot be made."""
        self._amend = amend
        self.made_at: list[int] = []  # entries
        self._failed = 0

    def make(self, patch: Raw, at: int) -> str | None:
        """Gives the reason if it cannot be made."""
        if len(self.made_at) == _MOST_AMENDMENTS:
            return f"a scenario can be amended {_MOST_AMENDMENTS} times at most"
        if self._failed == _MOST_FAILED_AMENDMENTS:
            return f"no amendment is tried after {_MOST_FAILED_AMENDMENTS} have failed"
        try:
            self._amend(patch)
        except FaultError as error:
            self._failed += 1
            return str(error)
        self.made_at.append(at)
        return None
