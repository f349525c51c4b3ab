"""What each page and picture shows, so that it replaces only an earlier one of the same game."""

import html
import os
import re

from verifier.files.stamps import Subject
from verifier.loading.game_file import GameFile, LoadedFile

# Release 0.1.0 stamped nothing, so what it wrote is known by the name that it shows.
_PAGE = re.compile(
    rb"<footer>([^<]*), checked by verifier 0\.1\.0, [^<]*</footer>\s*</aside>\s*</main>\s*<script "
)
_PICTURE = re.compile(rb'\A<\?xml [^>]*>\n<svg class="map" [^>]*><title>([^<]*)</title><style>')
_INDEX = re.compile(rb"(?s)<title>Audit of ([^<]*)</title>.*<footer>verifier 0\.1\.0</footer>")


def page_subject(file: GameFile) -> Subject:
    name = os.path.basename(file.document.source.path)
    return _subject(file)._replace(is_in_unstamped=lambda old: _shows(_PAGE, old, name))


def picture_subject(file: LoadedFile, title: str) -> Subject:
    return _subject(file)._replace(is_in_unstamped=lambda old: _shows(_PICTURE, old, title))


def audit_subject(folder: str) -> Subject:
    name = os.path.basename(os.path.abspath(folder))
    return Subject(folder, None, lambda old: _shows(_INDEX, old, name))


def _subject(file: LoadedFile) -> Subject:
    game = file.document.value.get("game") if isinstance(file, GameFile) and file.kind == "log" else None
    return Subject(file.document.source.path, game)


def _shows(pattern: re.Pattern[bytes], old: bytes, name: str) -> bool:
    found = pattern.search(old)
    if found is None or not old.endswith((b"</html>\n", b"</svg>\n")):
        return False
    return html.unescape(found[1].decode(errors="replace")) == name
