"""Silences findings and changes their severity, after the plain report is made."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, get_args

from verifier.checking.catalogue import rules_by_code
from verifier.checking.codes import MISSING_FINDING, UNEXPECTED_FINDING
from verifier.errors import CommandError
from verifier.files.codes import SCHEMA, TOO_LARGE, UNREADABLE
from verifier.findings import Severity
from verifier.judging.origins import LOG_DOUBT, LOG_GAP, UNDONE_ROLL
from verifier.report import Finding, Report
from verifier.rules import BUILT_IN, rule_set_names
from verifier.rules.command_help import EXAMPLE_ADVICE_CODE
from verifier.sealed.codes import DICE_FORGED, SEAL_BROKEN
from verifier.text.prose import quote, suggestion
from verifier.text.spelling import lowered
from verifier.verdicts import ON_TRUST, verdict_on

_FIXED = {
    **{rule.code: "it leaves a file unchecked" for rule in (UNREADABLE, SCHEMA, TOO_LARGE)},
    **{rule.code: "it shows that the log was tampered with" for rule in (SEAL_BROKEN, DICE_FORGED)},
    **{rule.code: 'change the log\'s "expect" instead' for rule in (MISSING_FINDING, UNEXPECTED_FINDING)},
}
_OF_VASSAL_LOGS = (LOG_GAP.code, LOG_DOUBT.code, UNDONE_ROLL.code)  # these may have neither entry nor step
_RISING: tuple[Severity, ...] = ("note", "warning", "error")


class HouseRules(NamedTuple):
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    severity: Mapping[str, Severity] = {}
    config: str | None = None  # the file that they were read from
    flags: bool = False
    # A file that was only found may have come with an opponent's log. Then the flags alone can excuse play.
    for_play: "HouseRules | None" = None

    def under(self, flags: "HouseRules", *, is_named: bool) -> "HouseRules":
        """A file's rules, where the command line says nothing else."""
        return HouseRules(
            self.select if flags.select is None else flags.select,
            (self.ignore - (flags.select or frozenset())) | flags.ignore,
            {**self.severity, **flags.severity},
            self.config,
            flags.flags,
            None if is_named else flags,
        )

    def silences(self, code: str, *, in_play: bool) -> bool:
        if in_play and self.for_play:
            return self.for_play.silences(code, in_play=True)
        is_selected = self.select is None or code in self.select
        return code not in _FIXED and (code in self.ignore or not is_selected)

    def _asked_for(self, finding: Finding) -> Severity | None:
        """None to silence it."""
        if self.silences(finding.code, in_play=False):
            return None
        return self.severity.get(finding.code, finding.severity)

    def _granted(self, finding: Finding) -> Severity | None:
        if self.for_play is None or _is_advice(finding):
            return self._asked_for(finding)
        least = self.for_play._asked_for(finding)
        if least is None:
            return None
        return max(least, self.severity.get(finding.code, least), key=_RISING.index)

    def applied(self, report: Report) -> Report:
        is_unchecked = report.verdict == "unchecked"
        silenced: Counter[str] = Counter()
        regraded: Counter[str] = Counter()
        ignored: Counter[str] = Counter()
        kept = []
        for finding in report.findings:
            if is_unchecked and finding.severity == "error":
                kept.append(finding)
                continue
            severity = self._granted(finding)
            if severity != self._asked_for(finding):
                ignored[finding.code] += 1
            if severity is None:
                silenced[finding.code] += 1
                continue
            if severity != finding.severity:
                regraded[finding.code] += 1
            kept.append(replace(finding, severity=severity))
        return replace(
            report,
            findings=tuple(kept),
            verdict="unchecked" if is_unchecked else verdict_on(kept, report.on_trust),
            house_rules={
                "config": self.config,
                "flags": self.flags,
                "silenced": dict(sorted(silenced.items())),
                "regraded": dict(sorted(regraded.items())),
                "ignored": dict(sorted(ignored.items())),
                "plain_verdict": report.verdict,
            },
        )


def _is_advice(finding: Finding) -> bool:
    """About a scenario or a map, and not about play."""
    is_of_play = finding.entry is not None or finding.origin is not None or finding.code in _OF_VASSAL_LOGS
    return not is_of_play and finding.severity != "error"


def code_named(written: str, setting: str) -> str:
    code = lowered(written)
    if code == ON_TRUST.code:
        raise CommandError(f"house rules cannot change what is {code}; --trust lets it give exit status 0")
    if code not in rules_by_code(BUILT_IN) and code not in (known := rules_by_code(rule_set_names())):
        hint = suggestion(written, known) or "; verifier explain lists them"
        raise CommandError(f"there is no finding code {quote(written)}{hint}")
    if code in _FIXED and setting != "select":
        raise CommandError(f"{code} cannot be silenced or given another severity: {_FIXED[code]}")
    return code


def severity_named(written: object) -> Severity:
    severities: tuple[Severity, ...] = get_args(Severity)
    word = str(written)
    for severity in severities:
        if lowered(word) == severity:
            return severity
    hint = suggestion(word, severities) or '; to silence a code, use "ignore"'
    raise CommandError(f'a severity is "error", "warning" or "note", not {quote(word)}{hint}')


def from_flags(select: tuple[str, ...], ignore: tuple[str, ...], severity: tuple[str, ...]) -> HouseRules:
    """Each flag may be repeated, or hold a list with commas."""
    codes: dict[str, set[str]] = {"select": set(), "ignore": set(), "severity": set()}
    severities = {}
    for flag, values in zip(codes, (select, ignore, severity), strict=True):
        words = [word for value in values for word in value.split(",") if word.strip()]
        try:
            if values and not words:
                raise CommandError("give at least one finding code")
            for word in words:
                if flag != "severity":
                    codes[flag].add(code_named(word, flag))
                elif "=" not in word:
                    raise CommandError(
                        f"write CODE=SEVERITY, as in {EXAMPLE_ADVICE_CODE}=error, not {quote(word)}"
                    )
                else:
                    code, _, level = word.partition("=")
                    severities[code_named(code, flag)] = severity_named(level)
        except CommandError as error:
            raise CommandError(f"--{flag}: {error}") from error
    is_given = bool(select or ignore or severity)
    return HouseRules(
        frozenset(codes["select"]) or None, frozenset(codes["ignore"]), severities, None, is_given
    )
