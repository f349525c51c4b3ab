"""A plug-in for pytest that prints the code of each finding that is made, with the test that made it."""

import pytest

from verifier import Finding

_made = set()


@pytest.fixture(autouse=True)
def recording(request, monkeypatch):
    make = Finding.__init__

    def noted(finding, *args, **keys):
        make(finding, *args, **keys)
        _made.add(f"{finding.code} {request.node.nodeid.partition('[')[0]}")

    monkeypatch.setattr(Finding, "__init__", noted)


def pytest_terminal_summary(terminalreporter):
    for line in sorted(_made):
        terminalreporter.write_line(line)
