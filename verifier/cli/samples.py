import os

import click

from verifier.cli.common import CannotAnswerError, emit


@click.command()
@click.argument("folder", default="samples")
def samples(folder: str) -> None:
    """Copy the sample games into a new folder, by default ./samples."""
    import shutil

    from verifier.documents.schemas import shipped
    from verifier.reports.terminal import plain

    if os.path.lexists(folder) and not (os.path.isdir(folder) and not os.listdir(folder)):
        raise CannotAnswerError(f"{folder} already exists, and is left as it is; name a new folder")
    try:
        shutil.copytree(shipped("samples"), folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it failed"
        raise CannotAnswerError(f"cannot write {folder}: {cause.lower()}") from error
    emit([plain(f"made {folder}; now try: verifier check {os.path.join(folder, 'berezina.disputed.json')}")])
