import click

from verifier.cli.printing import emit_json
from verifier.errors import CommandError
from verifier.files.schemas import bundled, published_kinds
from verifier.text.prose import listing, quote, suggestion


@click.command()
@click.argument("kind")
def schema(kind: str) -> None:
    """Print a JSON Schema, complete in itself, for an editor or a validator.

    KIND is log, scenario, map, report, audit, mailing or mapping.
    """
    kinds, wanted = published_kinds(), kind.strip().lower()
    if wanted not in kinds:
        raise CommandError(
            f"there is no schema {quote(kind)}: choose {listing(kinds, 'or')}{suggestion(kind, kinds)}"
        )
    emit_json(bundled(wanted))
