"""A shot's sight and modifiers, the claims made about them, and claims to the advantage."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_TARGET, OPEN_RULE, ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.position import doing, ids
from verifier.engine.ruling import Ruling, Stray, Truth, claim_faults, out_of_turn, wrong_claims
from verifier.findings import Fault, FaultError
from verifier.maps.hexmap import hexside_named, without_remarks
from verifier.prose import listing
from verifier.rules.starter_kit.codes import AGREED_SIGHT, HEDGE_ADVANTAGE, NO_LOS
from verifier.rules.starter_kit.cover import Reading, Shot, contested_hedges, cover_of, describe_line
from verifier.rules.starter_kit.entries import Advantage, Fire
from verifier.rules.starter_kit.firefight import FIRE_PHASES, IN_DOUBT, Firefight
from verifier.rules.starter_kit.firers import FireGroup
from verifier.rules.starter_kit.ground import ORCHARD, WOODS
from verifier.rules.starter_kit.pieces import Piece
from verifier.rules.starter_kit.sight import Sight, sight_between

_ATTACKER_PHASES = ("prep-fire", "advancing-fire")
_DEFENDER_PHASES = ("movement", "defensive-fire")


class FireRuling(Ruling):
    timed = True

    def __init__(self, game: Firefight, fire: Fire) -> None:
        self.game, self.fire = game, fire
        self.group = group = FireGroup(game, game.units_on_map(fire.units))
        self.actors = group.units
        side = group.units[0].side
        target = game.hex_named(fire.target, ("target",))
        self.subject = (
            f"{doing(group.units, 'fire')} from {listing(game.names[place] for place in group.hexes)} at "
            f"{game.names[target]}"
        )
        at_movers = game.now.phase == "movement" and side != game.now.side
        targets = [
            unit for unit in game.position.enemies_at(target, side) if not at_movers or unit in game.moving
        ]
        if not targets and (at_movers or group.weapon != "mortar"):  # a mortar may range in on an empty hex
            raise FaultError(NO_TARGET.fault(f"{self.subject}, {self._no_target(at_movers)}", ("target",)))
        self.measured = {
            place: sight_between(game.ground, place, target, game.parked_in) for place in group.hexes
        }
        self.lines = {place: self._agreed(sight) for place, sight in self.measured.items()}
        clear = {place: sight for place, sight in self.lines.items() if not sight.block}
        self.shot = Shot(side, group.weapon, target, clear, targets, at_movers)
        self.reading = Reading(None, game.options.get("broken_behind_hedge", False))
        self.truths = self._truths(self.reading)
        self.unjudged = [f"claims of {key}" for key in without_remarks(fire.claims) if key not in self.truths]
        self.stray = self._out_of_turn()
        self.faults = [*group.faults(target), *self._claim_faults(), *self._remarks()]

    def _no_target(self, at_movers: bool) -> str:
        game = self.game
        if not at_movers:
            return "where there is no enemy unit"
        moving = listing(f"{unit.id} in {game.where(unit)}" for unit in game.moving) or "none yet"
        return f"but in the movement phase only the units now moving can be fired at: {moving}"

    def _agreed(self, sight: Sight) -> Sight:
        if self.fire.sight == "blocked" and not sight.block:
            return sight._replace(terrain_block="what the players found on the board")
        return sight._replace(terrain_block=None) if self.fire.sight == "clear" else sight

    def _out_of_turn(self) -> Stray | None:
        game, units = self.game, self.group.units
        attacking = units[0].side == game.now.side
        phases: tuple[str, ...] = _ATTACKER_PHASES if attacking else _DEFENDER_PHASES
        side = game.opponent(game.now.side) if game.now.phase in _DEFENDER_PHASES else game.now.side
        # Vehicles fire, and charges are placed, in their own movement phase too.
        if attacking and game.now.phase == "movement" and (units[0].is_vehicle or self.group.weapon == "dc"):
            phases, side = FIRE_PHASES, game.now.side
        return out_of_turn(game, units, "fire", phases, side)

    def _truths(self, reading: Reading) -> dict[str, Truth]:
        """The right value of each claim that can be judged."""
        game, shot = self.game, self.shot
        if not shot.lines:
            return {"los": Truth(False, f"blocked by {self._blocks()}")}
        ranges = [sight.range for sight in self.lines.values()]
        claimed_range = self.fire.claims.get("range")
        worst = max((sight.hindrances for sight in shot.lines.values()), key=len)
        truths = {
            "los": Truth(True, "nothing blocks the line"),
            "range": Truth(claimed_range if claimed_range in ranges else max(ranges)),
            "hindrance": Truth(len(worst), ", ".join(worst) or "nothing hinders the line"),
        }
        if self._on_a_covered_road():
            return truths
        cover = cover_of(game, shot, reading)
        truths["tem"] = Truth(cover.tem, cover.why)
        if shot.at_movers and any(unit.in_doubt for unit in shot.targets):  # they may be pinned
            return truths
        truths["ffmo"] = Truth(cover.ffmo, cover.ffmo_why)
        if self._has_one_drm():
            terms = [
                (cover.tem, "TEM"),
                (0 if shot.weapon == "dc" else len(worst), "hindrance"),
                *self.group.modifiers(list(shot.lines)),
                (-self._ffnam(), "FFNAM"),
                (-cover.ffmo, "FFMO"),
            ]
            working = ", ".join(f"{amount:+} {reason}" for amount, reason in terms if amount)
            truths["drm"] = Truth(sum(amount for amount, _ in terms), working or "no modifier applies")
        return truths

    def _blocks(self) -> str:
        return listing(dict.fromkeys(sight.block for sight in self.lines.values() if sight.block))

    def _on_a_covered_road(self) -> bool:
        """A mover's cover on a road through trees turns on how the line meets the drawing."""
        ground, target = self.game.ground, self.shot.target
        by_road = self.shot.at_movers and ground.road_between(self.game.approach.source, target)
        return by_road and ground.terrain(target) in (WOODS, ORCHARD)

    def _has_one_drm(self) -> bool:
        """Not so for a mortar, which rolls twice, for armour, or for a flamethrower's bearer among others."""
        pieces = (*self.group.units, *self.shot.targets)
        return not (
            self.shot.weapon == "mortar"
            or any(unit.is_vehicle or (unit.is_leader and unit.in_doubt) for unit in pieces)
            or any(weapon.counter.kind == "ft" for unit in self.shot.targets for weapon in unit.weapons)
        )

    def _ffnam(self) -> bool:
        return self.shot.at_movers and any(
            "pinned" not in unit.marks and (unit.status == "broken" or not self.game.approach.assault)
            for unit in self.shot.targets
        )

    def _claim_faults(self) -> Iterator[Fault]:
        claims, advantages = self.fire.claims, self.game.advantages
        wrong = wrong_claims(claims, self.truths)
        hedges = contested_hedges(self.shot)
        disputed: list[str] = []
        if wrong and hedges:
            others = [self._truths(self.reading._replace(firer_holds=holds)) for holds in (True, False)]
            disputed = [key for key in wrong if any(claims[key] == other[key].value for other in others)]
        yield from claim_faults(
            self.subject, claims, self.truths, [key for key in wrong if key not in disputed]
        )
        if disputed and not advantages.in_doubt.isdisjoint(hedges):
            self.unjudged.append(IN_DOUBT)
            return
        for fault in claim_faults(self.subject, claims, self.truths, disputed, HEDGE_ADVANTAGE):
            history = "; ".join(map(advantages.history, hedges))
            # A group loses the TEM only if it holds every hedge, so one that it lacks is the one in dispute.
            hedge = next((each for each in hedges if advantages.holder(each) != self.shot.side), hedges[0])
            yield fault._replace(
                message=f"{fault.message}; {history}", facts={**fault.facts, **advantages.facts(hedge)}
            )

    def _remarks(self) -> Iterator[Fault]:
        fire, shot = self.fire, self.shot
        if not shot.lines:
            overruled = ', and "sight": "clear" cannot overrule a hedge' if fire.sight == "clear" else ""
            message = f"{self.subject} to no effect: the line is blocked by {self._blocks()}{overruled}"
            yield NO_LOS.fault(message, ("target",))
        if fire.sight == "blocked" or (fire.sight and shot.lines):
            block = next((sight.block for sight in self.measured.values() if sight.block), None)
            by_hexes = f"blocked by {block}" if block else "clear"
            message = (
                f"{self.subject}: the players found the line {fire.sight}; by hexes alone it is {by_hexes}"
            )
            yield AGREED_SIGHT.fault(message, ("sight",))
        if "result" in fire.claims and not fire.dice and shot.lines:
            yield ROLL_MISSING.fault(
                f"{self.subject}: a result is claimed with no dice", ("claims", "result")
            )
        if "broken_behind_hedge" not in self.game.options and "tem" in self.truths and contested_hedges(shot):
            actual, other = (cover_of(self.game, shot, Reading(None, kept)) for kept in (False, True))
            if (actual.tem, actual.ffmo) != (other.tem, other.ffmo):
                message = (
                    f"{self.subject}, where no unit is in Good Order: "
                    'with the option "broken_behind_hedge": true, '
                    f"the hedge would count (TEM {other.tem:+} and no FFMO; as it is, TEM {actual.tem:+})"
                )
                yield OPEN_RULE.fault(message, options=["broken_behind_hedge"])

    def apply(self) -> None:
        game, fire, group = self.game, self.fire, self.group
        for what in self.unjudged:
            game.not_checked(what)
        if group.weapon == "dc":
            game.not_checked("the placing of a demolition charge")
        if any(unit.is_vehicle for unit in (*group.units, *self.shot.targets)):
            game.not_checked("the range and effect of fire by or at vehicles")
        if game.now.phase == "prep-fire" and not self.stray:
            for unit in (*group.units, *group.holders):
                if not unit.is_weapon:
                    game.position.mark(unit, "prep-fire")
        game.last_targets = self.shot.targets
        if fire.dice or "result" in fire.claims:
            _note_result(game, self.shot.targets, fire.claims)
        elif self.shot.lines:
            subject = f"the fire of {ids(group.units)} at {game.names[self.shot.target]}"
            units = (*group.units, *self.shot.targets)
            game.owed.add_roll(
                OwedRoll(
                    game.entry,
                    self.shot.side,
                    units,
                    ("fire", "attack"),
                    2,
                    game.now.phase,
                    subject,
                    self._read,
                )
            )

    def _read(self, dice: tuple[int, ...], claims: Raw) -> Outcome:
        working = f"the roll is {sum(dice)}; the fire table is not checked"
        return Outcome((), working, lambda: _note_result(self.game, self.shot.targets, claims))

    def workings(self) -> Iterator[str]:
        game = self.game
        yield self.subject
        for place, sight in self.lines.items():
            yield describe_line(game, place, self.shot.target, sight)
        yield from map(game.advantages.history, contested_hedges(self.shot))
        if tem := self.truths.get("tem"):
            yield f"TEM: {tem.value:+} ({tem.working})"
        if ffmo := self.truths.get("ffmo"):
            yield f"FFMO: {'yes' if ffmo.value else 'no'} ({ffmo.working})"
        if drm := self.truths.get("drm"):
            yield f"all modifiers: {drm.value:+} ({drm.working})"
        yield "firepower and the result are not checked"


def _note_result(game: Firefight, targets: Sequence[Piece], claims: Raw) -> None:
    if "result" in claims:
        game.not_checked("claims of result")
        if "K" in claims["result"].upper():  # somebody is dead, with no further roll to show for it
            game.cast_doubt(targets)


class AdvantageRuling(Ruling):
    begins_play = False

    def __init__(self, game: Firefight, entry: Advantage) -> None:
        self.game = game
        self.side = game.side_named(entry.side, ("side",))
        self.hedge = hedge = hexside_named(game.grid, entry.hexside, ("hexside",))
        advantages = game.advantages
        self.state = advantages.history(hedge) if hedge in game.ground.hedges else "there is no hedge there"
        if advantages.holder(hedge) != self.side and hedge not in advantages.in_doubt:
            message = (
                f"the advantage at {game.grid.hexside_name(hedge)} is claimed for {self.side}, "
                f"but {self.state}"
            )
            self.faults = [Fault(HEDGE_ADVANTAGE, message, (), advantages.facts(hedge))]

    def apply(self) -> None:
        if self.hedge in self.game.advantages.in_doubt:
            self.game.not_checked(IN_DOUBT)

    def workings(self) -> list[str]:
        return [self.state]
