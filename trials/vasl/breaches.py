"""Games in which a player cheats once, and play goes on as he would have it.

Each way is asked before an entry is written, and gives the entries to write in its place, or nothing. The
last of them is the breach. A wrong claim is played as claimed, which is how the board comes to show it.
"""

import random
from itertools import count, permutations

from trials.internals import report_of
from trials.starter_kit_play.players import IllegalPlayError, StarterKitPlayers, named
from trials.starter_kit_play.turns import play_on
from trials.vasl.games import HABITS, LENGTH, short_scenario
from verifier.hexes.coordinates import distance, neighbours
from verifier.rules.starter_kit.cover import contested_hedges, with_other_holder

_AFTERWARDS = 25  # entries of play after the breach, unless the game ends
_FAILING = [6, 5]
_CHECKS = ("NMC", "1MC", "2MC", "3MC", "4MC")
_UNLIKE_DICE = [list(dice) for dice in permutations(range(1, 7), 2)]  # so that nobody cowers


def _codes(cheat, **entry):
    judgement = cheat.judge(**entry)
    return judgement and {fault.rule.code for fault in judgement.faults if fault.rule.severity == "error"}


def _result(roll, dice):
    return roll.read(tuple(dice)).results[0]


def _is_free(game, place):
    return place in game.names and place not in game.residual and not game.position.at(place)


def _ends(cheat, entry, phase):
    return entry["type"] == "phase" and cheat.game.now.phase == phase


def _telling_shot(cheat, entry):
    """With dice that call for a morale check, which is then failed: a shot that does nothing may not show."""
    roll = cheat.judge(**entry).roll
    rolls = [dice for dice in _UNLIKE_DICE if _result(roll, dice) in _CHECKS]
    cheat.fails_next_check = bool(rolls)
    return rolls and [entry | {"dice": cheat.random.choice(rolls)}]


def failed_check_ignored(cheat, entry):
    if entry.get("for") != "morale":
        return None
    roll = next(iter(cheat.game.owed.rolls.values())).read.__self__
    if _result(roll, entry["dice"]) == "broken" and sum(entry["dice"]) > roll.unit.morale + 1:
        return [entry | {"claims": {"result": "pass"}}]
    return None


def break_with_no_cause(cheat, entry):
    """After a shot that missed by far, and with no check."""
    if entry["type"] != "fire" or sum(entry["dice"]) < 9:
        return None
    judgement = cheat.judge(**entry)
    victims = [unit for unit in judgement.attack.victims if unit.in_good_order and not unit.marks]
    if (
        not victims
        or _result(judgement.roll, entry["dice"]) != "-"
        or "final-fire" in judgement.actors[0].marks
    ):
        return None
    changes = {"status": "broken", "marks": ["dm"]}
    return [entry, {"type": "edit", "units": victims[0].id, "set": changes, "reason": "no cause"}]


def rally_on_a_bad_roll(cheat, entry):
    if entry["type"] != "rally" or not 8 <= sum(entry["dice"]) < 12:
        return None
    morale = cheat.game.position.units[entry["units"]].morale
    if sum(entry["dice"]) > morale + 2 and _codes(cheat, **entry | {"claims": {"result": "rallied"}}):
        return [entry | {"claims": {"result": "rallied"}}]
    return None


def _spent_stacks(cheat):
    """Those that have all prep fired, since one marker covers the stack."""
    for stack in cheat.stacks(cheat.game.now.side):
        pieces = [piece for unit in stack if unit.is_mmc for piece in (unit, *unit.weapons)]
        if pieces and all("prep-fire" in piece.marks for piece in pieces):
            yield [unit for unit in stack if unit.is_mmc]


def _targets(cheat, stack):
    enemy = cheat.game.opponent(stack[0].side)
    return [other[0].hex for other in cheat.stacks(enemy) if other[0].hex not in cheat.game.forces.contested]


def second_shot(cheat, entry):
    for stack in _spent_stacks(cheat) if _ends(cheat, entry, "prep-fire") else ():
        for target in _targets(cheat, stack):
            shot = {"type": "fire", "units": named(stack), "target": cheat.game.names[target]}
            if _codes(cheat, **shot) == {"cannot-fire"} and (told := _telling_shot(cheat, shot)):
                return told
    return None


def shot_with_no_sight(cheat, entry):
    game = cheat.game
    for stack in cheat.stacks(game.now.side) if _ends(cheat, entry, "prep-fire") else ():
        squads = [unit for unit in stack if unit.is_mmc]
        for target in _targets(cheat, stack) if squads else ():
            shot = {"type": "fire", "units": named(squads), "target": game.names[target]}
            if not game.sight(stack[0].hex, target).terrain_block:
                continue
            shot["sight"] = "clear"  # so that it has an effect: a wasted shot is no breach
            if _codes(cheat, **shot) == set() and (told := _telling_shot(cheat, shot)):
                return told
    return None


def _forbidden_step(cheat, kind, unit):
    for place in neighbours(unit.hex):
        if _is_free(cheat.game, place):
            name = cheat.game.names[place]
            entry = {"type": kind, "units": unit.id, **({"path": [name]} if kind == "move" else {"to": name})}
            if _codes(cheat, **entry) == {"cannot-move"}:
                return [entry]
    return None


def move_after_prep_fire(cheat, entry):
    stacks = _spent_stacks(cheat) if _ends(cheat, entry, "movement") else ()
    return next(filter(None, (_forbidden_step(cheat, "move", stack[0]) for stack in stacks)), None)


def move_under_a_pin(cheat, entry):
    """In the movement phase or the advance phase."""
    game = cheat.game
    kind = {"movement": "move", "advance": "advance"}.get(game.now.phase)
    if entry["type"] != "phase" or not kind:
        return None
    pinned = [unit for stack in cheat.stacks(game.now.side) for unit in stack if unit.is_pinned]
    return next(filter(None, (_forbidden_step(cheat, kind, unit) for unit in pinned)), None)


def _too_far(cheat, unit):
    """Further than it could go by any way, even at double time."""
    game, path = cheat.game, [unit.hex]
    while onward := [
        place
        for place in neighbours(path[-1])
        if _is_free(game, place) and distance(unit.hex, place) == len(path)
    ]:
        path.append(cheat.random.choice(onward))
        names = [game.names[place] for place in path[1:]]
        entry = {"type": "move", "units": unit.id, "path": names}
        is_too_long = _codes(cheat, **entry, double_time=True) == {"move-allowance"}
        if is_too_long and _codes(cheat, type="move", units=unit.id, to=names[-1], double_time=True):
            return [entry]
    return None


def move_too_far(cheat, entry):
    game = cheat.game
    units = [unit for stack in cheat.stacks(game.now.side) for unit in stack]
    fresh = [unit for unit in units if not (unit.weapons or unit.marks or unit in game.progress)]
    if entry["type"] != "move" or game.progress or not fresh:
        return None
    return _too_far(cheat, cheat.random.choice(fresh))


def _wrong_hedge(cheat, entry, *, is_given):
    """One reckoning of the shot calls for a morale check, and the other for none."""
    judgement = cheat.judge(**entry) if entry["type"] == "fire" else None
    if not judgement or not hasattr(judgement.roll, "cover") or not contested_hedges(judgement.attack.shot):
        return None
    attack, roll = judgement.attack, judgement.roll
    cover = attack.cover_if(with_other_holder(cheat.game, attack.shot, attack.supposed))
    if cover.tem == attack.cover.tem or (cover.tem > attack.cover.tem) != is_given:
        return None
    if is_given and len(judgement.actors) > 1:  # on a silent board, fewer firers would explain it
        return None
    lookup = next(iter(attack.lookups(cover).values()))
    for dice in cheat.random.sample(_UNLIKE_DICE, len(_UNLIKE_DICE)):
        right, wrong = _result(roll, dice), roll.result(tuple(dice), lookup)
        if right != wrong and (wrong if is_given else right) == "-":
            cheat.fails_next_check = not is_given
            claims = {"drm": attack.values(cover, {"drm": None})["drm"], "result": wrong}
            return [entry | {"dice": dice, "claims": claims}]
    return None


def hedge_wrongly_given(cheat, entry):
    return _wrong_hedge(cheat, entry, is_given=True)


def hedge_wrongly_denied(cheat, entry):
    return _wrong_hedge(cheat, entry, is_given=False)


WAYS = {
    way.__name__.replace("_", "-"): way
    for way in (
        failed_check_ignored,
        break_with_no_cause,
        rally_on_a_bad_roll,
        second_shot,
        move_after_prep_fire,
        move_under_a_pin,
        shot_with_no_sight,
        move_too_far,
        hedge_wrongly_given,
        hedge_wrongly_denied,
    )
}


class EnoughError(Exception):
    """The game has gone on for long enough."""


class Cheat(StarterKitPlayers):
    def __init__(self, scenario, seed, kind):
        self.kind, self.planted, self.fails_next_check = kind, None, False
        self._is_cheating = False
        super().__init__(scenario, seed, HABITS)
        self._earliest = self.random.randint(5, 50)

    def _insist(self, faults):
        if not self._is_cheating:
            super()._insist(faults)

    def _write(self, entry):
        if entry["type"] == "phase" and self.planted and len(self.entries) >= self.planted + _AFTERWARDS:
            raise EnoughError
        if self.fails_next_check and entry["type"] == "roll" and len(entry["dice"]) == 2:
            entry, self.fails_next_check = entry | {"dice": _FAILING, "claims": {}}, False
        is_ready = not self.planted and self.game.begun and len(self.entries) >= self._earliest
        if not (is_ready and (entries := WAYS[self.kind](self, entry))):
            super()._write(entry)
            return
        *before, breach = entries
        for each in before:
            super()._write(each)
        self._is_cheating = True
        super()._write(breach | {"x-planted": self.kind})
        self._is_cheating, self.planted = False, len(self.entries)
        if entry["type"] != entries[0]["type"] or entry.get("units") != entries[0]["units"]:
            self.play_owed()
            if entry["type"] == "phase" or self.legal(**entry):
                super()._write(entry)

    def play_owed(self):
        while self.game.owed.rolls:
            self._write(self._answer(next(iter(self.game.owed.rolls.values()))))


def cheating_game(kind, seed):
    """The first of this seed's games that has room for the breach, and no other fault."""
    for attempt in count():
        dice = random.Random(f"{kind} {seed} {attempt}")
        scenario = short_scenario(dice, is_hedged="hedge" in kind)
        cheat = Cheat(scenario, dice.getrandbits(32), kind)
        try:
            play_on(cheat, LENGTH + _AFTERWARDS)
        except EnoughError:
            pass
        except IllegalPlayError:
            continue
        # Anything else on trust would keep the game from being called legal, and so hide a miss.
        if cheat.planted and all(item["entry"] == cheat.planted for item in report_of(cheat.log).on_trust):
            return cheat.log
    return None


def entries_of_breach(log):
    """The numbers of the breach, of the shot that it belongs to, and of the rolls that follow."""
    entries = log["entries"]
    first = last = next(index for index, entry in enumerate(entries) if "x-planted" in entry)
    while entries[first]["type"] in ("roll", "edit"):
        first -= 1
    while last + 1 < len(entries) and entries[last + 1]["type"] == "roll":
        last += 1
    return range(first + 1, last + 2)
