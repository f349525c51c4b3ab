"""Serves the page, on the loopback only."""

import logging
import secrets

from waitress.server import BaseWSGIServer, create_server

from verifier.local_page.application import MOST_REQUEST_BYTES, application_for
from verifier.local_page.folder import OpenFolder
from verifier.local_page.guards import HOST

_THREADS = 8  # a long check must not keep the other screens waiting


class PageServer:
    def __init__(self, folder: OpenFolder) -> None:
        """It listens from now on, on a port that is free."""
        self._folder, token = folder, secrets.token_urlsafe(24)
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # it would print requests, with the token
        server = create_server(
            application_for(folder, token),
            host=HOST,
            port=0,
            threads=_THREADS,
            max_request_body_size=MOST_REQUEST_BYTES,
            ident="verifier",
        )
        assert isinstance(server, BaseWSGIServer)
        self._server = server
        self.address = f"http://{HOST}:{server.getsockname()[1]}/{token}/"

    def run(self) -> None:
        """Until Ctrl-C. A change that has begun is finished, and no other begins."""
        try:
            self._server.run()
        finally:
            self._folder.changing.acquire()
            self.close()

    def close(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=0)
        self._server.close()
