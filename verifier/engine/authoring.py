"""What an editor of scenarios must know of a game, beyond its schema. A rule set subclasses `Authoring`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.findings import Pointer


class TableLayout(NamedTuple):
    """The words round a table. Its shape and its results are in the schema."""

    title: str
    row_title: str
    column_title: str
    first_columns: Sequence[int | str]  # of a new table
    column_labels: Mapping[str, str] = NOTHING  # where the schema fixes the columns
    column_sign: str = ""  # what follows the figure of a column that the author chooses
    read_heading: Callable[[str], int | None] = lambda text: None  # such a figure, as it may be printed
    hint: str = ""
    other_spellings: Sequence[str] = ()  # of results, which need no button of their own


class StockCounter(NamedTuple):
    """One that an author can pick."""

    group: str
    name: str
    values: Raw  # the keys that it gives a unit
    other_names: str = ""  # which a search finds it by


class Remedy(NamedTuple):
    """What to do about a finding in the editor, where its own fix speaks of keys."""

    words: str
    at: Pointer = ()  # the field for that, if it is not where the finding points


class Authoring:
    """As it stands, it serves a game whose units are typed in, and that has no settings."""

    title: ClassVar[str] = ""
    grid: ClassVar[Raw] = {"numbering": "ccrr", "columns": 20, "rows": 15}  # to suggest for a new map
    sides: ClassVar[tuple[str, ...]] = ("blue", "red")  # to suggest; a new scenario has the first two
    labels: ClassVar[Mapping[str, str]] = {}  # by key of an option or a unit, in the order of the forms
    choice_labels: ClassVar[Mapping[str, str]] = {}  # by value, where that will not do as it is
    examples: ClassVar[Mapping[str, str]] = {}  # by key, for text of a fixed form
    rare_keys: ClassVar[tuple[str, ...]] = ()  # those that a form keeps folded away
    tables: ClassVar[Mapping[str, TableLayout]] = {}
    remedies: ClassVar[Mapping[str, Remedy]] = {}  # by code
    first_unit: ClassVar[Raw] = {}  # the values that the form for a new unit begins with

    # The keys that name sides or units, and so must follow when one is renamed.
    options_by_side: ClassVar[tuple[str, ...]] = ()  # objects with a key for each side
    options_listing_sides: ClassVar[tuple[str, ...]] = ()
    options_listing_units: ClassVar[tuple[str, ...]] = ()
    objects_of_sides: ClassVar[tuple[str, ...]] = ()  # of the scenario itself: each value is a side

    holder_key = ""  # of a unit that starts with another, in place of a hex
    stock_key = ""  # of a unit: it decides which counters there are to pick from
    facing_keys: ClassVar[tuple[str, ...]] = ()  # for a counter's facing, and then for its aim
    facings: ClassVar[tuple[str, ...]] = ()  # by corner, as in `Face`

    def stock(self, scenario: Raw, side: str, chosen: str | None) -> Sequence[StockCounter]:
        """`chosen` is a value of `stock_key`. The scenario fits its schema."""
        return ()

    def name_of(self, unit: Any) -> str:
        """What a player would call its counter."""
        return str(unit.label())

    def takes(self, unit: Any, key: str) -> bool:
        """Whether the key means anything for this unit."""
        return True

    def id_stem(self, unit: Any) -> str:
        """What a new unit's id has between its side's initial and its number."""
        return ""

    def holders(self, unit: Any, others: Sequence[Any]) -> Sequence[Any]:
        """Those of the others that could hold the unit, the likeliest first."""
        return ()

    def kept_on_renaming(self, old: str, new: str) -> Raw:
        """What a side's old name said of its units, and its new one does not."""
        return NOTHING
