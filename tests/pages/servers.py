"""A folder served on the loopback interface, by a server that answers range requests or by one that does not."""

import socket
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import uvicorn
from starlette.staticfiles import StaticFiles


@contextmanager
def serving(folder):
    listener = socket.create_server(("127.0.0.1", 0))
    config = uvicorn.Config(StaticFiles(directory=folder), lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def serving_without_ranges(folder):
    """As `python -m http.server` does."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
