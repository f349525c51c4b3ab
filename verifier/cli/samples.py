import os

import click

from verifier.cli.common import emit, refusals


@click.command()
@click.argument("folder", default="samples")
def samples(folder: str) -> None:
    """Copy the sample games into a new folder, by default ./samples."""
    from verifier.files.schemas import shipped
    from verifier.files.writing import copy_folder
    from verifier.output.reports.terminal import plain

    with refusals():
        copy_folder(shipped("samples"), folder)
    game = _as_typed(os.path.join(folder, "berezina.disputed.json"))
    emit([plain(f"made {folder}; now try: verifier check {game}")])


def _as_typed(path: str) -> str:
    import shlex
    import subprocess

    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)
