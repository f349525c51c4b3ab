"""The parts of the screen that several requests send back."""

from typing import Any

from verifier.loading.game_file import GameFile
from verifier.local_page.assets import templates
from verifier.local_page.player.kept_game import KeptGame, Trial
from verifier.local_page.player.stages import is_too_soon, stage_of
from verifier.local_page.player.standing import standing_of
from verifier.local_page.player.wording import remarks_in
from verifier.local_page.screens import link
from verifier.orders.writing import in_plain_words
from verifier.output.pictures.artwork import style_sheet, symbols
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.svg_file import title_of
from verifier.sealed.kinds import gives_up

_MOST_TOLD = 40  # entries of one preview


def rendered(template: str, **values: object) -> str:
    return templates().get_template(template).render(values | {"link": link})


def map_values(file: GameFile, renderer: MapRenderer) -> dict[str, Any]:
    artwork = renderer.artwork
    return {
        "title": title_of(file),
        "renderer": renderer,
        "symbols": symbols(artwork),
        "style": style_sheet(artwork),
    }


def position_answer(kept: KeptGame) -> dict[str, Any]:
    values = standing_of(kept)
    return {
        "version": kept.version,
        "panels": {
            name: rendered(f"play-{name}.html", **values) for name in ("standing", "ways", "mail", "history")
        },
        "drawing": kept.drawer.position(kept.shown.log),
    }


def preview_answer(kept: KeptGame, trial: Trial) -> dict[str, Any]:
    frames, remarks = trial.frames[-_MOST_TOLD:], remarks_in(trial.lines)
    told, is_held = {each.text for each in remarks}, is_too_soon(kept, trial)
    panel = rendered(
        "play-preview.html",
        trial=trial,
        remarks=remarks,
        workings=[
            line
            for frame in frames
            if frame.actors or frame.outcome
            for line in frame.workings
            if line not in told
        ],
        is_by_mail=kept.own.log.is_signed,
        gives_up=any(map(gives_up, trial.entries)),
        held_by=stage_of(kept).value if is_held else "",
        undone=[in_plain_words(kept.shown.entries[each - 1], kept.shown.rules) for each in trial.undone],
    )
    return {
        "panel": panel,
        "drawing": kept.drawer.evidence("order", [each for frame in frames for each in frame.overlays]),
        "can_play": bool(trial.entries) and not (trial.is_refused or is_held),
        "can_force": (trial.is_refused or is_held) and not trial.is_unreadable,
    }
