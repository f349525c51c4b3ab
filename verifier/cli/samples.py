import os
import shlex
import subprocess

import click

from verifier.cli.printing import emit
from verifier.files.schemas import shipped
from verifier.files.writing import copy_folder
from verifier.output.reports.terminal import plain
from verifier.rules.command_help import FIRST_SAMPLE


@click.command()
@click.argument("folder", default="samples")
def samples(folder: str) -> None:
    """Copy the sample games into a new folder, by default ./samples."""
    copy_folder(shipped("samples"), folder)
    game = _as_typed(os.path.join(folder, FIRST_SAMPLE))
    emit([plain(f"made {folder}; now try: verifier check {game}")])


def _as_typed(path: str) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)
