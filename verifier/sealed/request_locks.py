"""How far the requests for dice have fixed a game."""

from verifier.sealed.ledger import Mailing


class RequestLocks:
    def __init__(self) -> None:
        self._requests: list[tuple[int, Mailing]] = []  # each with the last entry that it fixes

    def add(self, mailing: Mailing, fixed: int) -> None:
        self._requests.append((fixed, mailing))

    def against(self, entry: int, *, whole: bool = False) -> str | None:
        """Why an entry cannot be interrupted; or, with `whole`, undone."""
        for fixed, mailing in reversed(self._requests):
            if mailing.entry < entry:
                break
            if whole or entry <= fixed:
                return f"mailing {mailing.number} has since asked for dice"
        return None

    def request_of(self, side: str | None, after: int, before: int) -> int | None:
        """A seal between these two entries with which the side asked for dice."""
        for _, mailing in reversed(self._requests):
            if mailing.entry < after:
                break
            if mailing.signer == side and mailing.entry < before:
                return mailing.entry
        return None

    def lift_from(self, entry: int) -> None:
        while self._requests and self._requests[-1][1].entry >= entry:
            self._requests.pop()

    def cut_from(self, entry: int) -> None:
        """What is left of a mailing may be interrupted, but not taken back for fresh dice."""
        while self._requests and self._requests[-1][1].entry >= entry:
            _, mailing = self._requests.pop()
            if mailing.first < entry:
                self.add(mailing, 0)
                return
