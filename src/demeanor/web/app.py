"""The server put together, with its three pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from demeanor.api import Analyzer, load
from demeanor.core.errors import DemeanorError, one_line
from demeanor.core.labels import EMOTIONS
from demeanor.core.limits import MAX_UPLOAD_BYTES
from demeanor.core.result import Result
from demeanor.report.colours import COLOURS
from demeanor.report.exports import formats_for
from demeanor.report.folder import preview_in
from demeanor.report.page import context, template
from demeanor.study.moments import most_uncertain
from demeanor.web import queue, results, socket
from demeanor.web.guard import Guard
from demeanor.web.jobs import Jobs

OFFERED = 200  # uncertain moments, for correction
pages = APIRouter(default_response_class=HTMLResponse, include_in_schema=False)


def _page(name: str, **values: Any) -> str:
    return template(name, "demeanor.web").render(values)


@pages.get("/")
def home() -> str:
    return _page("home.html", limit=MAX_UPLOAD_BYTES)


@pages.get("/live")
def live() -> str:
    return _page("live.html", colours=COLOURS)


@pages.get("/microphone.js")
def worklet() -> Response:
    script = files("demeanor.web").joinpath("assets/microphone.js").read_bytes()
    return Response(script, media_type="text/javascript")


@pages.get("/results/{job_id}")
def view(job: queue.TheJob, folder: results.Folder) -> str:
    result, preview = load(folder), preview_in(folder)
    doubts = [(s.start, s.end, s.person) for s in most_uncertain(result)[:OFFERED]]
    return _page(
        "result.html", **context(result) | {"title": job.name}, api=f"/api/jobs/{job.id}",
        preview=preview and preview.name, doubts=doubts, emotions=EMOTIONS,
        files=results.downloads(folder), formats=formats_for(result),
    )  # fmt: skip


class Text(BaseModel):
    text: str = Field(max_length=100_000)


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"detail": f"{first['loc'][-1]!a}: {first['msg']}"}, 422)
    status = 507 if isinstance(error, OSError) else 400
    return JSONResponse({"detail": one_line(error).encode(errors="replace").decode()}, status)


def create_app(folder: Path, token: str | None = None, **settings: Any) -> FastAPI:
    """`settings` are arguments of `Analyzer`. Without a token it answers only as localhost."""
    analyzer, jobs = Analyzer(**settings), Jobs(folder, settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()

    app = FastAPI(
        title="Demeanor",
        version=version("demeanor"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.jobs = jobs
    app.add_middleware(Guard, token=token)
    for kind in DemeanorError, OSError, ClientDisconnect, RequestValidationError:
        app.add_exception_handler(kind, _problem)
    for router in pages, queue.router, results.router, socket.router:
        app.include_router(router)

    @app.post("/api/text", tags=["text"], responses=queue.problems(400, 422))
    def analyze_text(body: Text) -> Result:
        """Read a text at once, with a segment for each line. Nothing is stored."""
        return analyzer.analyze_text(body.text)

    return app
