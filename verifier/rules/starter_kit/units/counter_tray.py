"""The counters that one scenario can draw on: the printed ones, and its own."""

from collections.abc import Iterator

from verifier.engine.codes import BAD_SCENARIO
from verifier.engine.entries import Raw
from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.codes import UNKNOWN_COUNTER
from verifier.rules.starter_kit.units.counters import (
    MMC_KINDS,
    NATIONS,
    WEAPON_KINDS,
    Counter,
    Kind,
    counters_of,
)
from verifier.text.prose import listing, quote, suggestion
from verifier.text.spelling import lowered


def _own_counter(name: str, raw: Raw) -> Counter:
    values = without_remarks(raw)
    kind, quality = Kind(values.pop("kind")), values.pop("class", "first-line")
    defaults: Raw = {"portage": 1, "repair": 1} if kind in WEAPON_KINDS else {}
    counter = Counter(name, kind, **{**defaults, **values})
    return counter._replace(
        quality=quality if kind in MMC_KINDS else "",
        broken_morale=counter.broken_morale or counter.morale,
        minimum_range=max(1, counter.minimum_range) if kind == Kind.MORTAR else 0,
    )


class CounterTray:
    def __init__(self, own: Raw) -> None:
        self._written = {lowered(name): name for name in without_remarks(own)}
        self._own = {name: _own_counter(name, own[written]) for name, written in self._written.items()}
        self._sound: set[tuple[str | None, str]] = set()

    def named(self, nation: str | None, name: str, at: Pointer = ()) -> Counter:
        """Raises FaultError unless the nation has this counter, and all that it could become."""
        counter = self._find(nation, name, at)
        unseen = [counter]
        for each in unseen:  # it grows as the chain is followed
            if self._own and (nation, each.name) not in self._sound:
                unseen += (found for found in self._successors(nation, each, at) if found not in unseen)
        self._sound.update((nation, each.name) for each in unseen)
        return counter

    def leader_faults(self) -> Iterator[Fault]:
        """A leader can come about in play, so what replaces a printed one must be sound though unused."""
        for name, written in self._written.items():
            if (printed := counters_of(None).get(name)) and printed.kind == Kind.LEADER:
                at = ("counters", written)
                try:
                    if self.named(None, name, at).kind != Kind.LEADER:
                        yield BAD_SCENARIO.fault(f"{quote(written)} replaces a leader, so it must be one", at)
                except FaultError as error:
                    yield from error.faults

    def _successors(self, nation: str | None, counter: Counter, at: Pointer) -> list[Counter]:
        found = []
        for name, kind in ((counter.half_squad, Kind.HALF_SQUAD), (counter.replacement, counter.kind)):
            if name is not None:
                found.append(self._find(nation, name, at))
                if found[-1].kind != kind:
                    written = quote(self._written.get(counter.name, counter.name))
                    message = f"the counter {written} would become {quote(name)}, which is not a {kind}"
                    raise FaultError(BAD_SCENARIO.fault(message, at))
        return found

    def _find(self, nation: str | None, name: str, at: Pointer) -> Counter:
        tidy, printed = lowered(name), counters_of(nation)
        if counter := self._own.get(tidy) or printed.get(tidy):
            return counter
        if nation is None and any(tidy in counters_of(each) for each in NATIONS):
            message = f'{quote(name)} needs a "nationality", since its side is not {listing(NATIONS, "or")}'
            fix = 'add "nationality" to the unit'
        else:
            hint = suggestion(name, [*self._own, *printed])
            message = f"there is no {nation + ' ' if nation else ''}counter {quote(name)}{hint}"
            fix = 'name a printed counter, or define this one under "counters"'
        raise FaultError(UNKNOWN_COUNTER.fault(message, at).with_fix(fix))
