"""What VASL's terrain codes mean in the Starter Kit."""

OPEN, ROAD, GRAIN, BRUSH, ORCHARD, WOODS, WOODEN, STONE, HEDGE = range(9)
KINDS = ("open", "road", "grain", "brush", "orchard", "woods", "wooden-building", "stone-building", "hedge")

# A plowed field is open ground, and the Starter Kit has no upper floors.
KIND_OF_CODE = {
    **dict.fromkeys((0, 1), OPEN),
    **dict.fromkeys((65, 66), ROAD),
    24: GRAIN,
    25: BRUSH,
    **dict.fromkeys((63, 64), ORCHARD),
    60: WOODS,
    **dict.fromkeys((50, 51), WOODEN),
    **dict.fromkeys((40, 41), STONE),
    73: HEDGE,
}

# The last code of each run that the Starter Kit lacks.
_LACKING = (
    (7, "snow, ice or mud"),
    (13, "water"),
    (14, "marsh"),
    (15, "shellholes"),
    (23, "fortifications"),
    (26, "crags"),
    (27, "debris"),
    (28, "a graveyard"),
    (29, "a lumberyard"),
    (35, "a gully or stream"),
    (44, "a building of several floors"),
    (49, "a factory or marketplace"),
    (54, "a building of several floors"),
    (59, "a factory or marketplace"),
    (62, "forest"),
    (67, "an elevated road"),
    (68, "a sunken road"),
    (69, "a runway"),
    (70, "a path"),
    (72, "a wall"),
    (74, "bocage"),
    (75, "a cliff"),
    (80, "a rowhouse"),
    (81, "a roadblock"),
    (87, "a bridge"),
    (91, "rubble"),
)


def name_of_lacking(code: int) -> str:
    return next((name for last, name in _LACKING if code <= last), "desert, Pacific or special terrain")
