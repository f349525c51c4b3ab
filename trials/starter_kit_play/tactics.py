"""One side's view of the field in one phase: where it wants to be, and what it has to fear."""

from verifier.hexes.coordinates import distance

DANGEROUS_RANGE = 7
_GUARD_RANGE = 5  # a defender this near an objective is already doing its job


class Tactics:
    def __init__(self, game, side):
        self.game, self.side = game, side
        self.enemies = [
            place
            for place in sorted(game.position.stacks)
            if any(unit.is_infantry and unit.in_good_order for unit in game.position.enemies_at(place, side))
        ]
        self._lines = {}

    def lines_to(self, place):
        """The enemy's lines of sight to a hex."""
        if place not in self._lines:
            near = (held_hex for held_hex in self.enemies if 0 < distance(held_hex, place) <= DANGEROUS_RANGE)
            sights = (self.game.sight(held_hex, place) for held_hex in near)
            self._lines[place] = [sight for sight in sights if not sight.block]
        return self._lines[place]

    def danger(self, place):
        """Roughly, in hexes of progress that it is worth giving up to stay out of it."""
        tem = self.game.ground.terrain(place).tem
        return sum(
            (1.5 if sight.range == 1 else 1 if sight.range <= 4 else 0.6)
            / (1 + 1.5 * (max(tem, bool(sight.cover)) + sight.hindrance))
            for sight in self.lines_to(place)
        )

    def worth(self, place, goal, units):
        """Of ending a move in a hex."""
        ground = self.game.ground
        cover = 0.3 * ground.terrain(place).tem
        if place in ground.hedges_of:
            cover += 0.4
        crowd = sum(unit.is_mmc and unit not in units for unit in self.game.position.at(place))
        progress = 0 if goal is None else -distance(place, goal)
        if place == goal:
            progress = 1.5
        return progress + cover - 0.5 * crowd - 0.55 * self.danger(place)

    def goal(self, units):
        """The hex that a stack makes for; None if it should hold its ground."""
        game, victory, unit = self.game, self.game.victory, units[0]
        here = min(unit.deployment.area) if unit.hex is None else unit.hex

        def nearest(places):
            return min(places, key=lambda place: (distance(here, place), place), default=None)

        if all(each.is_leader for each in units):
            shaken = [each.hex for each in game.forces.broken if each.side == self.side and not each.in_melee]
            squads = [
                each.hex
                for stack in game.position.stacks.values()
                for each in stack
                if each.side == self.side and each.is_mmc
            ]
            if squads:
                return nearest([place for place in shaken if distance(here, place) <= 6] or squads)
        objectives = [place for group in victory.owners for place in group]
        wanted = [
            place for group in victory.owners if victory.controller(group) != self.side for place in group
        ]
        if exits := victory.exits(self.side):
            return nearest(wanted or exits)
        if not objectives:
            return nearest(self.enemies or game.names)
        if here in objectives and any(distance(here, held_hex) <= 2 for held_hex in self.enemies):
            return None
        held_hex = nearest(objectives)
        needed = unit.deployment.arrives or distance(here, held_hex) > _GUARD_RANGE
        return nearest(wanted) if wanted else held_hex if needed else None
