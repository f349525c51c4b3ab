import click

from verifier.cli.common import CannotAnswerError, emit_json


@click.command()
@click.argument("kind")
def schema(kind: str) -> None:
    """Print a JSON Schema, complete in itself, for an editor or a validator.

    KIND is log, scenario, map, report, audit, mailing or mapping.
    """
    from verifier.files.schemas import bundled, published_kinds
    from verifier.text.prose import listing, quote, suggestion

    kinds, wanted = published_kinds(), kind.strip().lower()
    if wanted not in kinds:
        raise CannotAnswerError(
            f"there is no schema {quote(kind)}: choose {listing(kinds, 'or')}{suggestion(kind, kinds)}"
        )
    emit_json(bundled(wanted))
