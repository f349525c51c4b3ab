"""A shot on the map: its lines, what blocks and hinders them, and the hedges that it turns on."""

from collections.abc import Iterator

from verifier.engine.evidence import Mark, Overlay, Ray
from verifier.rules.starter_kit.cover import contested_hedges
from verifier.rules.starter_kit.fire.aim import Aim


def shot_evidence(aim: Aim) -> list[Overlay]:
    return list(dict.fromkeys(_exhibits(aim)))


def _exhibits(aim: Aim) -> Iterator[Overlay]:
    yield Mark("subject", aim.target)
    contested = contested_hedges(aim.shot)
    for post, sight in aim.lines.items():
        yield Ray("close" if sight.doubt else "blocked" if sight.block else "clear", post, aim.target)
        for place in sight.obstacles if sight.block or sight.doubt else ():
            yield Mark("obstacle", place, words=sight.doubt or sight.block or "")
        for place, (amount, words) in sight.hindering.items():
            yield Mark("hindrance", place, f"+{amount}", words)
        if sight.cover and not sight.block and sight.cover not in contested:
            yield Mark("hold", sight.cover, words="the line enters the target's hex across this hedge")
    yield from map(aim.game.advantages.evidence, contested)
