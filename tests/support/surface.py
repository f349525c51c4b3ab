"""Lists all that a program may rely on.

To record additions: python -m tests.support.surface >> tests/frozen/surface.txt
"""

import dataclasses
import inspect

import click

import verifier
from tests.support.paths import ROOT
from verifier import kit
from verifier.checking.catalogue import rules_by_code
from verifier.cli import main
from verifier.files.schemas import bundled, published_kinds
from verifier.rules import BUILT_IN

KIT_ATTRIBUTES = {"Action": ("game", "units", "entry", "hexes"), "Movement": ("game", "units")}
RECORD = ROOT / "tests/frozen/surface.txt"


def _callable(name, value):
    yield f"name {name}"
    for index, each in enumerate(
        inspect.signature(value).parameters.values() if inspect.isfunction(value) else ()
    ):
        place = "keyword" if each.kind is each.KEYWORD_ONLY else index
        yield f"argument {name} {each.name} {place}" + " optional" * (each.default is not each.empty)


def _python():
    for name in verifier.__all__:
        value = getattr(verifier, name)
        yield from _callable(f"verifier.{name}", value)
        if dataclasses.is_dataclass(value):
            yield from (f"field verifier.{name}.{field.name}" for field in dataclasses.fields(value))
    for name in kit.__all__:
        value = getattr(kit, name)
        yield from _callable(f"verifier.kit.{name}", value)
        if value is kit.Rule or getattr(value, "__module__", None) == kit.__name__:
            members = (each for each in {*vars(value), *value.__annotations__} if not each.startswith("_"))
            for member in (*members, *KIT_ATTRIBUTES.get(name, ())):
                yield from _callable(f"verifier.kit.{name}.{member}", getattr(value, member, None))


def _commands():
    for name, command in main.commands.items():
        yield f"command {name}"
        for option in (each for each in command.params if isinstance(each, click.Option)):
            yield from (f"flag {name} {flag}" + " required" * option.required for flag in option.opts)
            yield from (
                f"choice {name} {option.opts[-1]} {each}" for each in getattr(option.type, "choices", ())
            )


def surface():
    codes = (f"code {rule.code} {rule.severity}" for rule in rules_by_code(BUILT_IN).values())
    keys = (f"key {kind} {key}" for kind in published_kinds() for key in bundled(kind).get("properties", ()))
    return sorted({*_python(), *_commands(), *codes, *keys})


if __name__ == "__main__":
    for line in sorted(set(surface()) - set(RECORD.read_text("utf-8").splitlines())):
        print(line)
