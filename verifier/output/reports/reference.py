"""The reference page of finding codes. `python -m verifier.output.reports.reference` prints docs/codes.md."""

import textwrap
from collections.abc import Iterator

from verifier.checking.catalogue import catalogue, conditions_under
from verifier.rules import BUILT_IN


def reference_lines() -> Iterator[str]:
    yield "# Finding codes"
    yield ""
    yield "<!-- Made by: python -X utf8 -m verifier.output.reports.reference > docs/codes.md -->"
    yield ""
    yield (
        "An **error** makes a game illegal or a file unchecked. A **warning** counts only with `--strict`. "
        "A **note**"
    )
    yield "never counts. An entry gets each code at most once. `verifier explain CODE` prints the same text."
    for heading, rules in catalogue(BUILT_IN).items():
        yield from ("", f"## {heading}")
        for rule in rules:
            yield from (
                "",
                f"### {rule.code}",
                "",
                f"{rule.severity.capitalize()}. Source: {rule.source}.",
                "",
            )
            yield from textwrap.wrap(rule.explanation, 110)
            yield from ("", f"> {rule.example}")
            if conditions := conditions_under(rule.code):
                yield from ("", "Conditions, by section:", "")
            for section, sentences in conditions.items():
                yield f"- {section}"
                yield from (f"  - {sentence}" for sentence in sentences)


if __name__ == "__main__":
    print(*reference_lines(), sep="\n")
