"""The file beside a key that holds its player's secret set-ups."""

import json
import os
from typing import Any

from verifier.engine.entries import Raw
from verifier.errors import CommandError, FaultError
from verifier.files.confinement import note_read
from verifier.files.source import decoded, read_bytes
from verifier.files.writing import locked, write_atomically
from verifier.loading.documents import FORMAT_VERSION

_PRIVATE = 0o600
_WARNING = "The secret set-ups of a verifier player. Keep a copy with the key, and never send it to anybody."


def _beside(key_path: str, suffix: str) -> str:
    return f"{os.path.realpath(key_path) if os.path.islink(key_path) else key_path}{suffix}"


def secrets_path(key_path: str) -> str:
    return _beside(key_path, ".secrets")


def record_path(key_path: str) -> str:
    return _beside(key_path, ".record")


def _is_secret(value: Any) -> bool:
    setup = value.get("setup") if isinstance(value, dict) else None
    if not isinstance(setup, dict) or not isinstance(value.get("salt"), str):
        return False
    return all(isinstance(each, str | bool) for each in setup.values())


def stored_secrets(key_path: str) -> dict[str, Raw]:
    """By commitment, for every game of this key. No error quotes the file."""
    path = secrets_path(key_path)
    note_read(path)
    if not os.path.lexists(path):
        return {}
    damaged = CommandError(f"{path} is damaged, or is not a file of secrets; restore it from your copy")
    try:
        content = json.loads(decoded(read_bytes(path)))
        json.dumps(content, ensure_ascii=False).encode()  # half of a surrogate pair could not be hashed
        version, stored = content["version"], dict(content["secrets"])
    except FaultError as error:
        raise CommandError(f"cannot read {path}: {error}") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise damaged from error
    if version != FORMAT_VERSION:
        raise CommandError(f"{path} needs a newer verifier")
    if not all(map(_is_secret, stored.values())):
        raise damaged
    return stored


def store_secrets(key_path: str, new: Raw) -> None:
    """Before any log holds their commitments. Nothing is ever removed, since an old log may need it."""
    path = secrets_path(key_path)
    with locked(path):
        content = {
            "version": FORMAT_VERSION,
            "note": _WARNING,
            "secrets": {**stored_secrets(key_path), **new},
        }
        text = json.dumps(content, indent=1) + "\n"
        write_atomically(path, text.encode(), mode=_PRIVATE, objection=lambda just_read: None)
