"""The referee for hex wargames played by mail.

The names in `__all__`, here and in `verifier.kit`, are the public API. Every other submodule is private.
"""

TYPE_CHECKING = False  # importing typing takes long enough for a Ctrl-C to land in it, and print a traceback
if TYPE_CHECKING:
    from verifier.checking.api import Finding, InputError, Log, Report, check, load, replay

__all__ = ["Finding", "InputError", "Log", "Report", "check", "load", "replay"]


if not TYPE_CHECKING:
    # Loaded on first use, so that `verifier --help` does not wait for the engine.
    def __getattr__(name: str) -> object:
        if name in __all__:
            from verifier.checking import api

            return getattr(api, name)
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
