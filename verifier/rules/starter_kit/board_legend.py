"""What VASL's terrain codes mean in the Starter Kit."""

from verifier.maps.legend import DrawnTerrain, Legend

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
    (255, "desert, Pacific or special terrain"),
)

# A plowed field is open ground, and there are no upper floors. Buildings can miss the centre of their hex,
# roads run through woods and orchards, and a third of a field is bare furrows.
LEGEND = Legend(
    game="Starter Kit",
    boards="[m-z]|[h-l]SK",
    open_codes=(0, 1),
    across=DrawnTerrain("road", (65, 66), (248, 244, 236), share=5),
    areas=(
        DrawnTerrain("grain", (24,), (240, 220, 110), share=15),
        DrawnTerrain("brush", (25,), (170, 190, 120), share=25),
        DrawnTerrain("orchard", (63, 64), (176, 214, 160), share=40, is_inherent=True),
        DrawnTerrain("woods", (60,), (62, 118, 66), share=25, is_obstacle=True),
        DrawnTerrain("wooden-building", (50, 51), (140, 92, 52), share=4, is_obstacle=True, is_building=True),
        DrawnTerrain(
            "stone-building", (40, 41), (112, 114, 124), share=4, is_obstacle=True, is_building=True
        ),
    ),
    along=DrawnTerrain("hedge", (73,), (24, 78, 40), share=60),
    lacking=_LACKING,
    rule_options=(
        ("NoGrain", "grain_in_season", False),
        ("PlowedFields", "grain_in_season", False),
        ("OrchardOutOfSeason", "orchard_in_leaf", False),
    ),
    # The first two are what VASL's terrain dialog sets by default.
    idle_rules=(
        "SwampToMarsh",
        "DTOtoETO",
        "NoWhiteHexIDs",
        "NoHillNums",
        "NoStairwells",
        "AllBuildingsLevel1",
    ),
    terrain_pieces=(
        r"\b(woods|brush|grain|orchard|building|open ground|hill|road|bridge|stream|gully|marsh|bocage|rubble"
        r"|debris|shellholes?|foxholes?|trench|sangar|pillbox|bunker|wire|mines?|minefield|roadblock|blaze)\b"
        r"|\b(hedge|wall)\b(?! adv)"
    ),
    cleared_markers=r"\b(fire|prep|pin|pinned|dm|cx|melee|cc|fp|residual|acq|smoke|wp|moved?)\b",
)
