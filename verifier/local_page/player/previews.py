"""What came of some typed lines, and how much of that may be shown."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.findings import rule_title
from verifier.judging.frames import Frame
from verifier.mailing.public_wording import REASON_WITHHELD
from verifier.output.reports.order_remarks import OrderRemark, Says
from verifier.sealed.kinds import gives_up


class PreviewVerdict(StrEnum):
    NOTHING = auto()  # no entry was made
    UNREADABLE = auto()
    ILLEGAL = auto()
    GIVES_UP = auto()
    ON_TRUST = auto()
    DOUBTFUL = auto()
    LEGAL = auto()


class Preview(NamedTuple):
    remarks: Sequence[OrderRemark]
    entries: Sequence[Raw]
    is_refused: bool
    is_ahead_of_dice: bool  # it was judged as if dice that are still to come might allow it
    undone: Sequence[int]  # the earlier entries that it takes back
    frames: Sequence[Frame] = ()  # of the new entries
    obstacles: Sequence[str] = ()  # why the phase could not end after it
    has_secret: bool = False  # something is left unsaid

    def saying(self, *kinds: Says) -> list[OrderRemark]:
        return [each for each in self.remarks if each.says in kinds]

    @property
    def verdict(self) -> PreviewVerdict:
        if self.saying(Says.UNREADABLE):
            return PreviewVerdict.UNREADABLE
        if self.is_refused:
            return PreviewVerdict.ILLEGAL
        if not self.entries:
            return PreviewVerdict.NOTHING
        if any(map(gives_up, self.entries)):
            return PreviewVerdict.GIVES_UP
        if self.saying(Says.ON_TRUST):
            return PreviewVerdict.ON_TRUST
        if self.obstacles or any(each.severity == "warning" for each in self.remarks):
            return PreviewVerdict.DOUBTFUL
        return PreviewVerdict.LEGAL

    def without_secrets(self, public: "Preview") -> "Preview":
        """`public` is of the same lines, judged without the secrets. What it says too gives nothing away."""
        remarks = dict.fromkeys(_fit_to_show(self.remarks, set(public.remarks)))
        return self._replace(remarks=list(remarks), has_secret=True)


def _fit_to_show(remarks: Sequence[OrderRemark], public: set[OrderRemark]) -> Iterator[OrderRemark]:
    for remark in remarks:
        if remark in public or remark.says is Says.SUPPLIED_HEADING:
            yield remark
        elif remark.rule:
            yield remark._replace(text=rule_title(remark.rule))
        elif remark.says in (Says.UNREADABLE, Says.ON_TRUST, Says.CAUTION):
            yield remark._replace(text=REASON_WITHHELD)
