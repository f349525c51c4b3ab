"""Dice that neither player can choose: a hash of one's sealed request and the other's committed secret."""

import hashlib
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.sealed.signing import canonical

CHAIN_LENGTH = 1000
_FAIR_BYTES = 252  # the most that six divides


class Chain(NamedTuple):
    """A player's commitment. The link for mailing `base` + n gives `end` when it is hashed n times."""

    end: str
    salt: str  # from which its owner finds the secret again
    base: int


def walk(link: str, steps: int) -> str:
    value = bytes.fromhex(link)
    for _ in range(steps):
        value = hashlib.sha256(b"verifier/1/link" + value).digest()
    return value.hex()


def is_link_of(chain: Chain, mailing: int, link: str, known: tuple[int, str] | None = None) -> bool:
    """`known` is a mailing whose link in this chain has been checked, and that link: it shortens the walk."""
    start, end = known if known and known[0] <= mailing else (chain.base, chain.end)
    return 0 < mailing - chain.base <= CHAIN_LENGTH and walk(link, mailing - start) == end


def dice_for(seal: str, link: str, label: Raw, number: int) -> list[int]:
    named = [label["entry"], label["for"], label["unit"], label["count"]]

    def faces() -> Iterator[int]:
        for block in count():
            digest = hashlib.sha256(canonical("dice", [seal, link, named, block])).digest()
            yield from (byte % 6 + 1 for byte in digest if byte < _FAIR_BYTES)

    return list(islice(faces(), number))
