"""Who may ask. Any web site that the user has open can send requests to this computer."""

import hmac
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from flask import Response, abort, request

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    b"This is not the address that verifier printed. Copy the whole of that, or run verifier open again.\n"
)


def behind_token(application: WSGIApplication, token: str) -> WSGIApplication:
    """The token is the first part of the path. A cookie would go to every other port of this computer too."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if hmac.compare_digest((shift_path_info(environ) or "").encode(), token.encode()):
            return application(environ, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain"), *_HEADERS.items()])
        return [_NO_TOKEN]

    return guarded


def refuse_other_sites() -> None:
    """Flask refuses another host name, when it is asked for the host."""
    own = f"http://{request.host}"
    site = request.headers.get("Sec-Fetch-Site", "none")
    if request.headers.get("Origin", own) != own or site not in ("none", "same-origin"):
        abort(403, "Only verifier's own page may ask this. Paste its address into the browser's address bar.")


def with_safe_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", POLICY)
    return response
