"""The referee's screen. Each request names the version shown, since it goes by places in that one's lists."""

from collections.abc import Sequence
from operator import gt
from typing import TypeVar

from flask import Blueprint, Response, request

from verifier.errors import CommandError, InputError
from verifier.local_page.folder import OpenGame, opened_folder
from verifier.local_page.referee import choices, rulings
from verifier.local_page.referee.excerpts import excerpt, matter_of_finding, matter_of_trust
from verifier.local_page.referee.review import Review, review_of
from verifier.local_page.referee.rolls import roll_in_full, words_for
from verifier.local_page.referee.screen_data import screen_data, trust_in_full
from verifier.local_page.refusals import lines_of_error
from verifier.local_page.screens import asked_name, game_tabs, link, posted, posted_fields, screen
from verifier.output.reports.summary import tally_of

T = TypeVar("T")
Answer = dict[str, object]

routes = Blueprint("referee", __name__)


def _shown_review() -> Review:
    folder, name = opened_folder(), asked_name()
    folder.require_version(name, request.args.get("version") or posted("version", str))
    return review_of(folder, name)


def _asked_index(key: str, items: Sequence[object]) -> int:
    index = request.args.get(key, type=int) if request.method == "GET" else posted(key, int)
    if index is None or not 0 <= index < len(items):
        raise CommandError(f"there is no such {key} in this game; load the page again")
    return index


def _asked(key: str, items: Sequence[T]) -> T:
    return items[_asked_index(key, items)]


def _posted_choice(key: str) -> str | None:
    """Null is a choice too, so it must be given."""
    return None if posted_fields().get(key, "") is None else posted(key, str).strip()


@routes.get("/review")
def review_screen() -> Response:
    folder, name = opened_folder(), asked_name()
    try:
        review = review_of(folder, name)
    except InputError as error:
        if not choices.unfit_choice(error):
            raise
        lines, tabs = lines_of_error(error), game_tabs(name, "review")
        return screen("unfit_choice.html", name=name, tabs=tabs, lines=lines, shown=folder.version(name))
    is_log = review.game.file.kind == "log"
    return screen(
        "review.html",
        **review.values,
        name=name,
        tabs=game_tabs(name, "review") if is_log else (),
        review=screen_data(folder, review, name),
    )


@routes.get("/review-sight")
def sight() -> Answer:
    review = _shown_review()
    frame = _asked_index("frame", review.frames)
    return review.sight(frame, request.args.get("from", ""), request.args.get("to", ""))


@routes.get("/review-excerpt")
def excerpt_for_mail() -> Answer:
    review = _shown_review()
    if "trust" in request.args:
        matter = matter_of_trust(_asked("trust", review.trust))
    else:
        matter = matter_of_finding(_asked("finding", review.game.report.findings))
    return excerpt(review.game.file, review.frames, matter)


@routes.get("/review-trust")
def trust_item() -> Answer:
    review = _shown_review()
    return trust_in_full(review, _asked("trust", review.trust))


@routes.get("/review-roll")
def roll() -> Answer:
    imported = choices.import_of(_shown_review().game)[1]
    return roll_in_full(imported, _asked("roll", imported.record.rolls))


@routes.get("/review-words")
def roll_words() -> Answer:
    imported = choices.import_of(_shown_review().game)[1]
    kind, units, aims = (
        request.args.get("kind", ""),
        request.args.getlist("unit"),
        request.args.getlist("aim"),
    )
    return {"words": words_for(_asked("roll", imported.record.rolls), imported.file.rules, kind, units, aims)}


@routes.post("/review-settle-roll")
def settle_roll() -> Answer:
    game = _shown_review().game
    index = _asked_index("roll", choices.import_of(game)[1].record.rolls)
    mapping = choices.settle_roll(opened_folder(), game, index, _posted_choice("words"))
    at, after = choices.import_of(game)[1].record.rolls[index].at, review_of(opened_folder(), game.name)
    rolls = choices.import_of(after.game)[1].record.rolls
    is_doubted = any(each.roll is not None and rolls[each.roll].at == at for each in after.trust)
    remark = "That roll is still on trust, for the reason that is shown." if is_doubted else ""
    return _changed(game, mapping=mapping, remark=remark)


@routes.post("/review-settle-piece")
def settle_piece() -> Answer:
    game, piece, unit = _shown_review().game, posted("piece", str), _posted_choice("unit")
    return _changed(game, mapping=choices.settle_piece(opened_folder(), game, piece, unit))


@routes.post("/review-take-back")
def take_back() -> Answer:
    game = _shown_review().game
    return _changed(game, mapping=choices.take_back(opened_folder(), game, posted("keys", list)))


@routes.post("/review-drop-choice")
def drop_choice() -> Answer:
    folder, name = opened_folder(), asked_name()
    choices.drop_unfit_choice(folder, name, posted("version", str))
    return {"version": folder.version(name)}


@routes.get("/review-standing")
def standing() -> Answer:
    game = _shown_review().game
    return {"standing": rulings.authority_in(opened_folder(), game), "isEarly": rulings.is_too_early(game)}


@routes.get("/review-order")
def ruling_order() -> Answer:
    action, code, reason = (request.args.get(key, "") for key in ("action", "code", "reason"))
    entry = request.args.get("entry", 0, type=int)
    return {"order": rulings.ruling_order(_shown_review().game.file, action, entry, code, reason)}


@routes.post("/review-rule")
def rule() -> Answer:
    game = _shown_review().game
    action, entry, code = posted("action", str), posted("entry", int), posted("code", str)
    return _changed(
        game, order=rulings.rule(opened_folder(), game, action, entry, code, posted("reason", str, ""))
    )


@routes.post("/review-save-log")
def save_log() -> Answer:
    name = rulings.save_as_log(_shown_review().game)
    return {"path": name, "next": link("review", name)}


def _changed(before: OpenGame, **facts: object) -> Answer:
    game = opened_folder().game(before.name)
    is_worse = any(map(gt, _troubles(game), _troubles(before)))
    verdict = f"{game.report.verdict}, {tally_of(game.report)}"
    return {"version": game.version, "verdict": verdict, "isWorse": is_worse, **facts}


def _troubles(game: OpenGame) -> tuple[int, int]:
    return len(game.report.on_trust), sum(each.severity == "error" for each in game.report.findings)
