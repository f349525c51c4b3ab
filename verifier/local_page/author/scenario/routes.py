"""The screen for a new scenario, and the forms that depend on what the author has picked."""

import os
from typing import Any

from flask import Blueprint, Response, request

from verifier.errors import CommandError, FaultError
from verifier.loading import validators
from verifier.local_page.author import sessions
from verifier.local_page.author.games import all_rule_sets, rules_named
from verifier.local_page.author.saving import file_name, write_new
from verifier.local_page.author.scenario import setting_edits  # noqa: F401  (it registers its edits)
from verifier.local_page.author.scenario.map_choice import map_at, maps_in_folder
from verifier.local_page.author.scenario.panels import ScenarioPanels
from verifier.local_page.screens import asked_name, posted, screen
from verifier.text.spelling import folded, lowered, trimmed

routes = Blueprint("scenario", __name__)


@routes.get("/new-scenario")
def new_scenario_screen() -> Response:
    maps, chosen = maps_in_folder(), asked_name("map") if request.args.get("map") else None
    if chosen and all(each.path != chosen for each in maps):
        maps.append(map_at(chosen))
    games = [(rules.name, rules.authoring()) for rules in all_rule_sets()]
    return screen("scenario_new.html", maps=maps, chosen=chosen, games=games)


@routes.post("/new-scenario")
def new_scenario() -> dict[str, str]:
    title, rules = trimmed(posted("title", str)), rules_named(posted("rules", str))
    sides, turns = (
        [lowered(posted(key, str)) for key in ("first", "second")],
        posted("turns", str, "").strip(),
    )
    if rules is None:
        raise CommandError("choose one of the games")
    if not all(sides) or folded(sides[0]) == folded(sides[1]):
        raise CommandError("give the two sides a name each, and not the same one")
    value = {
        "version": 1,
        **({"title": title} if title else {}),
        "rules": rules.name,
        "map": map_at(asked_name("map")).path.replace(os.sep, "/"),
        "sides": sides,
        **({"turns": turns} if turns else {}),
        "units": [],
    }
    try:
        tidy, faults = validators.for_envelope("scenario").conform(value, "the scenario")
    except FaultError as error:
        raise CommandError(error.faults[0].message) from error
    if faults:
        raise CommandError(faults[0].message)
    path = file_name(title, ".scenario.json")
    write_new(path, tidy)
    return {"path": path}


def _panels() -> ScenarioPanels:
    return ScenarioPanels(sessions.linted(asked_name()))


@routes.get("/scenario-adding")
def adding() -> dict[str, Any]:
    """Each field of the form that has been changed is named `value-KEY`."""
    given = request.args.items()
    values = {name.removeprefix("value-"): text for name, text in given if name.startswith("value-")}
    return _panels().adding(request.args.get("side", ""), values)


@routes.get("/scenario-selected")
def selected() -> dict[str, str]:
    words = request.args.get("indexes", "").split()
    return {"markup": _panels().selected([int(word) for word in words if word.isdecimal() and len(word) < 9])}
