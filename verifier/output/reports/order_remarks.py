"""What is said of typed orders, as facts, and as `verifier play` prints each."""

from enum import Enum, auto
from typing import NamedTuple

from verifier.findings import Rule, Severity
from verifier.output.reports.terminal import COLOURS, bold, plain

_UNDER = " " * 8


class Says(Enum):
    ENTRY = auto()  # in words
    SUPPLIED_HEADING = auto()  # an entry too, which its writer left out
    NO_ENTRY = auto()  # why an order made none
    OUTCOME = auto()  # of an entry's dice
    ON_TRUST = auto()
    CAUTION = auto()  # of what is legal, but may not be meant
    FINDING = auto()
    UNREADABLE = auto()
    OF_THE_TEXT = auto()  # as a whole


class OrderRemark(NamedTuple):
    says: Says
    text: str
    line: int = 0  # of the orders, for a finding or an unreadable line
    entry: int = 0
    aside: str = ""  # on how an entry was completed
    rule: Rule | None = None  # of a finding

    @property
    def severity(self) -> Severity | None:
        if self.says is Says.UNREADABLE:
            return "error"
        if self.says is Says.CAUTION:
            return "warning"
        return self.rule.severity if self.rule else None

    @property
    def code(self) -> str:
        return self.rule.code if self.rule else ""


def printed(remark: OrderRemark, source: str) -> str:
    """With no `source`, no message gives its line."""
    text = plain(remark.text)
    match remark.says:
        case Says.ENTRY | Says.SUPPLIED_HEADING:
            aside = f"  # {plain(remark.aside)}" if remark.aside else ""
            return f"{remark.entry:>4}. {text}{aside}"
        case Says.NO_ENTRY:
            return f"      {text}"
        case Says.OUTCOME:
            return _UNDER + text
        case Says.ON_TRUST:
            return f"{_UNDER}on trust: {text}"
        case Says.CAUTION:
            return f"{_UNDER}{bold('warning:', COLOURS['warning'])} {text}"
        case Says.FINDING | Says.UNREADABLE:
            label = bold(f"{remark.severity}[{remark.code or 'unreadable'}]", COLOURS[str(remark.severity)])
            return f"{bold(f'{source}:{remark.line}:')} {label} {text}" if source else f"{label} {text}"
        case Says.OF_THE_TEXT:
            return text
