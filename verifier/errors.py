"""The exit statuses, and the exceptions that pass from one part of the program to another."""

TYPE_CHECKING = False  # __main__ imports this before it can meet a Ctrl-C, so this imports nothing
if TYPE_CHECKING:
    from collections.abc import Iterable

    from verifier.findings import Fault, Rule
    from verifier.report import Finding, Report

LEGAL = 0
BROKEN_RULE = 1  # nothing else may end with this: not a crash, an interrupt or a closed pipe
UNCHECKED = 2  # bad input, a refused command, or a failure of the program
INCOMPLETE = 3  # no error, but something is taken on trust or waits for the player's answer
INTERRUPTED = 130


class CommandError(Exception):
    """A command is refused, and has changed nothing. The user is shown the message, which gives the cause."""

    def __init__(self, message: str, status: int = UNCHECKED, *, unless: str | None = None) -> None:
        """`unless` is the option with which the command would go ahead all the same."""
        super().__init__(message)
        self.message, self.status, self.unless = message, status, unless


class InputError(Exception):
    """A file cannot be replayed. `report` has the verdict `unchecked`, and its findings say why."""

    def __init__(self, report: "Report") -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        first = next(finding for finding in self.report.findings if finding.severity == "error")
        return f"{first.file}:{first.line}:{first.column}: {first.message}"


class FaultError(Exception):
    """Faults that stop the work at hand: a file that cannot be read, an entry that cannot be played."""

    def __init__(self, *faults: "Fault") -> None:
        super().__init__(faults[0].message)
        self.faults = faults


class TooLargeError(FaultError):
    """A stated limit is passed."""

    def __str__(self) -> str:
        """A command that prints no findings still gives the code."""
        return f"{self.faults[0].message} [{self.faults[0].rule.code}]"


class ParseError(Exception):
    """A text cannot be read. `offset` is where the trouble starts."""

    def __init__(self, rule: "Rule", message: str, offset: int) -> None:
        super().__init__(message)
        self.fault = rule.fault(message)
        self.offset = offset


class RefusalError(Exception):
    """Findings that end the reading of one file. The loader gathers them into an InputError."""

    def __init__(self, findings: "Iterable[Finding]") -> None:
        self.findings = list(findings)


class OrderError(Exception):
    """A typed order cannot be read, or could mean two things."""


class UnfitWordError(OrderError):
    """A typed order has a word that does not fit, rather than two meanings."""


class SearchTooLongError(Exception):
    """A search has spent its budget."""


class FileError(FaultError):
    """A fault that knows its file."""

    def __init__(self, path: str, error: FaultError) -> None:
        super().__init__(*error.faults)
        self.path, self._cause = path, str(error)

    def __str__(self) -> str:
        return f"{self.path}: {self._cause}"


def complaint_of(error: BaseException) -> str:
    """Without the error's own message, which could hold a key or part of any file."""
    frames, place, caller = error.__traceback__, "", ""
    while frames:
        module = frames.tb_frame.f_globals.get("__name__", "")
        if caller == "verifier.rules.plug_in" and not module.startswith("verifier."):
            return f"a plug-in failed, with {type(error).__name__} in {module}, line {frames.tb_lineno}"
        if module.startswith("verifier.") or not place:
            place = f"{module}, line {frames.tb_lineno}"
        frames, caller = frames.tb_next, module
    return (
        f"the verifier failed, with {type(error).__name__} in {place}. "
        "That is a bug, and says nothing of the game; please report it"
    )
