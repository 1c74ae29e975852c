"""Who may talk to the studio: only its own page, on this computer, with its token."""

from secrets import compare_digest
from urllib.parse import parse_qs

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'none'; "
    "frame-ancestors 'none'; object-src 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """The page is at /?token=TOKEN, and all else under /TOKEN/. A cookie would go to every other port too."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token
        names = (LOOPBACK, "localhost")
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self.hosts:
            return "The studio answers only at the address that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The studio answers only its own page."
        query = parse_qs(scope["query_string"].decode("latin-1"))
        given = query.get("token", [""])[0] if scope["path"] == "/" else scope["path"][1:].partition("/")[0]
        if not compare_digest(given.encode(errors="replace"), self.token.encode()):
            return "Open the whole address that the studio printed, with its token."
        return ""
