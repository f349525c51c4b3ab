"""Entries by which a player gives something up: a rate of fire, an interdiction, a unit."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import Units
from verifier.engine.position import doing, ids
from verifier.engine.ruling import Ruling
from verifier.rules.starter_kit.entries import Action
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import Piece
from verifier.rules.starter_kit.rout.duties import plights
from verifier.rules.starter_kit.rout.interdiction import INTERDICTION
from verifier.rules.starter_kit.selection import SelectRuling, selection_for


class _ForgoRateRuling(Ruling):
    def __init__(self, game: Firefight, weapons: Sequence[Piece]) -> None:
        self.game, self.weapons, self.side = game, weapons, weapons[0].side
        if without := [weapon for weapon in weapons if weapon not in game.phase.kept_rate]:
            message = f"{doing(without, 'give')} up a rate of fire, but none was kept in this phase"
            self.faults = [NOT_DUE.fault(message, ("units",))]

    def apply(self) -> None:
        for weapon in self.weapons:
            if give_up := self.game.phase.kept_rate.pop(weapon, None):
                give_up()

    def workings(self) -> Iterator[str]:
        yield f"{doing(self.weapons, 'are', 'is')} marked as fired, and will count towards residual fire"


class _ForgoInterdictionRuling(Ruling):
    def __init__(self, game: Firefight, units: Sequence[Piece]) -> None:
        self.game, self.units, self.side = game, units, game.opponent(units[0].side)
        rolls = game.owed.rolls
        self.tickets = [
            each for each in game.owed.tickets_concerning(units) if INTERDICTION in rolls[each].purposes
        ]
        self.is_unjudged = not self.tickets and game.phase.unsure and game.now.phase == "rout"
        if not (self.tickets or self.is_unjudged):
            self.faults = [
                NOT_DUE.fault(f"an interdiction of {ids(units)} is declined, but none is owed", ("units",))
            ]

    def apply(self) -> None:
        if self.is_unjudged:
            self.game.not_checked("whether an interdiction that is declined was due")
        for ticket in self.tickets:
            self.game.owed.drop_roll(ticket)
            self.game.moot_when_lost.pop(ticket)()

    def workings(self) -> Iterator[str]:
        return (f"{self.game.owed.rolls[ticket].named} is declined" for ticket in self.tickets)


def judge_forgo(game: Firefight, entry: Action) -> Ruling:
    units = game.units_on_map(entry.units)
    return (
        _ForgoInterdictionRuling(game, units)
        if entry.others == (INTERDICTION,)
        else _ForgoRateRuling(game, units)
    )


class _LoseRuling(Ruling):
    def __init__(self, game: Firefight, units: Sequence[Piece]) -> None:
        self.game = game
        self.named = units
        self.actors = self.units = [unit for unit in units if not unit.is_lost]
        cornered = list(plights(game, self.units)) if game.now.phase == "rout" else []
        self.unjudged = [
            *(
                unit
                for unit in self.units
                if unit.in_doubt or unit in game.unsettled or unit.kind in ("vehicle", "gun")
            ),
            *(plight.unit for plight in cornered if plight.unjudged),
        ]
        allowed = {*self.unjudged, *(plight.unit for plight in cornered if plight.is_fatal)}
        ways = {plight.unit: f"; it could {plight.ways}" for plight in cornered if plight.ways}
        self.faults = [
            NOT_DUE.fault(
                f"{unit.id} is lost, but no result calls for that{ways.get(unit, '')}",
                ("units",),
                unit=unit.id,
            )
            for unit in self.units
            if unit not in allowed and not game.owed.tickets_concerning([unit])
        ]

    def apply(self) -> None:
        if self.unjudged:
            self.game.not_checked("whether a loss was due")
        self.game.eliminate(self.units)
        self.game.phase.done.update({(unit, "lose"): self.game.entry for unit in self.named})

    def workings(self) -> Iterator[str]:
        yield f"{doing(self.units, 'are', 'is')} lost" if self.units else "the loss has already been taken"


def _may_be_restated(game: Firefight, unit: Piece) -> bool:
    """A loss may be written down once, in its own phase; at any time, if a phase's end caused it."""
    fresh = (unit.eliminated_at or 0) > game.phase.opened and (unit, "lose") not in game.phase.done
    return fresh or bool(unit.eliminated_for)


def _is_fatal(selection: str, chosen: Sequence[Piece]) -> bool:
    cause = selection.rpartition(" for ")[2]
    reduces = "reduction" in cause or "K/" in cause
    return "KIA" in cause or (reduces and all(unit.kind in ("half-squad", "crew") for unit in chosen))


def judge_loss(game: Firefight, entry: Units) -> Ruling:
    """Results are played without being asked, so this mostly says again what has happened."""
    units = game.units_named(entry.units, eliminated=True)
    game.units_named([unit.id for unit in units if not _may_be_restated(game, unit)])
    ticket = selection_for(game, units)
    if ticket is not None and _is_fatal(game.owed.rolls[ticket].subject, units):
        return SelectRuling(game, entry)
    return _LoseRuling(game, units)
