"""Words what a player's own replay has found, for a screen that others may see."""

from dataclasses import replace

from verifier.findings import rule_title
from verifier.judging.judged_log import JudgedLog
from verifier.mailing.dice import Proposal
from verifier.report import Finding

REASON_WITHHELD = "the reason is left out, since it could show where a hidden unit is"


class PublicWording:
    """A message is taken from the replay without his secrets. If that has none, only the rule is named."""

    def __init__(self, own: JudgedLog, public: JudgedLog) -> None:
        self._has_secrets, self._public = own is not public, public
        self._titles: dict[tuple[int | None, str], str] = {}
        self._messages: dict[tuple[int | None, str], list[str]] = {}
        if not self._has_secrets:
            return
        for found in own.faults:
            self._titles |= {(found.entry, each.rule.code): rule_title(each.rule) for each in found.faults}
        for found in public.faults:
            for each in found.faults:
                messages = self._messages.setdefault((found.entry, each.rule.code), [])
                messages += (each.without_hint, each.message)

    def finding(self, finding: Finding) -> Finding:
        key = finding.entry, finding.code
        messages = self._messages.get(key, [])
        if key not in self._titles or finding.message in messages:
            return finding
        return replace(finding, message=messages[0] if messages else self._titles[key], facts={})

    def proposals(self, proposals: list[Proposal]) -> list[Proposal]:
        if not self._has_secrets:
            return proposals
        reasons = self._public.proposals()
        return [each._replace(why=reasons.get(each.entry, REASON_WITHHELD)) for each in proposals]
