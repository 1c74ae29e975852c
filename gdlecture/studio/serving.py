"""Starting and stopping the studio."""

import secrets
import socket
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import uvicorn

from gdcore import InputError
from gdlecture.console import notify
from gdlecture.rendering import cache
from gdlecture.studio.app import studio_app
from gdlecture.studio.guard import LOOPBACK
from gdlecture.studio.lessons import opened_file
from gdlecture.studio.session import Session


@contextmanager
def session_on(source: str | None, overrides: Mapping[str, Any]) -> Iterator[Session]:
    opened = opened_file(source, overrides)
    with (
        cache.workspace() as scratch,
        cache.library_cache("numba", scratch) as compiled,
        closing(Session(source, opened, scratch, compiled)) as session,
    ):
        yield session


def serve(source: str | None, overrides: Mapping[str, Any], port: int, *, browser: bool) -> None:
    """Until it is interrupted. A port of 0 is any that is free."""
    with _listening(port) as listener, session_on(source, overrides) as session, suppress(KeyboardInterrupt):
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        config = uvicorn.Config(
            studio_app(session, token, port),
            log_level="critical",  # the app tells of its own failures
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        address = f"http://{LOOPBACK}:{port}/?token={token}"
        print(address, flush=True)
        notify(f"The studio works in {Path.cwd()}. Ctrl+C stops it.")
        if browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = error.strerror.partition(" (")[0] if error.strerror else error
        raise InputError(f"Cannot listen on port {port}: {reason}. Choose another --port, or leave it out.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits 40 ms
    return listener
