"""The templates, styles and scripts that pages are made of."""

from importlib.metadata import version
from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verifier.output.reports.terminal import plain

_SIGNS = {"legal": "✓", "incomplete": "?", "illegal": "✕", "unchecked": "✕"}


def own_asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text("utf-8"))


def environment(loader: BaseLoader | None = None) -> Environment:
    """Every value is escaped, and its control characters are spelt out.

    The templates that `loader` finds can extend "page.html".
    """
    own = PackageLoader(__package__, ".")
    made = Environment(
        loader=ChoiceLoader([loader, own]) if loader else own,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    made.globals.update(signs=_SIGNS, version=version("verifier"))
    return made
