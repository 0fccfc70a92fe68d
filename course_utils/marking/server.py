"""Serve the marking page on this machine only, to those who have its token."""

import asyncio
import hmac
import json
import secrets
import webbrowser
from contextlib import suppress
from typing import Any

from tornado import httpserver, netutil, web

from course_utils.course.errors import CourseError
from course_utils.marking import page
from course_utils.marking.desk import Desk

ADDRESS = "127.0.0.1"
MAX_REQUEST = 2**21  # Bytes.


class _Handler(web.RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")


class _Page(_Handler):
    """The page holds no data. It takes the token from the address, and sends it with requests."""

    def get(self) -> None:
        self.write(page.render())


class _Launch(_Handler):
    """Leads to the page once. Other accounts can read the command line that starts a browser."""

    def get(self, code: str) -> None:
        if code not in self.settings["launch"]:
            raise web.HTTPError(403)
        self.settings["launch"].clear()
        self.redirect(f"/#token={self.settings['token']}")


class _Request(_Handler):
    def post(self, verb: str) -> None:
        given = self.request.headers.get("Authorization", "")
        if not hmac.compare_digest(given.encode(), f"token {self.settings['token']}".encode()):
            return self._refuse(403, "Open the address that “optcourse mark” printed last.")
        try:
            asked = json.loads(self.request.body)
            self.write(getattr(self.settings["desk"], verb)(asked))
        except CourseError as error:
            self._refuse(409, str(error))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            self._refuse(400, f"The request could not be understood: {error!r}.")

    def _refuse(self, status: int, why: str) -> None:
        self.set_status(status)
        self.write({"error": why})


def listen(desk: Desk, port: int = 0) -> tuple[httpserver.HTTPServer, str, str]:
    """Start to serve. Return the server, its address, and an address that works only once."""
    token, code = secrets.token_hex(24), secrets.token_hex(24)
    routes: Any = [
        ("/", _Page),
        (r"/launch/(\w+)", _Launch),
        ("/api/(overview|go|save|undo|edit|uses|file)", _Request),
    ]
    application = web.Application(
        routes, desk=desk, token=token, launch={code}, log_function=lambda _: None
    )
    try:
        sockets = netutil.bind_sockets(port, ADDRESS)
    except (OSError, OverflowError) as error:
        raise CourseError(f"Port {port} cannot be used: {error}. Choose another.") from None
    server = httpserver.HTTPServer(application, max_body_size=MAX_REQUEST)
    server.add_sockets(sockets)
    root = f"http://{ADDRESS}:{sockets[0].getsockname()[1]}"
    return server, f"{root}/#token={token}", f"{root}/launch/{code}"


def serve(desk: Desk, port: int, browser: bool) -> None:
    """Serve until Ctrl+C."""

    async def run() -> None:
        _, address, once = listen(desk, port)
        print(f"Mark at {address}\nEach mark is saved at once. Ctrl+C stops.", flush=True)
        if browser:
            await asyncio.to_thread(webbrowser.open, once)
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(run())
