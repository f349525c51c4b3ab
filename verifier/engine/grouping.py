"""Which units of a stack can act together."""

from collections.abc import Callable, Iterable, Sequence

from verifier.engine.position import U


def able_group(units: Sequence[U], to_lead: Iterable[U], is_able: Callable[[list[U]], object]) -> list[U]:
    """The first of `to_lead` that is able alone, and all of `units` that can join it, in their order."""
    group = next(([unit] for unit in to_lead if is_able([unit])), [])
    if not group:
        return []
    for other in units:
        more = [unit for unit in units if unit in group or unit is other]
        if other not in group and is_able(more):
            group = more
    return group
