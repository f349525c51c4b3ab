"""A fire entry, from its group and its conditions to its attack, its roll and its claims."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from verifier.engine.codes import NO_TARGET, OPEN_RULE
from verifier.engine.conditions import cites, first_breach
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.entry_types import TARGET, EntryType, Role, Timing, Wording
from verifier.engine.evidence import Mark, Overlay
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement, OutOfTurn, out_of_turn
from verifier.engine.position import GOOD_ORDER, ids
from verifier.engine.sequence import Moment
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.rules.starter_kit.codes import not_modelled
from verifier.rules.starter_kit.cover import contested_hedges, describe_line, line_overlays
from verifier.rules.starter_kit.dice_roll import tickets_at_stake
from verifier.rules.starter_kit.fire.agreement import Agreement
from verifier.rules.starter_kit.fire.aim import Aim
from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.claims import judge_claims
from verifier.rules.starter_kit.fire.demolition import ChargeAttack
from verifier.rules.starter_kit.fire.eligibility import shot_faults
from verifier.rules.starter_kit.fire.firer_effects import FirerEffects
from verifier.rules.starter_kit.fire.group import FireGroup, chains
from verifier.rules.starter_kit.fire.grouping import JOINING
from verifier.rules.starter_kit.fire.kinds import attack_type, attacks_for
from verifier.rules.starter_kit.fire.turning import arc_lines, arc_marks
from verifier.rules.starter_kit.movement.bog import check_hull_turn
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, presume
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

_ATTACKER_PHASES = (Phase.PREP_FIRE, Phase.ADVANCING_FIRE)
_DEFENDER_PHASES = (Phase.MOVEMENT, Phase.DEFENSIVE_FIRE)


class Fire(NamedTuple):
    units: tuple[str, ...]
    target: str
    dice: tuple[int, ...]
    sight: str | None
    claims: Raw
    aim: Aim

    @classmethod
    def read(cls, raw: Raw) -> Self:
        dice = tuple(raw.get("dice", ()))
        return cls(
            names(raw["units"]),
            raw["target"],
            dice,
            raw.get("sight"),
            raw.get("claims", NOTHING),
            Aim.read(raw),
        )


class FireJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, fire: Fire) -> None:
        self.game, self.fire = game, fire
        self.actors = game.units_on_map(fire.units)
        units = self._taking_part(self.actors)
        group = FireGroup(game, units, game.hex_named(fire.target, ("target",)), None, fire.aim)
        if not group.targets:
            _refuse_empty_hex(group)
        self.stray = _out_of_turn(group)
        faults = list(shot_faults(group))
        self._agreement = agreement = Agreement(group, fire.sight, fire.claims)
        self._others = self._separate_attacks(group)
        if self._others:
            apart = {unit for other in self._others for unit in other.actors}
            group = FireGroup(
                game, [unit for unit in units if unit not in apart], group.target, None, fire.aim
            )
            agreement = Agreement(group, fire.sight, fire.claims)
        self.group = group
        attacks = attacks_for(group)
        self.attack = attack = attack_type(group, attacks)(group, agreement, attacks, fire.claims)
        self._firers = FirerEffects(group, is_in_turn=not self.stray)
        self.roll = attack.roll(self._firers)
        self._outcome = self.roll.attempt(fire.dice, fire.claims)
        claim_faults, self._unjudged_claims = judge_claims(attack, fire.claims, is_in_turn=not self.stray)
        self._unjudged_part = attack.unjudged_part()
        self.faults = [*faults, *claim_faults, *self._outcome.faults, *self._remarks()]

    def _taking_part(self, named: list[Piece]) -> list[Piece]:
        return named

    @cites("Starter Kit 3.2.2")
    def _separate_attacks(self, group: FireGroup) -> list["FireJudgement"]:
        """A group that loses a link for want of sight falls apart. The dice are for the first part."""
        seeing = self._agreement.clear
        if len(seeing) in (0, 1, len(group.hexes)) or first_breach(JOINING, group):
            return []
        others = []
        for chain in chains(list(seeing))[1:]:
            part = tuple(unit.id for unit in group.units if unit.hex in chain)
            others.append(FireJudgement(self.game, self.fire._replace(units=part, dice=(), claims=NOTHING)))
        return others

    def _remarks(self) -> Iterator[Fault]:
        attack = self.attack
        if self._agreement.needs_remark:
            yield from self._agreement.remarks(self.group.subject)
        if self.group.lead:
            yield from attack.rulings()
        if self._unjudged_part:
            word, pieces = self._unjudged_part
            yield not_modelled(
                f"fire {word} {listing(f'{each.id} ({each.counter.name})' for each in pieces)}"
            )
        if "broken_behind_hedge" not in self.game.options and contested_hedges(attack.shot):
            actual, other = attack.cover, attack.cover_if(attack.supposed._replace(broken_behind_hedge=True))
            if (actual.tem, actual.ffmo) != (other.tem, other.ffmo):
                message = (
                    f"{self.group.subject}, where no unit is in Good Order: "
                    'with the option "broken_behind_hedge": true, '
                    f"the hedge would count (TEM {other.tem:+} and no FFMO; as it is, TEM {actual.tem:+})"
                )
                yield OPEN_RULE.fault(message, options=["broken_behind_hedge"])

    def overtaken(self, game: Game[Piece]) -> Sequence[int]:
        """What is owed for a weapon's holder or vehicle comes first too, bar the dice for its other shots."""
        tickets = super().overtaken(game)
        if not self.game.has_guns_or_armour:
            return tickets
        return sorted({*tickets, *tickets_at_stake(self.game, self.group.crew)})

    def apply(self) -> None:
        game, group = self.game, self.group
        self._record_unjudged()
        presume(game, [*group.crew, *group.directors], GOOD_ORDER)
        for firer in group.firers:
            if not firer.piece.is_infantry:
                game.weapons.presume_working(firer.piece)
        game.phase.last_targets = group.targets
        if self.stray:  # in its own phase it might have had other targets and modifiers
            cast_doubt(game, group.targets, Doubt.HARMED)
            game.phase.struck_out_of_turn += group.targets
        if not self.attack.shot.lines and not self.fire.dice:
            game.phase.idle_shot = game.entry
        self.roll.declare()
        if group.vehicle and group.turning.hull_vertices:
            check_hull_turn(game, group.vehicle, group.turning.hull_vertices, self._after_turn)
        else:
            self._outcome.apply()
        for other in self._others:
            other.apply()

    @cites("Starter Kit 7.6")
    def _after_turn(self, has_turned: bool) -> None:
        """A vehicle that bogs as it turns its hull to fire does not fire."""
        if has_turned:
            self._outcome.apply()
        else:
            self._firers.withdraw()

    def _record_unjudged(self) -> None:
        group, uncertainty = self.group, self.game.uncertainty
        for key in self._unjudged_claims:
            uncertainty.leave_unchecked(f"claims of {key}")
        if why := self._agreement.unchecked_line():
            uncertainty.take_on_trust(why)
        vehicle = group.vehicle
        if vehicle and vehicle.deployment.arrives and len(group.turning.facings) < len(vehicle.facings):
            why = f'{vehicle.id} entered with no "facing", and is taken to have one that suits this shot'
            uncertainty.take_on_trust(why)
        if self._unjudged_part:
            word, pieces = self._unjudged_part
            why = f"fire {word} {ids(pieces)} is not judged"
            uncertainty.allow_rolls(group.units, why, at_risk=False)
            if self.attack.shot.lines:
                uncertainty.allow_rolls(group.targets, why)

    def evidence(self) -> list[Overlay]:
        return list(dict.fromkeys(_overlays(self.attack)))

    def outcome_lines(self) -> list[str]:
        return self._outcome.working.splitlines()

    def workings(self) -> Iterator[str]:
        game, attack = self.game, self.attack
        yield self.group.subject
        yield from arc_lines(self.group.turning, [firer.piece for firer in self.group.firers])
        for place, sight in attack.agreement.lines.items():
            yield describe_line(game, place, attack.target, sight)
        yield from map(game.advantages.history, contested_hedges(attack.shot))
        for leader in self.group.directors:
            if leader.is_pinned:
                yield f"{leader.id} is pinned, so does not direct"
        if attack.shot.lines:
            yield from attack.workings(self.fire.claims)
        yield from self.outcome_lines()
        for other in self._others:
            yield f"the link to {ids(other.actors)} has no line of sight, so that is a separate attack"


def _overlays(attack: FireAttack) -> Iterator[Overlay]:
    """The shot's lines, what blocks and hinders them, and the hedges that it turns on."""
    group = attack.group
    for firer in group.firers:
        yield from arc_marks(attack.game, firer.piece, group.turning, firer.reach)
    yield Mark("subject", attack.target)
    contested = contested_hedges(attack.shot)
    for post, sight in attack.agreement.lines.items():
        yield from line_overlays(post, attack.target, sight, contested)
    yield from map(attack.game.advantages.evidence, contested)


def _refuse_empty_hex(group: FireGroup) -> None:
    """A shot that would hit nobody cannot be played, unless it is of a kind that needs no target."""
    game = group.game
    if group.at_movers:
        left = [f"{unit.id} in {game.where(unit)}" for unit in game.moving if unit.hex is not None]
        moving = listing(left) or ("none is left" if game.moving else "none yet")
        why = f"but in the movement phase only the units now moving can be fired at: {moving}"
    elif group.is_placed_charge or attack_type(group, attacks_for(group)).fires_at_empty_hex(group):
        return
    elif game.secrets.are_kept_by(game.opponent(group.side), game.entry):
        return  # for all that he knows, somebody is hidden there
    else:
        why = "where there is no enemy unit"
    raise FaultError(NO_TARGET.fault(f"{group.subject}, {why}", ("target",)))


@cites("Starter Kit 3")
def _out_of_turn(group: FireGroup) -> OutOfTurn | None:
    """The attacker fires in prep fire and advancing fire; the defender, at movers and in defensive fire."""
    game, now = group.game, group.game.now
    if now.phase == group.phase and all(unit.side == group.side for unit in group.units):
        return None
    if group.is_placed_charge and now.phase != Phase.MOVEMENT:
        return None  # one that was forgotten goes off late
    phases: tuple[str, ...] = _DEFENDER_PHASES if group.defending else _ATTACKER_PHASES
    side = game.opponent(now.side) if now.phase in _DEFENDER_PHASES else now.side
    # A vehicle fires in its own movement phase too. A charge does not, but that has its own finding.
    is_own_move = not group.defending and now.phase == Phase.MOVEMENT
    if is_own_move and (group.units[0].is_vehicle or group.is_bounding or _is_charge(group)):
        phases, side = (now.phase,), now.side

    def fits(moment: Moment) -> bool:
        return moment.phase in (_ATTACKER_PHASES if moment.side == group.side else _DEFENDER_PHASES)

    return out_of_turn(game, group.units, "fire", phases, side, fits)


def _is_charge(group: FireGroup) -> bool:
    return issubclass(attack_type(group, attacks_for(group)), ChargeAttack)


_FIRST_FIRE = (
    "first fires, first fire, first firing, defensive first fire, dff, d1f, ff, "
    "subsequent first fire, subsequent first fires, sff, final protective fire, fpf"
)
_DEFENSIVE_FIRE = "defensive fire, defensive fires, def fire, def fires, df"  # said of first and final fire
_ADVANCING_FIRE = (
    "advancing fires, advancing fire, advance fire, advance fires, adv fire, adv fires, af, afph"
)
FIRE_ENTRY = EntryType(
    "fire",
    Fire.read,
    FireJudgement,
    wording=Wording(
        "fires, fire, shoots, shoot, explodes",
        (TARGET._replace(written_lead="at"),),
        "F fires at C6 3,4",
        flags={
            "backblast": "backblast, with backblast, takes backblast",
            "repeat": "keep firing, keeps firing, while rof lasts, while rate lasts, repeat",
        },
        options=("sight", "target_type", "ammo", "facing", "turret_facing", "at"),
        claims=(
            "result",
            "los",
            "range",
            "hindrance",
            "tem",
            "ffmo",
            "firepower",
            "drm",
            "to_hit",
            "to_kill",
        ),
        figures=("firepower", "drm"),
        other_verbs="firing, shooting, shot, opens fire, open fire, opens up, attacks, attack, "
        "attacking, vs, v, versus, against",
        asides="fg, fire group, firegroup, as a fg, as a fire group, rof, no rof, with rof, w/ rof, "
        "keeps rof, rate, rate of fire, pbf, point blank, long range, cowers, ift, on the ift",
        timings=(
            Timing(
                "prep-fire",
                "prep fire",
                is_own_turn=True,
                verb="prep fires, prep fire, prep firing, preps, prep, prepping, pf, pfph",
            ),
            Timing("movement", "first fire", is_own_turn=False, verb=f"{_FIRST_FIRE}, {_DEFENSIVE_FIRE}"),
            Timing(
                "defensive-fire",
                "final fire",
                is_own_turn=False,
                verb=f"final fires, final fire, final firing, dfph, {_DEFENSIVE_FIRE}",
            ),
            Timing("advancing-fire", "advancing fire", is_own_turn=True, verb=_ADVANCING_FIRE),
        ),
    ),
    dice=2,
    roles=(Role.ATTACK, Role.INTERRUPTS),
)
