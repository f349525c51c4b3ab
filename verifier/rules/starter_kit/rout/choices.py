"""Tells a player where a rout could have gone."""

from verifier.engine.routes import Token
from verifier.rules.starter_kit.rout.routes import RoutMove
from verifier.text.prose import listing


def choices(rout: RoutMove, meant: Token | None = None) -> tuple[str, dict[str, list[str]]]:
    """The legal destinations, in words and as facts; no words if there is none.

    The way to the hex that was `meant` is spelt out, if another path than the player's leads there.
    """
    names, ends = rout.game.names, rout.destinations()
    crawls = [] if rout.spent else [place for place in rout.crawls() if place not in ends]
    facts = {
        "destinations": [names[place] for place in ends],
        "low_crawl": [names[place] for place in crawls],
    }
    # A long list is cut short, so the nearest come first.
    order = sorted(ends, key=lambda place: (len(ends[place]), place != meant))
    by = {place: " ".join(names[each] for each in ends[place][1:-1]) for place in ends if place == meant}
    words = [names[place] + (f" (by {by[place]})" if by.get(place) else "") for place in order]
    ways = [
        f"{verb} to {listing(places, 'or')}"
        for verb, places in (("rout", words), ("low crawl", facts["low_crawl"]))
        if places
    ]
    return ", or ".join(ways), facts
