import os

import click

from verifier.cli.common import CannotAnswerError, emit


@click.command()
@click.argument("folder", default="samples")
def samples(folder: str) -> None:
    """Copy the sample games into a new folder, by default ./samples."""
    from verifier.reports.terminal import plain

    if os.path.lexists(folder) and not (os.path.isdir(folder) and _is_empty(folder)):
        raise CannotAnswerError(f"{folder} already exists, and is left as it is; name a new folder")
    try:
        _copy_whole(os.path.realpath(folder))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it failed"
        raise CannotAnswerError(f"cannot write {folder}: {cause.lower()}") from error
    game = _as_typed(os.path.join(folder, "berezina.disputed.json"))
    emit([plain(f"made {folder}; now try: verifier check {game}")])


def _as_typed(path: str) -> str:
    import shlex
    import subprocess

    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)


def _is_empty(folder: str) -> bool:
    return all(name.startswith(".verifier-") for name in os.listdir(folder))  # as a kill leaves it


def _copy_whole(folder: str) -> None:
    """Nothing is in the folder until all is written, so a failed attempt does not bar the next."""
    import shutil
    from pathlib import Path

    from verifier.documents.schemas import shipped
    from verifier.documents.writing import scratch_beside

    exists = os.path.isdir(folder)  # it may be the current folder, so it is filled and not replaced
    source = Path(shipped("samples"))
    scratch = Path(scratch_beside(os.path.join(folder, "") if exists else folder))
    try:
        for file in (each for each in source.rglob("*") if each.is_file()):
            copy = scratch / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
        if not exists:
            scratch.replace(folder)
            return
        for each in list(scratch.iterdir()):
            each.replace(Path(folder, each.name))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
