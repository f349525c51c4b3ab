"""What the screen's scripts are told of the game."""

import os

from verifier.local_page.folder import OpenFolder
from verifier.local_page.listing.vassal_files import candidates_in, suggestion_for
from verifier.local_page.referee.choices import check_command, mapping_name, saved_choices
from verifier.local_page.referee.review import Review
from verifier.local_page.referee.rolls import roll_in_brief
from verifier.local_page.referee.rulings import open_to_ruling, rulings_to_seal
from verifier.local_page.referee.trust_items import ADVICE, Settlement, TrustItem
from verifier.local_page.screens import hex_centres
from verifier.output.reports.terminal import plain
from verifier.sealed.kinds import PROPOSAL
from verifier.vassal.drafting.map import lacks_terrain
from verifier.vassal.importer.game import Imported, Sources

_MAPPING_SUFFIX = "mapping.json"


def screen_data(folder: OpenFolder, review: Review, name: str) -> dict[str, object]:
    """Findings and items on trust are in the order of the page's lists."""
    game = review.game
    rulable, to_seal, entries = open_to_ruling(game), rulings_to_seal(game), game.file.entries
    findings = [
        {"entry": each.entry, "code": each.code, "canBeRuledOn": (each.entry, each.code) in rulable}
        for each in game.report.findings
    ]
    return {
        "path": name,
        "version": game.version,
        "centres": hex_centres(game.file),
        "hasSight": review.has_sight,
        "findings": findings,
        "lacksTerrain": lacks_terrain(game.file.whole_scenario),
        "rulingsToSeal": to_seal,
        "ruledOn": [[entries[each - 1].get(key) for key in ("entry", "code")] for each in to_seal],
        "vassal": game.sources and game.imported and _of_vassal(folder, game.sources, game.imported),
    }


def _of_vassal(folder: OpenFolder, sources: Sources, imported: Imported) -> dict[str, object]:
    home, rolls, contents = os.path.dirname(sources.paths[0]), imported.record.rolls, folder.contents()
    beside = (name for name in contents.documents if os.path.dirname(name) == home)
    found = [] if sources.mapping else [name for name in beside if name.lower().endswith(_MAPPING_SUFFIX)]
    game = next((each for each in folder.reader.games(contents) if sources.paths[0] in each.logs), None)
    offer = game and suggestion_for(folder, candidates_in(folder, contents), game)
    return {
        "offer": offer and {"words": plain(offer.words), "files": offer.files._asdict()},
        "mapping": plain(mapping_name(sources)),
        "isMappingNew": sources.mapping is None,
        "mappingsFound": [plain(name) for name in found],
        "command": check_command(folder, sources),
        "choices": list(saved_choices(imported)),
        "rollOfEntry": {
            each.place.after + 1: index for index, each in enumerate(rolls) if each.place.is_entry
        },
    }


def trust_in_full(review: Review, trusted: TrustItem) -> dict[str, object]:
    """`firstPiece` is the place in the list of a piece that matches no unit, which may be the cause."""
    game, pieces = review.game, (index for index, each in enumerate(review.trust) if each.piece)
    answer: dict[str, object] = {
        "cure": trusted.cure.name.lower(),
        "advice": ADVICE[trusted.cure],
        "roll": trusted.roll,
        "ruling": {"entry": trusted.shown_at, "code": PROPOSAL}
        if trusted.cure is Settlement.RULING
        else None,
        "earlierRolls": [],
        "piece": None,
        "firstPiece": next(pieces, None),
    }
    if not (imported := game.imported):
        return answer
    rolls = imported.record.rolls
    answer["earlierRolls"] = [
        roll_in_brief(imported, rolls[each]) | {"roll": each} for each in trusted.earlier_rolls
    ]
    if piece := trusted.piece:
        place = None if piece.hex is None else game.file.map.grid.names[piece.hex]
        answer["piece"] = {
            "id": piece.id,
            "name": plain(piece.name),
            "hex": place,
            "units": _without_piece(imported),
        }
    return answer


def _without_piece(imported: Imported) -> list[dict[str, str]]:
    """The scenario's units that no piece was matched to."""
    file, matched = imported.file, set(imported.record.matched.values())
    of_scenario = {each.id for each in file.scenario.deployments}
    units = file.rules.start(file.scenario, []).position.units.values()
    return [
        {"id": unit.id, "words": plain(f"{unit.side} {unit.label()}")}
        for unit in units
        if unit.id in of_scenario and unit.id not in matched and not unit.is_built_in
    ]
