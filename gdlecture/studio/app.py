"""The studio's addresses."""

import asyncio
import mimetypes
import re
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gdcore import InputError
from gdcore.data.table import MAX_BYTES
from gdcore.descent.watching import watched_by
from gdlecture.rendering import cache
from gdlecture.studio import folder
from gdlecture.studio.controls import for_the_page
from gdlecture.studio.guard import Guard
from gdlecture.studio.session import Question, Session
from gdplan.assets import ASSETS

ASKED = (
    *("opening", "sources", "open", "table", "run", "warm", "story", "frames"),
    *("command", "save", "start", "status", "cancel"),
)
DRAWN = re.compile(r"[\w-]+\.(png|mp4)")
#: A page that was rendered runs as a stranger's would, so that it cannot act as the studio.
SANDBOX = {"content-security-policy": "sandbox allow-scripts"}
KEEPS = {"cache-control": "private, max-age=86400, immutable"}
Result = TypeVar("Result")
Endpoint = Callable[[Request], Awaitable[Response]]


def studio_app(session: Session, token: str, port: int) -> Guard:
    async def page(request: Request) -> Response:
        return HTMLResponse((ASSETS / "web" / "studio" / "index.html").read_text("utf-8").replace("{token}", token))

    async def upload(request: Request) -> Response:
        question = Question.model_validate(dict(request.query_params))
        target, size = folder.dropped_name(question.name), 0
        with TemporaryDirectory(dir=session.scratch) as scratch:
            with (draft := Path(scratch) / "upload").open("wb") as file:
                async for chunk in request.stream():
                    if (size := size + len(chunk)) > MAX_BYTES:
                        raise InputError(f"{target} is larger than the limit of {MAX_BYTES // 2**20} MB.")
                    file.write(chunk)
            placed = await _in_thread(lambda: folder.put(draft, target, question.if_taken))
        return JSONResponse({"file": placed.as_posix()})

    def result(request: Request) -> Response:
        if not session.render or not (file := session.render.file(request.path_params["name"])).is_file():
            raise HTTPException(404)
        return FileResponse(file, headers=None if file.suffix == ".pdf" else SANDBOX)

    # Windows' registry may call them plain text, which browsers refuse.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    routes = [
        *(Route(f"/api/{name}", _asked(getattr(session, name)), methods=["POST"]) for name in ASKED),
        Route("/api/upload", upload, methods=["POST"]),
        Route("/takes/{key}/{name}", _drawn),
        Route("/results/{name:path}", result),
        Mount("/web", StaticFiles(directory=ASSETS / "web")),
        Mount("/fonts", StaticFiles(directory=ASSETS / "fonts")),
    ]
    handlers = dict.fromkeys((InputError, folder.Taken, ValidationError, OSError, RuntimeError, Exception), _failure)
    app = Starlette(routes=[Route("/", page), Mount(f"/{token}", routes=routes)], exception_handlers=handlers)
    return Guard(app, token, port)


def _asked(answer: Callable[[Question], object]) -> Endpoint:
    """Its descents and drawing end if the page hangs up, as it does for a newer change or a reload."""

    async def endpoint(request: Request) -> Response:
        question = Question.model_validate_json(await request.body())
        hanging_up = asyncio.ensure_future(request.receive())  # after the body, there is no other message

        def check_wanted() -> None:
            if hanging_up.done():
                raise ClientDisconnect

        def work() -> object:
            with watched_by(check_wanted):
                return answer(question)

        try:
            return JSONResponse(await _in_thread(work))
        except ClientDisconnect:
            return Response(status_code=204)
        finally:
            hanging_up.cancel()

    return endpoint


async def _in_thread(work: Callable[[], Result]) -> Result:
    """Not in a pool's, since Ctrl+C would then wait for a run of a million steps to end."""
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _drawn(request: Request) -> Response:
    key, name = request.path_params["key"], request.path_params["name"]
    found = cache.find(key) if cache.KEY.fullmatch(key) and DRAWN.fullmatch(name) else None
    if not found or not (found / name).is_file():
        raise HTTPException(404)
    return FileResponse(found / name, headers=KEEPS)


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, ValidationError):
        return JSONResponse({"error": "The studio cannot read this request. Reload the page."}, 400)
    status = 400 if isinstance(error, InputError) else 409 if isinstance(error, folder.Taken) else 500
    if status == 500:
        traceback.print_exception(error)
    return JSONResponse({"error": for_the_page(str(error) or type(error).__name__)}, status)
