"""The options of the commands that use a key or write a mail."""

import click

from verifier.cli.options import F

key_option = click.option(
    "--key", "key_path", metavar="FILE", help="Your key, if it is not yet remembered for this log."
)
_MAIL_OPTIONS = (
    key_option,
    click.option("-o", "--output", metavar="FILE.eml", help="The mail to write, if not LOG-reply.eml."),
    click.option("--to", "recipients", multiple=True, metavar="ADDRESS", help="An addressee, from now on."),
    click.option("--from", "sender", metavar="ADDRESS", help="The sender, from now on."),
    click.option("--no-dice", is_flag=True, help="Do not ask for the rolls owed yet."),
    click.option(
        "--as-is", is_flag=True, help="Send it even if it is empty, or leaves your own duty undone."
    ),
)


def mail_options(command: F) -> F:
    for option in reversed(_MAIL_OPTIONS):
        command = option(command)
    return command
