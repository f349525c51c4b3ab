"""Sums up a report on VASSAL logs, in which one cause can recur at hundreds of steps."""

import os
import re
from collections.abc import Iterator, Sequence

from verifier.judging.origins import steps_in_words
from verifier.report import OnTrust, Report
from verifier.text.prose import clip

_MOST_PLACES = 6
_LONGEST_SUMMARY = 160
_PARTICULAR = "\0"


def by_reason(report: Report) -> list[list[OnTrust]]:
    """What the whole game rests on, then the commonest. Alike are those that differ in names and figures."""
    units = sorted((report.position or {}).get("units", ()), key=len, reverse=True)
    names = "|".join([*map(re.escape, units), r"[\w+-]*\d[\w+-]*"])
    particulars = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    groups: dict[str, list[OnTrust]] = {}
    for item in report.on_trust:
        reason = particulars.sub(_PARTICULAR, item["why"])
        reason = re.sub(
            rf"{_PARTICULAR}(?:(?:, ?| and ){_PARTICULAR})+", _PARTICULAR, reason
        )  # a list of any length
        groups.setdefault(reason, []).append(item)
    return sorted(groups.values(), key=lambda items: (bool(items[0]["origin"]["step"]), -len(items)))


def places_of(items: Sequence[OnTrust]) -> str:
    places = [(os.path.basename(item["origin"]["file"]), item["origin"]["step"]) for item in items]
    return steps_in_words(places[:_MOST_PLACES]) + ("; ..." if places[_MOST_PLACES:] else "")


def units_in(message: str, report: Report) -> Iterator[str]:
    """What each unit that it names is, and where it is now."""
    units = (report.position or {}).get("units", {})
    for name in dict.fromkeys(re.findall(r"\w+", message)):
        if "counter" in (unit := units.get(name, {})):
            where = f"in {unit['hex']}" if unit["hex"] else "off the map"
            yield f"{name} is the {unit['counter']} that is now {where}"


def without_places(text: str) -> str:
    """Without the steps or entries that close it, in brackets."""
    return clip(re.sub(r"(?<=\S) \((?:[^()]|\([^()]*\))*\d(?: more)?\)$", "", text), _LONGEST_SUMMARY)
