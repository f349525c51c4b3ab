"""Whatever goes wrong in a request is told in the words that the command would use."""

from flask import Response, jsonify, request
from werkzeug.exceptions import HTTPException

from verifier.errors import CommandError, FaultError, InputError, complaint_of
from verifier.local_page.screens import as_text, screen
from verifier.output.reports.as_text import finding_lines
from verifier.output.reports.terminal import plain

EXPECTED = (CommandError, FaultError, InputError, OSError)


def lines_of_error(error: Exception) -> list[str]:
    if isinstance(error, InputError):
        return as_text(line for finding in error.report.findings for line in finding_lines(finding))
    if isinstance(error, OSError):
        return [plain(f"cannot use {error.filename or 'a file'}: {(error.strerror or 'it failed').lower()}")]
    return [plain(str(error) if isinstance(error, EXPECTED) else complaint_of(error))]


def answer_to(error: Exception) -> Response:
    """A refusal is an answer like any other, and only a bug or a stray request is an error of HTTP."""
    if isinstance(error, HTTPException):
        return Response(f"{error.description}\n", error.code, mimetype="text/plain")
    lines = lines_of_error(error)
    if request.accept_mimetypes.best == "application/json":
        response = jsonify(refused=lines)
    else:
        response = screen("refused.html", lines=lines, name=request.args.get("path"))
    response.status_code = 200 if isinstance(error, EXPECTED) else 500
    return response
