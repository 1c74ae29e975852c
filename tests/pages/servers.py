"""A folder served on the loopback interface, by a server that answers range requests or by one that does not."""

import socket
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles


@contextmanager
def serving(folder):
    listener = socket.create_server(("127.0.0.1", 0))
    site = Starlette(routes=[Mount("/", StaticFiles(directory=folder))])
    config = uvicorn.Config(site, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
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
    """As `python -m http.server` does. A player gets only half of a video, since Firefox seeks in what has arrived."""
    closing = Event()

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            content = source.read()
            with suppress(ConnectionError):
                output.write(content[: len(content) // 2])
                if self.headers["Sec-Fetch-Dest"] == "video":
                    closing.wait()
                output.write(content[len(content) // 2 :])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            closing.set()
            server.shutdown()
