"""How the replay stood after each observation, so that a change which makes no difference is given up."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from verifier.judging.draft import Draft
from verifier.vassal.importer.costs import Charge

Roles = frozenset[tuple[str, str, str]]  # a unit's id, the type of an entry, and the key that names it there


class Snapshot(NamedTuple):
    entries: int
    roles: Roles  # in this phase, since a try may leave no other trace
    units: dict[str, object]
    rest: object  # the phase and the ground
    is_owing: bool
    waiting: int  # drags that are not yet played

    def agrees(self, other: "Snapshot", unit_ids: Collection[str]) -> bool:
        """About these units; or about all, if none is given."""
        if self.is_owing or other.is_owing or (self.waiting, self.rest) != (other.waiting, other.rest):
            return False
        unit_ids = unit_ids or self.units
        if any(name in unit_ids for name, *_ in self.roles ^ other.roles):
            return False
        return all(self.units.get(each) == other.units.get(each) for each in unit_ids)


class Snapshots:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._game = draft, draft.game
        self._reading = draft.rules.board_reading()
        self._snapshots: dict[int, Snapshot] = {}  # by observation

    def state_of(self, unit_id: str) -> object:
        """As far as it could decide how an action is read."""
        game, unit = self._game, self._game.position.units[unit_id]
        carried, progress = tuple(self._reading.carried_by(unit)), game.progress.get(unit, ())[1:]
        return game.now, unit.hex, unit.status, unit.marks, unit.details(), carried, progress

    def record(self, index: int, waiting: int) -> None:
        game, entries, before = self._game, len(self._draft.written), self._snapshots.get(index - 1)
        if before and before.entries == entries:
            self._snapshots[index] = before._replace(waiting=waiting)
            return
        owing = {unit.id for duty in game.owed.duties for unit in duty.debtors()}
        units: dict[str, object] = {
            name: (self.state_of(name), name in owing) for name in game.position.units
        }
        rest = game.now, game.details()
        self._snapshots[index] = Snapshot(
            entries, self._roles(before), units, rest, bool(game.owed.rolls), waiting
        )

    def _roles(self, before: Snapshot | None) -> Roles:
        roles, units = set(before.roles if before else ()), self._game.position.units
        for entry in self._draft.written[before.entries if before else 0 :]:
            if entry["type"] == "phase":
                roles.clear()
            elif entry["type"] != "roll":
                for key, value in entry.items():
                    words = value if isinstance(value, list) else [value]
                    named = (each for each in words if isinstance(each, str) and each in units)
                    roles.update((each, entry["type"], key) for each in named)
        return frozenset(roles)

    def after(self, index: int) -> Snapshot:
        return self._snapshots[index]

    def before(self, charge: Charge) -> dict[int, Snapshot]:
        return {index: each for index, each in self._snapshots.items() if index < charge.observation}

    def forget(self, observations: Iterable[int]) -> None:
        """Each only once the next is forgotten too, since that may be read again."""
        for index in observations:
            self._snapshots.pop(index - 1, None)
