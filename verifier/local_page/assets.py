"""The templates, scripts and style sheets of all the screens. No two have one name."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from verifier.output import page
from verifier.output.page.templates import environment

_HERE, _REPORT = Path(__file__).parent, Path(page.__file__).parent
# Not from `mimetypes`, which on Windows takes them from the registry, where they are often wrong.
STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@cache
def static_files() -> dict[str, Path]:
    folders = (_REPORT, *_HERE.glob("**/static"))
    return {path.name: path for folder in folders for path in folder.iterdir() if path.suffix in STATIC_TYPES}


@cache
def templates() -> Environment:
    return environment(FileSystemLoader(list(_HERE.glob("**/templates"))))
