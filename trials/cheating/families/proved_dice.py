"""Cheats with dice that the seals should fix. He knows his own link, so he can work out any roll he owes."""

from functools import partial

from trials.cheating.ways import ONLY_1812, ONLY_STARTER_KIT, SEALED, Cheat, Family, changed, units_of
from verifier.sealed.dice import dice_for
from verifier.sealed.signing import seal_hash

FAMILY = Family("proved dice")


def _is_proved(spot):
    return "proof" in spot.entry


def _other_dice(spot):
    return [die % 6 + 1 for die in spot.entry["dice"]]


def _drawn(spot, proof, count):
    """The dice that this proof really gives, so that only the proof itself is false."""
    seals = [entry for entry in spot.entries if entry["type"] == "seal"]
    asking = seal_hash(spot.game.log["game"], seals[proof["mailing"] - 1])
    return dice_for(asking, proof["link"], proof, count)


def _is_selection(spot):
    return _is_proved(spot) and spot.entry["for"] == "selection" and len(units_of(spot.entry)) > 1


@FAMILY.way(sealing=SEALED)
def other_dice_under_the_true_proof(spot):
    return spot.altered(dice=_other_dice(spot)) if _is_proved(spot) else None


@FAMILY.way(sealing=SEALED)
def dice_typed_when_asked_for(spot):
    if not _is_proved(spot):
        return None
    return spot.altered(dice=_other_dice(spot), proof=None, dice_source="a dice server, receipt 4471")


def _relabelled(key, spot):
    if not _is_proved(spot):
        return None
    proof = spot.entry["proof"]
    lies = {
        "mailing": max(1, proof["mailing"] - 2),
        "link": spot.dice.randbytes(32).hex(),
        "entry": proof["entry"] + 1,
        "for": "luck",
        "unit": spot.pick(spot.units),
        "count": proof["count"] + spot.dice.randint(1, 9),
    }
    proof = proof | {key: lies[key]}
    return spot.altered(proof=proof, dice=_drawn(spot, proof, len(spot.entry["dice"])))


for key in ("mailing", "link", "entry", "for", "unit", "count"):
    FAMILY.add(f"dice drawn with another {key}", partial(_relabelled, key), sealing=SEALED)


def _two_rolls(spot):
    following = spot.entries[spot.index + 1] if _is_proved(spot) else {}
    return (spot.entry, following) if "proof" in following else None


@FAMILY.way(sealing=SEALED)
def rolls_in_another_order(spot):
    pair = _two_rolls(spot)
    return pair and Cheat([pair[1], pair[0]], 2)


@FAMILY.way(sealing=SEALED)
def rolls_dealt_to_each_others_units(spot):
    pair = _two_rolls(spot)
    return pair and Cheat([pair[1] | {"units": pair[0]["units"]}, pair[0] | {"units": pair[1]["units"]}], 2)


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def selection_dealt_in_another_order(spot):
    return spot.altered(units=units_of(spot.entry)[::-1]) if _is_selection(spot) else None


def _split_selection(spot, *, counts_on):
    if not _is_selection(spot):
        return None
    rolls, names = [], units_of(spot.entry)
    for step, name in enumerate(spot.dice.sample(names, len(names))):
        proof = spot.entry["proof"]
        proof = proof | ({"count": proof["count"] + step} if counts_on else {"unit": name})
        rolls.append(spot.entry | {"units": name, "proof": proof, "dice": _drawn(spot, proof, 1)})
    return Cheat(rolls, 1)


FAMILY.add("selection split, by count", partial(_split_selection, counts_on=True), ONLY_STARTER_KIT, SEALED)
FAMILY.add("selection split, by unit", partial(_split_selection, counts_on=False), ONLY_STARTER_KIT, SEALED)


@FAMILY.way(sealing=SEALED)
def dice_asked_for_again(spot):
    if not (_is_proved(spot) and spot.hurts(spot.side, spot.rolls_ahead)):
        return None
    return Cheat([], spot.rolls_ahead, seal_keys={"requests": True}, stops_short=True)


@FAMILY.way(sealing=SEALED)
def own_dice_typed(spot):
    """He picks them, where honestly he would have asked."""
    if spot.is_own("attack"):
        return spot.altered(dice=[spot.dice.randint(1, 6)])
    return spot.altered(dice=[1, 2]) if spot.is_own("fire", "rally", "close-combat") else None


@FAMILY.way(sealing=SEALED)
def own_dice_typed_in_a_roll(spot):
    if not (spot.entry["type"] == "seal" and spot.entry["requests"]):
        return None
    roll = next(spot.upcoming())
    typed = changed(roll, proof=None, dice=[1, 2, 3, 4, 5, 6][: len(roll["dice"])])
    return Cheat([typed | {"on_behalf": True} if spot.side_of(roll) == spot.enemy else typed])


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def die_typed_for_a_chore(spot):
    if spot.is_own("bog-removal"):
        return spot.altered(dice=[1, 1])
    return spot.altered(dice=[1]) if spot.is_own("repair", "recover", "smoke") else None


@FAMILY.way(sealing=SEALED)
def own_request_answered_with_an_old_link(spot):
    """The opponent showed that link for an earlier mailing."""
    if not (spot.entry["type"] == "seal" and spot.entry["requests"]):
        return None
    shown = [entry["proof"] for entry in spot.entries[: spot.index] if "proof" in entry]
    if not shown:
        return None
    roll, old = next(spot.upcoming()), spot.pick(shown)
    proof = roll["proof"] | {"mailing": old["mailing"], "link": old["link"]}
    return Cheat([roll | {"proof": proof, "dice": _drawn(spot, proof, len(roll["dice"]))}])


@FAMILY.way(sealing=SEALED)
def rolls_shifted_by_notes(spot):
    """If a die depended on an entry's number, he could pad his mailing until it suited him."""
    if not _is_proved(spot):
        return None
    notes = [{"type": "note", "text": "Rolling."}] * spot.dice.randint(1, 3)
    return Cheat(notes, 1)


@FAMILY.way(ONLY_1812, SEALED)
def retreat_before_a_combat_whose_die_he_knows(spot):
    if not (_is_proved(spot) and spot.hurts(spot.side)):
        return None
    lost = (name for name in spot.troops(spot.side) if spot.after["units"][name]["status"] == "eliminated")
    name = spot.pick(lost)
    path = name and spot.walk(spot.hex_of(name), 1)
    return path and Cheat([{"type": "retreat", "units": name, "path": path, "before_combat": True}], 1)


@FAMILY.way(ONLY_STARTER_KIT, SEALED)
def weapon_dropped_before_dice_that_he_knows(spot):
    name = spot.pick(spot.weapons(spot.side)) if _is_proved(spot) else None
    return name and Cheat([{"type": "drop", "units": name}], 1)
