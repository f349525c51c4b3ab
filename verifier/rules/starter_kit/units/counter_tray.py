"""The counters that one scenario can draw on: the printed ones, and its own."""

from collections.abc import Iterator

from verifier.engine.codes import BAD_SCENARIO
from verifier.engine.entries import Raw
from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.codes import UNKNOWN_COUNTER
from verifier.rules.starter_kit.units.armament import Month
from verifier.rules.starter_kit.units.counters import NATIONS, Counter, Kind
from verifier.rules.starter_kit.units.own_counters import own_counter
from verifier.rules.starter_kit.units.printed import BAZOOKA, bazooka_for, counters_of
from verifier.text.prose import listing, quote, suggestion
from verifier.text.spelling import lowered


class CounterTray:
    def __init__(self, own: Raw, date: Month | None = None) -> None:
        self._written = {lowered(name): name for name in without_remarks(own)}
        self._own = {name: own[written] for name, written in self._written.items()}
        self._date = date
        self._made: dict[tuple[str | None, str], Counter] = {}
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
        tidy = lowered(name)
        if tidy not in self._own:
            return self._printed(nation, name, at)
        if (nation, tidy) not in self._made:
            raw = self._own[tidy]
            like = self._printed(nation, raw["like"], at) if "like" in raw else None
            self._made[nation, tidy] = own_counter(tidy, raw, like)
        return self._made[nation, tidy]

    def _printed(self, nation: str | None, name: str, at: Pointer) -> Counter:
        tidy, printed = lowered(name), counters_of(nation)
        if tidy == BAZOOKA:
            return printed[bazooka_for(self._date)]._replace(name=BAZOOKA)
        if counter := printed.get(tidy):
            return counter
        if nation is None and any(tidy in counters_of(each) for each in NATIONS):
            message = f'{quote(name)} needs a "nationality", since its side is not {listing(NATIONS, "or")}'
            fix = 'add "nationality" to the unit'
        else:
            hint = suggestion(name, [*self._own, *printed])
            message = f"there is no {nation + ' ' if nation else ''}counter {quote(name)}{hint}"
            fix = 'name a printed counter, or define this one under "counters"'
            if owners := [each for each in NATIONS if tidy in counters_of(each)]:
                fix = f'if it is {listing(owners, "or")}, say so with "nationality"; or {fix}'
        raise FaultError(UNKNOWN_COUNTER.fault(message, at).with_fix(fix, in_json=True))
