"""The roll for one close combat attack."""

from collections.abc import Sequence
from typing import ClassVar

from verifier.engine.entries import Raw
from verifier.engine.owed import Outcome
from verifier.engine.position import ids
from verifier.rules.starter_kit.aftermath import Aftermath, Scene
from verifier.rules.starter_kit.close_combat.odds import EVEN, Odds, as_fighter, odds_of
from verifier.rules.starter_kit.codes import OUT_OF_ORDER
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.leader_creation import CREATING_ROLL, LeaderCreation
from verifier.rules.starter_kit.pieces import MAY_BE_HARMED, MAY_BE_REDUCED, Piece
from verifier.rules.starter_kit.records import Brawl, Fighter
from verifier.rules.starter_kit.selection import select
from verifier.rules.starter_kit.throws import Dice, Reading, Results, Term, Throw, sum_text, total, words

_NO_EFFECT = "-"
_COLUMNS_IN_DOUBT = 3  # what halving a side, or breaking it, can be worth


class Assault(Throw):
    purposes = ("close-combat", "cc", "attack")
    claimable: ClassVar = words(
        eliminated="kill killed dead kia", reduced="cr casualty-reduction"
    ) | dict.fromkeys((_NO_EFFECT, "no-effect", "miss"), _NO_EFFECT)

    def __init__(
        self, game: Firefight, brawl: Brawl, attackers: Sequence[Piece], defenders: Sequence[Piece]
    ) -> None:
        subject = (
            f"the close combat attack of {ids(attackers)} on {ids(defenders)} in {game.names[brawl.place]}"
        )
        super().__init__(game, attackers, subject)
        self.brawl, self.defenders = brawl, defenders
        self.affects = defenders
        self.is_ambushed = self.dies_with_units = brawl.ambusher not in (None, self.side)
        self.uncertain = self._may_be_refigured = self._may_be_worse = False

    def is_uncertain(self) -> bool:
        return self._may_be_refigured or self._leeway() > 0

    def _leeway(self) -> int:
        """By how much the players' sum may differ from ours, through rolls that the log does not show."""
        changed = self._awaits_ambusher() or any(unit.doubts for unit in (*self.units, *self.defenders))
        return (self.uncertain or self.brawl.ambush_unknown) + _COLUMNS_IN_DOUBT * changed

    def _awaits_ambusher(self) -> bool:
        """Whether it is not yet known who survives to make this reply."""
        return self.is_ambushed and any(
            ticket != self.ticket
            for ticket in self.game.owed.tickets_concerning(self.units)
            if self._may_harm(ticket)
        )

    def _may_harm(self, ticket: int) -> bool:
        roll = self.game.owed.rolls[ticket]
        return roll.side != self.side or roll.purposes != self.purposes

    def _attackers(self) -> list[Fighter]:
        """Casualties strike back in full, unless they were ambushed."""
        if self.is_ambushed:
            return [as_fighter(unit) for unit in self.units if not unit.is_lost]
        return [self.brawl.before.get(unit) or as_fighter(unit) for unit in self.units]

    def _defenders(self) -> list[Fighter]:
        return [self.brawl.before.get(unit) or as_fighter(unit) for unit in self.defenders]

    def odds(self) -> Odds:
        return odds_of(self._attackers(), self._defenders())

    def terms(self) -> list[Term]:
        attackers, defenders, ambusher = self._attackers(), self._defenders(), self.brawl.ambusher
        leaders = [(each.leadership, f"leader {each.unit.id}") for each in attackers if len(attackers) > 1]
        return [
            min([*leaders, (0, "")]),
            (int(any(each.exhausted for each in attackers)), "by CX"),
            (-any(each.exhausted for each in defenders), "against CX"),
            (-2 * all(each.broken for each in defenders), "against broken"),
            (0 if ambusher is None else 1 if self.is_ambushed else -1, "ambush"),
        ]

    def read(self, dice: Dice) -> Reading:
        odds, terms = self.odds(), self.terms()
        final = sum(dice) + total(terms)
        results: Results = ("eliminated",) if final < odds.kill_number else (_NO_EFFECT,)
        if final == odds.kill_number:
            fatal = all(unit.kind in ("half-squad", "crew") for unit in self.defenders)
            results = ("reduced", "eliminated") if fatal and len(self.defenders) == 1 else ("reduced",)
        said = "no effect" if results[0] == _NO_EFFECT else results[0]
        return Reading(results, f"{odds.working}\n{sum_text(dice, terms)}: {said}")

    def _creator(self, dice: Dice) -> Piece | None:
        return (
            next((unit for unit in self.units if unit.is_mmc), None) if sum(dice) == CREATING_ROLL else None
        )

    def outcome(self, dice: Dice, claims: Raw) -> Outcome:
        self._may_be_refigured = bool(self._creator(dice)) and self.read(dice).results[0] != "eliminated"
        leeway = 0 if "result" in claims else self._leeway()
        self._may_be_worse = (
            bool(leeway) and sum(dice) + total(self.terms()) - leeway <= self.odds().kill_number
        )
        outcome = super().outcome(dice, claims)
        reply = self.brawl.resolved.get(self.game.opponent(self.side))
        if self.brawl.ambusher != self.side or not reply or self.brawl.disorder_reported:
            return outcome
        message = (
            f"{self.subject} is rolled after the enemy's of entry {reply}, but {self.side} made an ambush, "
            "so its attacks come first and only survivors reply"
        )
        return outcome._replace(faults=[OUT_OF_ORDER.fault(message), *outcome.faults])

    def play(self, dice: Dice, results: Results) -> None:
        game, creator = self.game, self._creator(dice)
        brawl = self.brawl
        if dice and brawl.ambusher == self.side and game.opponent(self.side) in brawl.resolved:
            if brawl.disorder_reported:
                game.not_checked("attacks out of order in an ambush, beyond the first")
            brawl.disorder_reported = True
        brawl.resolved.setdefault(self.side, self.entry)
        waits = self._may_be_refigured and results == self.read(dice).results
        if creator:
            below = max(0, EVEN - self.odds().kill_number) * game.options.get("leader_creation_odds", False)

            def joined(leader: Piece | None) -> None:
                if leader:
                    self._take_in(leader, creator)
                if waits:
                    self._inflict(self.read(dice).results[0])

            sequel = f"the 2 is now played: {self.odds().working}; a new leader adds 1 FP and his modifier"
            LeaderCreation(game, creator, brawl.place, [(-below, "odds")], joined, sequel * waits).owe()
        if not waits:
            self._inflict(results[0])

    def _take_in(self, leader: Piece, creator: Piece) -> None:
        self.units = [*self.units, leader]
        self.brawl.attacking[leader] = self.entry
        if creator in self.brawl.attacked and creator not in self.brawl.missed:
            self.game.not_checked("the effect of a new leader on an enemy attack that was declared before")
            self.game.cast_doubt([leader], MAY_BE_HARMED)

    def _inflict(self, result: str) -> None:
        game, brawl = self.game, self.brawl
        if self._may_be_worse and result != "eliminated":
            self.lapse()
        elif result == _NO_EFFECT:
            brawl.missed.update(self.defenders)
        if result == _NO_EFFECT:
            return
        targets = [unit for unit in self.defenders if not unit.is_lost]
        for unit in targets:
            brawl.before.setdefault(unit, as_fighter(unit))
        aftermath = Aftermath(game, Scene(brawl.place, then=brawl.settle), leader_loss=False)

        def strike(chosen: Sequence[Piece] | None) -> None:
            for unit in chosen or ():
                (aftermath.kill if result == "eliminated" else aftermath.reduce)(unit)
            aftermath.release()

        select(game, targets, len(targets) if result == "eliminated" else 1, "casualty reduction", strike)

    def lapse(self) -> None:
        self.game.cast_doubt(self.defenders, MAY_BE_HARMED, MAY_BE_REDUCED)
