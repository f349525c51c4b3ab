"""The `verifier` command. Each command imports what it needs when it runs."""

import click

from verifier.cli.audit import audit
from verifier.cli.check import check
from verifier.cli.common import Program
from verifier.cli.draft import draft
from verifier.cli.explain import explain
from verifier.cli.import_logs import import_logs
from verifier.cli.join import join
from verifier.cli.los import los
from verifier.cli.map import export_map
from verifier.cli.moves import moves
from verifier.cli.new import new
from verifier.cli.play import play
from verifier.cli.receive import receive
from verifier.cli.report import report
from verifier.cli.samples import samples
from verifier.cli.schema import schema
from verifier.cli.send import send
from verifier.cli.show import show


@click.group(
    cls=Program,
    commands=[
        audit,
        check,
        draft,
        explain,
        import_logs,
        join,
        los,
        export_map,
        moves,
        new,
        play,
        receive,
        report,
        samples,
        schema,
        send,
        show,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="verifier", message="verifier %(version)s")
def main() -> None:
    """The referee for hex wargames played by mail: SPI's 1812, and ASL Starter Kit with hedges.

    Start with: verifier check game.json. For games to try it on: verifier samples
    """
