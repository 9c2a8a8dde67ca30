"""Who may talk to the server: its own pages and local programs, or whoever has its token."""

import hmac
from collections.abc import MutableMapping
from typing import Any

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LONGEST_BODY = 1_000_000
_COOKIE = "demeanor_token"
_HEADERS = {
    "content-security-policy": "default-src 'self'; script-src 'self' 'unsafe-inline'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' blob:; "
    "frame-ancestors 'none'; base-uri 'none'",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    def _is_token(self, text: str | None) -> bool:
        return hmac.compare_digest((text or "").encode(), (self._token or "").encode())

    def _answer(self, request: HTTPConnection) -> Response | None:
        """None for a request that may go on."""
        headers, host = request.headers, request.headers.get("host", "").lower()
        # A page that rebinds its own name to this machine still sends that name.
        name = host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]
        if not self._token and name not in LOOPBACK:
            return _refusal(403, "this server answers only as localhost")
        foreign = headers.get("origin", f"://{host}").lower().partition("://")[2] != host
        linked = headers.get("sec-fetch-dest") == "document" and request.scope["path"] == "/"
        if foreign or not (
            linked or headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        ):
            return _refusal(403, "other web pages may not use this server")
        if request.scope["path"] != "/api/jobs" and (
            "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LONGEST_BODY
        ):
            return _refusal(413, "only an upload may be over 1 MB, or of unstated length")
        if not self._token:
            return None
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/", 303)  # so that the token leaves the address bar
            response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
            return response
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE)):
            return None
        return _refusal(401, "a token is needed: open the address that the server printed")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                added = [(name.encode(), value.encode()) for name, value in _HEADERS.items()]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (answer or self._app)(scope, receive, with_headers)
