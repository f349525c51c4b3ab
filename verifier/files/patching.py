"""Amendments, as JSON merge patches (RFC 7386)."""

from typing import Any


def patched(value: Any, patch: Any) -> Any:
    """Beyond the RFC, an object also patches a list of objects with ids: each key is one's id."""
    if not isinstance(patch, dict):
        return patch
    if isinstance(value, list) and value and all(isinstance(item, dict) and "id" in item for item in value):
        members = patched({item["id"]: item for item in value}, patch)
        return [{"id": key, **item} if isinstance(item, dict) else item for key, item in members.items()]
    result = dict(value) if isinstance(value, dict) else {}
    for key, change in patch.items():
        if change is None:
            result.pop(key, None)
        else:
            result[key] = patched(result.get(key), change)
    return result
