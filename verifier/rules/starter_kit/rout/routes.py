"""Where a rout may go. Any search here can raise `SearchTooLongError`."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

from verifier.engine.position import doing
from verifier.engine.routes import Mover, Step, Token, routes, sum_of_charges
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, distance, neighbours
from verifier.prose import halves, listing
from verifier.rules.starter_kit.codes import ROUT_PATH
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.movement.infantry import infantry_charges
from verifier.rules.starter_kit.pieces import Piece
from verifier.rules.starter_kit.records import Flight
from verifier.rules.starter_kit.rout.danger import Danger, is_unsure, menace
from verifier.rules.starter_kit.stacking import overstacking

_ALLOWANCE, _WOUNDED_ALLOWANCE = 12, 6
_FULL_STACK = 3

# Short of any shelter; in one that it could have ignored; in the one that it had to make for.
EXPOSED, RESTING, SHELTERED = range(3)


class Fleeing(NamedTuple):
    seen: frozenset[Hex]  # the enemy hexes
    stage: int


class Flee(Mover[Piece]):
    game: Firefight
    points = "MF"

    def __init__(self, game: Firefight, units: Sequence[Piece], earlier: Flight | None = None) -> None:
        super().__init__(game, units)
        self.danger = Danger(game, units[0])
        self.allowance = _WOUNDED_ALLOWANCE if any("wounded" in unit.marks for unit in units) else _ALLOWANCE
        self._blind = False  # to enemies that it did not see at the start
        self.rests_on_doubt = False  # a shelter would bind it, but for a unit in doubt
        self.spent = earlier.spent if earlier else 0
        self.start: Fleeing
        # The woods and buildings that it may make for, and whether it is bound to each.
        self.goals: dict[Hex, bool] = {}
        if earlier:
            self.start, self.goals = Fleeing(earlier.seen, earlier.stage), earlier.goals
        else:
            self.start = Fleeing(self.danger.seen_from(game.hex_of(units[0])), EXPOSED)
            self._choose_goals()

    @property
    def is_free(self) -> bool:
        """Whether any hex will do, since no shelter in reach binds it."""
        return not any(self.goals.values())

    def ceiling(self) -> int:
        return self.allowance - self.spent

    def _search(self) -> Iterator[list[Step]]:
        for cost, steps in self.game.judging_budget.spend_on(routes(self)):
            if cost > self.ceiling():
                return
            if steps:
                yield steps

    def _choose_goals(self) -> None:
        game, origin, known = self.game, self.origin, self.start.seen
        assert origin is not None
        self.goals = {}
        goals: dict[Hex, bool] = {}
        building, nearest = game.ground.building(origin), None
        for steps in self._search():
            place, cost = steps[-1].hex, sum([step.cost for step in steps])
            if nearest is not None and cost > nearest:
                break
            assert place is not None
            safe = all(distance(place, enemy) > 1 for enemy in steps[-1].state.seen)
            if game.ground.terrain(place).blocks and place != origin and safe and place not in goals:
                farther = all(distance(place, enemy) > distance(origin, enemy) for enemy in known)
                goals[place] = farther and place not in building and not self._may_be_closed(steps)
                nearest = cost if goals[place] else nearest
        self.goals = goals

    def _may_be_closed(self, steps: Sequence[Step]) -> bool:
        """Whether a unit in doubt may bar the way, or fill a hex of it."""
        stacks = [self.game.position.at(step.hex) for step in steps if step.hex is not None]
        crowded = any(len(stack) >= _FULL_STACK and any(unit.doubts for unit in stack) for stack in stacks)
        closed = crowded or self.may_be_barred(steps)
        self.rests_on_doubt |= closed
        return closed

    def may_be_barred(self, steps: Sequence[Step]) -> bool:
        route = [place for place in (self.origin, *(step.hex for step in steps)) if place is not None]
        return bool(self.danger.doubtful) and self.danger.might_bar(route)

    def step(self, here: Hex | None, state: Fleeing, token: Token) -> Step:
        assert here is not None
        assert not isinstance(token, str)
        game = self.game
        charges = infantry_charges(game, here, token)
        fault = self._fault(here, state, token)
        seen = state.seen if fault or self._blind else state.seen | self.danger.seen_from(token)
        stage = state.stage if game.ground.terrain(token).blocks else EXPOSED
        if token in self.goals:
            stage = max(stage, SHELTERED if self.goals[token] else RESTING)
        cost = sum([cost for cost, _ in charges])
        return Step(token, token, Fleeing(seen, stage), cost, charges, (fault,) if fault else ())

    def _fault(self, here: Hex, state: Fleeing, there: Hex) -> Fault | None:
        game = self.game
        if there in game.position.stacks:
            enemies = [
                unit
                for unit in game.position.enemies_at(there, self.units[0].side)
                if not is_unsure(game, unit)
            ]
            if enemies:
                return self.held_by_enemy(there, enemies)
        for enemy in sorted(state.seen):
            before, after = distance(here, enemy), distance(there, enemy)
            if after < before:
                how = f"which is nearer to {self.danger.enemies_in(enemy)} (range {after}, from {before})"
                return self._breach(here, there, how)
            if after == before == 1:
                return self._breach(here, there, f"which is still next to {self.danger.enemies_in(enemy)}")
        if state.stage == SHELTERED and not game.ground.terrain(there).blocks:
            return self._breach(
                here, there, "though from its shelter it may go on only through woods or buildings"
            )
        return overstacking(game, there, self.units) if there in game.position.stacks else None

    def _breach(self, here: Hex, there: Hex, how: str) -> Fault:
        names = self.game.names
        message = f"{doing(self.units, 'rout')} from {names[here]} to {names[there]}, {how}"
        return ROUT_PATH.fault(message, hex=names[there])

    def overspent(self, steps: Sequence[Step]) -> Fault | None:
        cost = sum([step.cost for step in steps])
        if cost <= self.ceiling():
            return None
        earlier = f"{halves(self.spent)} (earlier) + " if self.spent else ""
        message = (
            f"{doing(self.units, 'spend')} {earlier}{sum_of_charges(self.game, steps)} = "
            f"{halves(self.spent + cost)} MF, but a rout has {halves(self.allowance)}"
        )
        return ROUT_PATH.fault(message)

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        if not steps:
            return ROUT_PATH.fault(f"{doing(self.units, 'end')} the rout where it began")
        if fault := self.overspent(steps):
            return fault
        if steps[-1].state.stage != EXPOSED or self.is_free:
            return None
        return ROUT_PATH.fault(
            f"{doing(self.units, 'end')} the rout in {self.where(steps)}, but {self.duty()}"
        )

    def where(self, steps: Sequence[Step]) -> str:
        assert steps[-1].hex is not None
        return self.game.names[steps[-1].hex]

    def duty(self) -> str:
        bound = listing((self.game.names[place] for place in sorted(self.goals) if self.goals[place]), "or")
        return f"must make for the nearest woods or building, {bound}"

    def _after(self, steps: Sequence[Step]) -> Self:
        """The same rout, taken up from the end of these steps."""
        rest = copy(self)
        rest.origin, rest.start = steps[-1].hex, steps[-1].state
        rest.spent += sum(step.cost for step in steps)
        return rest

    def is_on_course(self, steps: Sequence[Step]) -> bool:
        """Whether these steps could be the start of a legal rout."""
        if self.is_free or steps[-1].state.stage != EXPOSED:
            return True
        return any(more[-1].state.stage != EXPOSED for more in self._after(steps)._search())

    def follow(self, hexes: Sequence[Token]) -> list[Step]:
        here, state, steps = self.origin, self.start, []
        for there in hexes:
            steps.append(self.step(here, state, there))
            here, state = steps[-1].hex, steps[-1].state
        return steps

    def follows_what_it_sees(self, steps: Sequence[Step], *, may_stop_short: bool) -> bool:
        """Whether it set out rightly by what it could see, and chose afresh if it met another enemy."""
        hexes, seen = [step.token for step in steps], self.start.seen
        if steps[-1].state.seen == seen and not may_stop_short:
            return False
        blind = copy(self)
        blind._blind = True
        if not self.spent:
            blind._choose_goals()
        for count, step in enumerate(steps, 1):
            if step.state.seen != seen and blind.is_on_course(blind.follow(hexes[:count])):
                rest = self._after(steps[:count])
                rest.start = rest.start._replace(stage=EXPOSED)
                rest._choose_goals()
                later = rest.follow(hexes[count:])
                if rest.is_free or (later and later[-1].state.stage != EXPOSED):
                    return True
                if may_stop_short and (not later or rest.is_on_course(later)):
                    return True
            seen = step.state.seen
        return may_stop_short and blind.is_on_course(blind.follow(hexes))

    def destinations(self) -> dict[Hex, list[Step]]:
        """Where a full rout may end, and survive."""
        found: dict[Hex, list[Step]] = {}
        for steps in self._search():
            place = steps[-1].hex
            assert place is not None
            ends = self.is_free or steps[-1].state.stage != EXPOSED
            if ends and place != self.origin and not menace(self.game, self.units[0], place):
                found.setdefault(place, steps)
        return dict(sorted(found.items()))

    def crawls(self) -> list[Hex]:
        """Where a low crawl may end, and survive."""
        assert self.origin is not None
        beside = [place for place in sorted(neighbours(self.origin)) if place in self.game.names]
        return [
            place
            for place in beside
            if not (steps := self.follow([place]))[0].faults
            and not menace(self.game, self.units[0], place)
            and self.is_on_course(steps)
        ]

    def choices(self, meant: Token | None = None) -> tuple[str, dict[str, list[str]]]:
        """The legal destinations, in words and as facts; no words if there is none.

        The way to the hex that was `meant` is spelt out, if another path than the player's leads there.
        """
        names, ends = self.game.names, self.destinations()
        crawls = [] if self.spent else [place for place in self.crawls() if place not in ends]
        facts = {
            "destinations": [names[place] for place in ends],
            "low_crawl": [names[place] for place in crawls],
        }
        # A long list is cut short, so the nearest come first.
        order = sorted(ends, key=lambda place: (len(ends[place]), place != meant))
        by = {
            place: " ".join(self.where([step]) for step in ends[place][:-1])
            for place in ends
            if place == meant
        }
        words = [names[place] + (f" (by {by[place]})" if by.get(place) else "") for place in order]
        ways = [
            f"{verb} to {listing(places, 'or')}"
            for verb, places in (("rout", words), ("low crawl", facts["low_crawl"]))
            if places
        ]
        return ", or ".join(ways), facts
