"""A shot on the map: its lines, what blocks and hinders them, and the hedges that it turns on."""

from collections.abc import Iterator

from verifier.engine.evidence import Mark, Overlay, Ray
from verifier.rules.starter_kit.cover import contested_hedges
from verifier.rules.starter_kit.fire.attack import FireAttack


def shot_evidence(attack: FireAttack) -> list[Overlay]:
    return list(dict.fromkeys(_overlays(attack)))


def _overlays(attack: FireAttack) -> Iterator[Overlay]:
    yield Mark("subject", attack.target)
    contested = contested_hedges(attack.shot)
    for post, sight in attack.agreement.lines.items():
        yield Ray("close" if sight.doubt else "blocked" if sight.block else "clear", post, attack.target)
        if words := sight.doubt or sight.block:
            yield from (Mark("obstacle", place, words=words) for place in sight.obstacles)
        for place, (amount, words) in sight.hindering.items():
            yield Mark("hindrance", place, f"+{amount}", words)
        if sight.cover and not sight.block and sight.cover not in contested:
            yield Mark("hold", sight.cover, words="the line enters the target's hex across this hedge")
    yield from map(attack.game.advantages.evidence, contested)
