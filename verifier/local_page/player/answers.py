"""The parts of the screen that several requests send back."""

from typing import Any

from verifier.engine.snapshot import snapshot
from verifier.loading.game_file import GameFile
from verifier.local_page.assets import templates
from verifier.local_page.player.kept_game import KeptGame
from verifier.local_page.player.mail_panel import mail_panel
from verifier.local_page.player.previews import Preview, PreviewVerdict
from verifier.local_page.player.stages import is_too_soon, situation_of, stage_of
from verifier.local_page.player.status_panel import history_panel, status_panel, ways_panel
from verifier.local_page.player.wording import with_buttons
from verifier.local_page.screens import link
from verifier.output.pictures.artwork import style_sheet, symbols
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.svg_file import title_of
from verifier.output.reports.order_remarks import Says
from verifier.output.reports.terminal import plain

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
    situation, position = situation_of(kept), snapshot(kept.shown.game)
    status = status_panel(kept, situation, position)
    panels = {
        "status": status._asdict(),
        "ways": ways_panel(kept, situation)._asdict(),
        "mail": mail_panel(kept, situation)._asdict(),
        "history": history_panel(kept, position)._asdict(),
    }
    for_all = {"name": kept.name, "status": status, **situation._asdict()}
    return {
        "version": kept.version,
        "panels": {name: rendered(f"play-{name}.html", **for_all, **own) for name, own in panels.items()},
        "drawing": kept.drawer.position(kept.shown.log),
    }


def preview_answer(kept: KeptGame, preview: Preview) -> dict[str, Any]:
    frames, is_held = preview.frames[-_MOST_TOLD:], is_too_soon(kept, preview)
    told = {each.text for each in preview.remarks}
    workings = (line for frame in frames if frame.actors or frame.outcome for line in frame.workings)
    remarks = [
        each._replace(text=plain(with_buttons(each.text)), aside=plain(each.aside))
        for each in preview.remarks
    ]
    panel = rendered(
        "play-preview.html",
        preview=preview._replace(remarks=remarks),
        Says=Says,
        workings=[line for line in workings if line not in told],
        is_by_mail=kept.own.log.is_signed,
        held_by=stage_of(kept).value if is_held else "",
        undone=[kept.entry_in_words(each) for each in preview.undone],
    )
    return {
        "panel": panel,
        "drawing": kept.drawer.evidence("order", [each for frame in frames for each in frame.overlays]),
        "can_play": bool(preview.entries) and not (preview.is_refused or is_held),
        "can_force": (preview.is_refused or is_held) and preview.verdict is not PreviewVerdict.UNREADABLE,
    }
