"""What the terrain codes of a VASL board mean in a game. A rule set fills this in for `verifier.boards`."""

from typing import NamedTuple

Colour = tuple[int, int, int]

OPEN, ACROSS = 0, 1  # places among a legend's kinds


class DrawnTerrain(NamedTuple):
    name: str
    codes: tuple[int, ...]
    colour: Colour
    share: int  # the percentage of a hex, or of a hexside, that makes it this terrain
    is_obstacle: bool = False
    is_building: bool = False  # it can run on across a hexside
    is_inherent: bool = False  # it fills its hex, and does not reach beyond it


class Legend(NamedTuple):
    game: str  # as a message names it
    boards: str  # a pattern for the names of the boards that were made for the game
    open_codes: tuple[int, ...]
    across: DrawnTerrain  # the line that crosses hexsides
    areas: tuple[DrawnTerrain, ...]  # where two have their share of a hex, the later counts
    along: DrawnTerrain  # the line that runs along them
    lacking: tuple[tuple[int, str], ...]  # the last code of each run that the game lacks, and its name
    rule_options: tuple[tuple[str, str, bool], ...] = ()  # a terrain rule of VASL's, an option and its value
    idle_rules: tuple[str, ...] = ()  # those that change nothing in this game
    terrain_pieces: str = "(?!)"  # a pattern for the lower-case names of counters that change a hex's terrain
    cleared_markers: str = "(?!)"  # and of markers that the rules take away, and that the replay keeps itself

    @property
    def kinds(self) -> tuple[DrawnTerrain, ...]:
        """A pixel's kind is its place among these. Open ground comes first."""
        bare = DrawnTerrain("open", self.open_codes, (0, 0, 0), 0)
        return bare, self.across, *self.areas, self.along

    @property
    def along_kind(self) -> int:
        return ACROSS + len(self.areas) + 1

    def name_of_lacking(self, code: int) -> str:
        return next(name for last, name in self.lacking if code <= last)
