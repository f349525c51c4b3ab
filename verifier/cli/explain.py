import os

import click

from verifier.checking.catalogue import catalogue, conditions_under
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.judging.opening import load_game
from verifier.judging.queries import account_of
from verifier.output.reports.answers import account_lines, rule_lines
from verifier.output.reports.terminal import bold, table
from verifier.rules import rule_set_names
from verifier.rules.command_help import EXAMPLE_CODE
from verifier.text.prose import quote, suggestion
from verifier.verdicts import ON_TRUST

_HELP = f"""Explain a finding code, or the arithmetic of one entry.

\b
verifier explain                      lists the codes
verifier explain {EXAMPLE_CODE:20} gives the rule, its conditions and an example
verifier explain game.json --entry 57
"""


@click.command(help=_HELP)
@click.argument("subject", required=False, metavar="[CODE|LOG]")
@click.option("--entry", type=click.IntRange(1), metavar="N", help="The entry of the log to explain.")
@boards_option
def explain(subject: str | None, entry: int | None, boards: str | None) -> None:
    if entry is None:
        _explain_code(subject)
    elif subject is None:
        raise click.UsageError("--entry needs a log")
    else:
        emit(account_lines(subject, entry, account_of(load_game(subject, boards, entry), entry)))


def _explain_code(code: str | None) -> None:
    groups = catalogue(rule_set_names()) | {"Actions on trust, in the formats for CI": (ON_TRUST,)}
    if code is None:
        for heading, rules in groups.items():
            emit([bold(heading), *table((rule.code, rule.severity, rule.source) for rule in rules)])
        return
    by_code = {rule.code: rule for rules in groups.values() for rule in rules}
    if rule := by_code.get(code.strip().lower()):
        emit(rule_lines(rule, conditions_under(rule.code)))
    elif os.path.exists(code) or code.lower().endswith(".json"):
        raise CommandError(f"say which entry of {code} to explain, with --entry N")
    else:
        raise CommandError(f"{quote(code)} is not a finding code{suggestion(code, by_code)}")
