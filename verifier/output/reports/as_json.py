"""The JSON report, as `report.schema.json` describes it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from verifier.loading.documents import FORMAT_VERSION
from verifier.report import Finding, Report

_FINDING_KEYS = [field.name for field in fields(Finding)]
_OPTIONAL_KEYS = ("position", "digest", "dice", "seals", "assumed", "house_rules", "expectations")


def json_report(reports: Iterable[Report], skipped: Sequence[str]) -> Iterator[str]:
    """In pieces, a line for each finding, so that a large folder is never held whole. All of it is ASCII."""
    yield f'{{"version": {FORMAT_VERSION}, "files": ['
    for number, report in enumerate(reports):
        yield ",\n {" if number else "\n {"
        for index, field in enumerate(fields(Report)):
            value = getattr(report, field.name)
            if value is None and field.name in _OPTIONAL_KEYS:
                continue
            yield f'{"," if index else ""}\n  "{field.name}": '
            yield from _findings(value) if field.name == "findings" else [json.dumps(value)]
        yield "\n }"
    yield f'\n], "skipped": {json.dumps(skipped)}}}\n'


def finding_value(finding: Finding) -> dict[str, object]:
    values = ((key, getattr(finding, key)) for key in _FINDING_KEYS)
    return {key: value for key, value in values if value or key not in ("origin", "expected")}


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    yield "["
    for index, finding in enumerate(findings):
        yield f"{',' if index else ''}\n   {json.dumps(finding_value(finding))}"
    yield "\n  ]" if findings else "]"
