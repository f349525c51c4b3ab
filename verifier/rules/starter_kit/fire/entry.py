"""A fire entry: its target, its claims, and the roll that it calls for."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_TARGET, OPEN_RULE
from verifier.engine.entries import NOTHING
from verifier.engine.entry_types import TARGET, EntryType, Role, Timing, Wording
from verifier.engine.evidence import Overlay
from verifier.engine.judgement import (
    ActualValue,
    Judgement,
    OutOfTurn,
    claim_faults,
    out_of_turn,
    wrong_claims,
)
from verifier.engine.owed import Outcome
from verifier.engine.position import GOOD_ORDER, doing, ids
from verifier.engine.sequence import Moment
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex
from verifier.maps.hexmap import without_remarks
from verifier.rules.starter_kit.codes import not_modelled
from verifier.rules.starter_kit.cover import (
    Supposition,
    contested_hedges,
    describe_line,
    with_other_holder,
)
from verifier.rules.starter_kit.entries import Fire
from verifier.rules.starter_kit.fire.aim import Aim
from verifier.rules.starter_kit.fire.discharge import Discharge
from verifier.rules.starter_kit.fire.effects import TableRoll
from verifier.rules.starter_kit.fire.eligibility import Rights
from verifier.rules.starter_kit.fire.evidence import shot_evidence
from verifier.rules.starter_kit.fire.group import FireGroup, chains
from verifier.rules.starter_kit.fire.mortars import ToHit
from verifier.rules.starter_kit.fire.small_arms import Explosion, SmallArmsRoll, scene_of
from verifier.rules.starter_kit.fire.table import NO_EFFECT, amount, result_named
from verifier.rules.starter_kit.fire.variants import ROAD_COVER, Variants
from verifier.rules.starter_kit.hedge_claims import as_hedge_faults
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, presume
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

_ATTACKER_PHASES = (Phase.PREP_FIRE, Phase.ADVANCING_FIRE)
_DEFENDER_PHASES = (Phase.MOVEMENT, Phase.DEFENSIVE_FIRE)


class FireJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, fire: Fire) -> None:
        self.game, self.fire = game, fire
        self.group = group = FireGroup(game, game.units_on_map(fire.units))
        self.actors = group.units
        self.target = target = game.hex_named(fire.target, ("target",))
        targets = self._targets(target)
        self.stray = self._out_of_turn()
        self.aim = aim = Aim(group, target, targets, fire)
        faults = list(Rights(group, target, targets).faults())
        self.agreement = aim.agreement
        self.others = self._separate_attacks()
        if self.others:
            apart = {unit for other in self.others for unit in other.actors}
            self.group = group = FireGroup(game, [unit for unit in group.units if unit not in apart])
            self.aim = aim = Aim(group, target, targets, fire)
        self.foreign = [firer.piece for firer in group.firers if firer.piece.kind in (Kind.GUN, Kind.VEHICLE)]
        self.unjudged_claims: list[str] = []
        self.supposed = self._supposition()
        self.cover = aim.cover(self.supposed)
        self.discharge = Discharge(group, target, in_turn=not self.stray)
        self.variants = Variants(aim, self.supposed, is_out_of_turn=bool(self.stray))
        self.throw = self._throw()
        self.outcome = self._outcome()
        self.faults = [
            *faults,
            *(self._claim_faults() if fire.claims else ()),
            *self.outcome.faults,
            *self._remarks(),
        ]

    @property
    def subject(self) -> str:
        group, names = self.group, self.game.names
        if group.hexes == [self.target] and group.units[0] in self.game.weapons.charges:
            return f"{doing(group.units, 'explode')} in {names[self.target]}"
        posts = listing(names[place] for place in group.hexes)
        return f"{doing(group.units, 'fire')} from {posts} at {names[self.target]}"

    def _targets(self, target: Hex) -> Sequence[Piece]:
        game, group = self.game, self.group
        targets = game.position.enemies_at(target, group.side)
        if group.phase == Phase.MOVEMENT:
            if movers := [unit for unit in targets if unit in game.moving]:
                return movers
            moving = listing(f"{unit.id} in {game.where(unit)}" for unit in game.moving) or "none yet"
            why = f"but in the movement phase only the units now moving can be fired at: {moving}"
        elif any(unit.in_melee for unit in targets):
            return [unit for unit in game.position.at(target) if unit.holds_ground]
        elif targets or group.weapon == Kind.MORTAR or group.units[0] in game.weapons.charges:
            return targets  # a mortar may range in on an empty hex, and a charge explodes where it lies
        else:
            why = "where there is no enemy unit"
        raise FaultError(NO_TARGET.fault(f"{self.subject}, {why}", ("target",)))

    def _separate_attacks(self) -> list["FireJudgement"]:
        """A group that loses a link for want of sight falls apart. The dice are for the first part."""
        group, seeing = self.group, list(self.aim.shot.lines)
        if len(seeing) in (0, 1, len(group.hexes)) or any(group.faults()):
            return []
        parts = [tuple(unit.id for unit in group.units if unit.hex in chain) for chain in chains(seeing)[1:]]
        return [
            FireJudgement(self.game, self.fire._replace(units=part, dice=(), claims=NOTHING))
            for part in parts
        ]

    def _out_of_turn(self) -> OutOfTurn | None:
        game, group = self.game, self.group
        now, first = game.now, group.units[0]
        if first in game.weapons.charges and now.phase != Phase.MOVEMENT:
            return None  # one that was forgotten goes off late
        phases: tuple[str, ...] = _DEFENDER_PHASES if group.defending else _ATTACKER_PHASES
        side = game.opponent(now.side) if now.phase in _DEFENDER_PHASES else now.side
        # A vehicle fires in its own movement phase too. A charge does not, but that has its own finding.
        if (
            not group.defending
            and now.phase == Phase.MOVEMENT
            and (first.is_vehicle or group.weapon == Kind.DC)
        ):
            phases, side = (now.phase,), now.side
        return out_of_turn(game, group.units, "fire", phases, side, self._may_fire_in)

    def _may_fire_in(self, moment: Moment) -> bool:
        return moment.phase in (_ATTACKER_PHASES if moment.side == self.group.side else _DEFENDER_PHASES)

    def _supposition(self) -> Supposition:
        aim, claims = self.aim, self.fire.claims
        supposed = Supposition(None, self.game.options.get("broken_behind_hedge", False))
        guess = aim.road_guess()
        if guess is None or not aim.shot.lines:
            return supposed
        if not aim.is_road_in_doubt():
            return supposed._replace(on_road=guess)
        readings = [supposed._replace(on_road=on_road) for on_road in (guess, not guess)]
        best = min(
            readings, key=lambda each: len(wrong_claims(claims, aim.actual_values(aim.cover(each), claims)))
        )
        if best.on_road != guess:
            self.game.uncertainty.give_benefit(ROAD_COVER)
        return best

    def _unmodelled_claims(self) -> set[str]:
        """The claims that nothing could be held against. The shot is on trust as it is."""
        aim, found = self.aim, set()
        if self.foreign or (aim.shot.targets and not aim.victims):
            found |= {"firepower", "drm"}
        if aim.agreement.is_guessed and len(aim.lines) > 1:
            found |= {"los", "tem", "firepower"}
        return found

    def _excused(self, wrong: Sequence[str]) -> frozenset[str]:
        """Of the wrong claims, the most that one other value of what is unknown would put right."""
        variants, claims, best = self.variants, self.fire.claims, set[str]()
        targets: Sequence[Piece | None] = self.aim.victims or [None]
        for variant in variants.others(is_disputed=True):
            values: dict[str, list[object]] = {
                "firepower": [amount(variant.firepower)],
                "hindrance": [variant.hindrance],
                "tem": [variant.cover.tem],
                "ffmo": [variant.cover.ffmo],
                "drm": [variants.drm(variant, unit) for unit in targets],
            }
            best = max(best, {key for key in wrong if claims[key] in values.get(key, ())}, key=len)
        return frozenset(best)

    def _throw(self) -> TableRoll | ToHit:
        aim, group, cover = self.aim, self.group, self.cover
        subject = f"the fire of {ids(group.units)} at {self.game.names[aim.target]}"
        throw: TableRoll
        if self.foreign:
            throw = TableRoll(self.game, group.units, subject, scene_of(aim), aim.blows(cover))
        elif group.weapon == Kind.MORTAR:
            return ToHit(aim, cover, self.discharge, self.variants, subject)
        elif group.weapon == Kind.DC:
            throw = Explosion(aim, cover, subject)
        else:
            throw = SmallArmsRoll(aim, cover, self.supposed, self.discharge, subject)
        variants = self.variants
        throw.other_blows = lambda is_disputed: map(
            variants.blows, variants.others(is_disputed=is_disputed, ticket=throw.ticket)
        )
        return throw

    def _outcome(self) -> Outcome:
        fire = self.fire
        if not self.foreign:
            return self.throw.attempt(fire.dice, fire.claims)
        claimed = result_named(fire.claims.get("result", ""))

        if not self.aim.shot.lines:
            wrong = [] if claimed in (None, NO_EFFECT) else ["result"]
            actual_values = {
                "result": ActualValue(NO_EFFECT, f"the line is blocked by {self.aim.agreement.blocks()}")
            }
            faults = list(claim_faults(self.subject, fire.claims, actual_values, wrong))
            return Outcome(faults, "the shot is wasted", lambda: None)

        def play() -> None:
            if self.aim.shot.at_movers:
                self.game.uncertainty.doubt_residual(self.target)
            if claimed:
                self.throw.play((), (claimed,))
            else:
                cast_doubt(self.game, self.aim.shot.targets, Doubt.HARMED, Doubt.REDUCED)

        return Outcome((), "its effect is not judged; a claimed result of the fire table is played", play)

    def _claim_faults(self) -> Iterator[Fault]:
        aim, claims = self.aim, self.fire.claims
        if claims.keys() == {"result"}:
            return  # the roll judges that
        actual_values = aim.actual_values(self.cover, claims)
        judged = actual_values.keys() - self._unmodelled_claims()
        self.unjudged_claims = [
            key for key in without_remarks(claims) if key not in judged and key != "result"
        ]
        wrong = [key for key in wrong_claims(claims, actual_values) if key in judged]
        if not wrong:
            return
        excused = self.game.uncertainty.other_values(frozenset[str](), lambda: [self._excused(wrong)])
        if excused:
            wrong = [key for key in wrong if key not in excused[0]]
        disputed: list[str] = []
        if contested_hedges(aim.shot):
            other = aim.actual_values(
                aim.cover(with_other_holder(self.game, aim.shot, self.supposed)), claims
            )
            disputed = [key for key in wrong if claims[key] == other[key].value]
        yield from claim_faults(
            self.subject, claims, actual_values, [key for key in wrong if key not in disputed]
        )
        yield from as_hedge_faults(
            self.game, aim.shot, claim_faults(self.subject, claims, actual_values, disputed)
        )

    def _remarks(self) -> Iterator[Fault]:
        aim, shot = self.aim, self.aim.shot
        if self.agreement.needs_remark:
            yield from self.agreement.remarks(self.subject)
        if self.foreign:
            yield not_modelled(
                f"fire by {listing(f'{each.id} ({each.counter.name})' for each in self.foreign)}"
            )
        elif vehicles := [unit for unit in shot.targets if unit.is_vehicle and shot.lines]:
            yield not_modelled(f"fire at {listing(f'{each.id} ({each.counter.name})' for each in vehicles)}")
        if "broken_behind_hedge" not in self.game.options and contested_hedges(shot):
            actual, other = self.cover, aim.cover(self.supposed._replace(broken_behind_hedge=True))
            if (actual.tem, actual.ffmo) != (other.tem, other.ffmo):
                message = (
                    f"{self.subject}, where no unit is in Good Order: "
                    'with the option "broken_behind_hedge": true, '
                    f"the hedge would count (TEM {other.tem:+} and no FFMO; as it is, TEM {actual.tem:+})"
                )
                yield OPEN_RULE.fault(message, options=["broken_behind_hedge"])

    def apply(self) -> None:
        game, group, throw, shot = self.game, self.group, self.throw, self.aim.shot
        self._own_up()
        presume(game, [*group.crew, *group.directors], GOOD_ORDER)
        for firer in group.firers:
            game.weapons.presume_working(firer.piece)
        game.phase.last_targets = shot.targets
        if self.stray:  # in its own phase it might have had other targets and modifiers
            cast_doubt(game, shot.targets, Doubt.HARMED)
            game.phase.struck_out_of_turn += shot.targets
        if not shot.lines and not self.fire.dice:
            game.phase.idle_shot = game.entry
        if isinstance(throw, ToHit):
            throw.acquire()
        elif not self.foreign:
            throw.dismay()
        self.discharge.declare()
        if group.weapon == Kind.DC:
            game.eliminate([firer.piece for firer in group.firers])
        self.outcome.apply()
        for other in self.others:
            other.apply()

    def _own_up(self) -> None:
        """Put on record what of the shot was not judged."""
        game, group, shot, uncertainty = self.game, self.group, self.aim.shot, self.game.uncertainty
        for key in self.unjudged_claims:
            uncertainty.leave_unchecked(f"claims of {key}")
        if why := self.agreement.unchecked_line():
            uncertainty.take_on_trust(why)
        vehicles = [unit for unit in shot.targets if unit.is_vehicle and shot.lines]
        if self.foreign or vehicles:
            what = f"by {ids(self.foreign)}" if self.foreign else f"at {ids(vehicles)}"
            uncertainty.allow_rolls(group.units, f"fire {what} is not judged", at_risk=False)
            uncertainty.allow_rolls(shot.targets if shot.lines else (), f"fire {what} is not judged")
        if group.weapon == Kind.DC and (
            unplaced := [each.piece for each in group.firers if each.piece not in game.weapons.charges]
        ):
            uncertainty.take_on_trust(f"{ids(unplaced)} is set off with no place-charge entry")

    def evidence(self) -> list[Overlay]:
        return shot_evidence(self.aim)

    def outcome_lines(self) -> list[str]:
        return self.outcome.working.splitlines()

    def workings(self) -> Iterator[str]:
        game, aim = self.game, self.aim
        yield self.subject
        for place, sight in aim.lines.items():
            yield describe_line(game, place, aim.target, sight)
        yield from map(game.advantages.history, contested_hedges(aim.shot))
        yield from (
            f"{each.id} is pinned, so does not direct" for each in self.group.directors if each.is_pinned
        )
        if aim.shot.lines:
            actual_values = aim.actual_values(self.cover, self.fire.claims)
            firepower, cover = aim.background(self.cover)
            yield from [cover] if self.foreign else [firepower, cover]
            if aim.shot.at_movers:
                yield f"FFMO: {'yes' if self.cover.ffmo else 'no'} ({self.cover.ffmo_why})"
            if not self.foreign:
                label = "modifiers to hit" if self.group.weapon == Kind.MORTAR else "all modifiers"
                yield f"{label}: {actual_values['drm'].value:+} ({actual_values['drm'].working})"
        yield from self.outcome.working.splitlines()
        for other in self.others:
            yield f"the link to {ids(other.actors)} has no line of sight, so that is a separate attack"


FIRE_ENTRY = EntryType(
    "fire",
    Fire.read,
    FireJudgement,
    wording=Wording(
        "fires, fire, shoots, shoot, explodes",
        (TARGET._replace(written_lead="at"),),
        "F fires at C6 3,4",
        options=("sight",),
        claims=("result", "los", "range", "hindrance", "tem", "ffmo", "firepower", "drm"),
        figures=("firepower", "drm"),
        timings=(
            Timing("prep-fire", "prep fire", is_own_turn=True, verb="prep fires"),
            Timing("movement", "first fire", is_own_turn=False, verb="first fires"),
            Timing("defensive-fire", "final fire", is_own_turn=False, verb="final fires"),
            Timing("advancing-fire", "advancing fire", is_own_turn=True),
        ),
    ),
    dice=2,
    roles=(Role.ATTACK, Role.INTERRUPTS),
)
