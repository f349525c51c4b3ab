"""JUnit XML: a suite for each file, with a case for its verdict, each finding and each action on trust."""

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verifier.checking.run import Run
from verifier.output.reports.as_text import finding_lines, has_line, summary_lines
from verifier.output.reports.for_ci import described, findings_and_trust, from_here, uncoloured
from verifier.output.reports.summary import Totals
from verifier.output.reports.terminal import plain
from verifier.report import Finding, Report
from verifier.verdicts import ON_TRUST

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_report(reports: Iterable[Report], run: Run) -> Iterator[str]:
    """All text has been through `plain`, which spells out every character that XML forbids."""
    root, totals = Element("testsuites", name="verifier"), Totals()
    for report in reports:
        totals.add(report)
        root.append(_suite(report, run))
    if summary := uncoloured(totals.lines(run.skipped)):
        suite = SubElement(root, "testsuite", name="verifier")
        case = SubElement(suite, "testcase", classname="verifier", name="summary")
        SubElement(case, "system-out").text = "\n".join(summary)
    for element in (root, *root):
        element.attrib |= {key: str(len(element.findall(f".//{tag}"))) for key, tag in _COUNTED.items()}
    del root.attrib["skipped"]  # strict readers allow it only on a suite
    indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield tostring(root, encoding="us-ascii").decode() + "\n"


def _suite(report: Report, run: Run) -> Element:
    name = plain(from_here(report.file).as_posix())
    suite = Element("testsuite", name=name)
    properties = SubElement(suite, "properties")
    for key, value in {"verdict": report.verdict, **report.coverage}.items():
        SubElement(properties, "property", name=key, value=str(value))
    problem = "error" if report.verdict == "unchecked" else "failure"
    summary = uncoloured(summary_lines(report))
    verdict = SubElement(suite, "testcase", classname=name, name="verdict", file=name)
    if run.statuses[report.file]:
        SubElement(verdict, problem, type=report.verdict, message=summary[0])
    SubElement(verdict, "system-out").text = "\n".join(summary)
    titles: Counter[str] = Counter()
    for finding in findings_and_trust(report, run):
        title = _title(finding)
        titles[title] += 1  # readers keep one case of each name
        if titles[title] > 1:
            title += f" ({titles[title]})"
        file = plain(from_here(finding.file).as_posix())
        case = SubElement(suite, "testcase", classname=name, name=title, file=file)
        if has_line(finding):
            case.set("line", str(finding.line))
        text = "\n".join(uncoloured(finding_lines(finding)))
        is_on_trust = finding.code == ON_TRUST.code
        if run.is_failure(finding) or (is_on_trust and not run.trust):
            SubElement(case, problem, type=finding.code, message=described(finding)).text = text
            continue
        if finding.state == "waived" or is_on_trust:
            SubElement(case, "skipped", message=described(finding))
        SubElement(case, "system-out").text = text
    return suite


def _title(finding: Finding) -> str:
    return f"{finding.code}, entry {finding.entry}" if finding.entry else finding.code
