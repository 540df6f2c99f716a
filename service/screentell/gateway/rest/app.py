"""The REST routes."""

from collections.abc import AsyncIterator
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp

from screentell.gateway import streams
from screentell.gateway.dispatcher import Answer
from screentell.gateway.narrations import rendering
from screentell.gateway.rest import multipart, openapi, parsing
from screentell.gateway.rest.middleware import DOCS_ASSETS, CallMiddleware, problem_response, while_connected
from screentell.gateway.service import Service
from screentell.jobs.blobs import UPLOAD_MEMORY_BYTES
from screentell.schema import input_log
from screentell.schema.changes import Changes, ChangesRequest
from screentell.schema.errors import Code, Problem, ScreentellError
from screentell.schema.job import Job
from screentell.schema.options import MB
from screentell.schema.renderings import Format
from screentell.schema.summary import ScreenRequest, Summary

_WEB = Path(__file__).parents[1] / "web"
# A wheel holds the page's examples beside it; a checkout keeps them in examples/.
_EXAMPLES = _WEB / "examples" if (_WEB / "examples").is_dir() else _WEB.parents[3] / "examples"
_PAGE_POLICY = "default-src 'self'; img-src 'self' blob:; media-src blob:; base-uri 'none'; frame-ancestors 'none'"
_MEDIA_TYPES = {"text": "text/plain", "vtt": "text/vtt", "markdown": "text/markdown", "pyautogui": "text/x-python"}
_BAD_UPLOAD = (Code.INVALID_REQUEST, Code.MISSING_INPUT, Code.UPLOAD_TIMEOUT, Code.TOO_LARGE)
_BAD_SCREEN = (Code.UNSUPPORTED_MEDIA_TYPE, Code.INVALID_IMAGE, Code.INVALID_HIERARCHY, Code.DEADLINE_EXCEEDED)

router = APIRouter()


def create_app(service: Service, mcp: ASGIApp) -> FastAPI:
    app = FastAPIOffline(  # FastAPI, with the scripts of /docs served from here and not from a CDN.
        title="screentell",
        version=version("screentell"),
        summary="Tells what is on a screen, and what was done on it.",
        static_url=DOCS_ASSETS,
        redoc_url=None,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None},
        # Its own spans and logs record exceptions, which may quote the input.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.include_router(router)
    app.router.routes.append(Route("/mcp", mcp, methods=["POST"]))
    app.mount("/web", StaticFiles(directory=_WEB))
    app.add_middleware(CallMiddleware, service=service)
    openapi.finish(app)
    return app


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _refuse(request: Request, cause: Exception) -> Response:
    """The framework's own refusals, as problem documents that do not echo the request."""
    if isinstance(cause, RequestValidationError):
        first = cause.errors()[0]
        error = ScreentellError(Code.INVALID_REQUEST, f"The parameter {first['loc'][1]} is not valid. {first['msg']}.")
    elif isinstance(cause, HTTPException) and cause.status_code == Code.METHOD_NOT_ALLOWED.http_status:
        error = ScreentellError(Code.METHOD_NOT_ALLOWED, "This path does not take that method. See /docs.")
    else:
        error = ScreentellError(Code.NOT_FOUND, "There is nothing at this path. See /docs.")
    response = problem_response(request.state.call.fail(error) if hasattr(request.state, "call") else Problem.of(error))
    response.headers.update(getattr(cause, "headers", None) or {})
    return response


def _event(job: Job) -> str:
    # In ASCII, because many clients also break lines at Unicode's separators.
    return f"data: {job.model_dump_json(ensure_ascii=True)}\n\n"


def _respond(answer: Answer[Any]) -> Response:
    headers = {"X-Cache": "hit" if answer.cached else "miss"}
    return Response(answer.result.model_dump_json(), 200, headers, "application/json")


@router.post(
    "/v1/summaries",
    tags=["screens"],
    response_model=Summary,
    openapi_extra=openapi.request_body(ScreenRequest, {"hierarchy": openapi.SIGN_IN, "app_name": "Mail"}),
    responses=openapi.problems(*_BAD_UPLOAD, *_BAD_SCREEN),
)
async def summarize(request: Request) -> Response:
    """Say in one phrase what a screen is for, from its screenshot, its UI hierarchy or both."""
    service = _service(request)
    screen = await parsing.read_request(request, ScreenRequest, service.settings)
    return _respond(await while_connected(request.receive, service.screens.summarize(screen, request.state.call)))


@router.post(
    "/v1/changes",
    tags=["screens"],
    response_model=Changes,
    openapi_extra=openapi.request_body(
        ChangesRequest, {"before_hierarchy": openapi.SIGN_IN, "hierarchy": openapi.SIGN_IN_WITH_LINK_SENT}
    ),
    responses=openapi.problems(*_BAD_UPLOAD, *_BAD_SCREEN),
)
async def compare(request: Request) -> Response:
    """Say what changed between two screens: whether it is the same one, what came and went, and any new message."""
    service = _service(request)
    screens = await parsing.read_request(request, ChangesRequest, service.settings)
    return _respond(await while_connected(request.receive, service.screens.compare(screens, request.state.call)))


@router.post(
    "/v1/narrations",
    tags=["recordings"],
    status_code=202,
    openapi_extra=openapi.NARRATION_REQUEST,
    responses=openapi.problems(*_BAD_UPLOAD, Code.INVALID_VIDEO, Code.INVALID_INPUT_LOG, Code.IDEMPOTENCY_CONFLICT),
)
async def create_narration(request: Request, response: Response) -> Job:
    """Upload a screen recording, and get the job that narrates it."""
    service = _service(request)
    settings, size = service.settings, parsing.declared_length(request)
    request.state.call.memory.charge(min(size or UPLOAD_MEMORY_BYTES, UPLOAD_MEMORY_BYTES))
    chunks = streams.timed(request.stream(), settings.upload_idle_timeout_s, settings.upload_timeout_s)
    log = streams.InputLogBuffer(request.state.call.memory.charge)
    if parsing.is_multipart(request):
        beside_video = MB + input_log.MAX_BYTES
        body = streams.capped(chunks, "request", settings.max_recording_bytes + beside_video)
        chunks = log.without_log(multipart.pieces(request.headers["content-type"], body))
        size = max(0, size - beside_video)
    job = await service.narrations.create(
        request.state.call.owner, chunks, request.headers.get("idempotency-key"), size, log
    )
    response.headers["Location"] = f"/v1/narrations/{job.id}"
    return job


@router.get(
    "/v1/narrations/{id}",
    tags=["recordings"],
    response_model=Job,
    responses={
        200: {"content": {media_type: {"schema": {"type": "string"}} for media_type in _MEDIA_TYPES.values()}},
        **openapi.problems(Code.INVALID_REQUEST, Code.NOT_FOUND, Code.NO_RESULT),
    },
)
async def get_narration(
    request: Request, id: str, output: Annotated[Format, Query(alias="format")] = "json"
) -> Job | Response:
    """Get a job, or its result as plain text, WebVTT, a Markdown how-to or a PyAutoGUI script."""
    job = await _service(request).narrations.get(request.state.call.owner, id)
    return job if output == "json" else Response(rendering(job, output), media_type=_MEDIA_TYPES[output])


@router.delete("/v1/narrations/{id}", tags=["recordings"], status_code=204, responses=openapi.problems(Code.NOT_FOUND))
async def delete_narration(request: Request, id: str) -> None:
    """Cancel a job, and erase its recording and its result."""
    await _service(request).narrations.delete(request.state.call.owner, id)


@router.get(
    "/v1/narrations/{id}/events",
    tags=["recordings"],
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}, **openapi.problems(Code.NOT_FOUND)},
)
async def watch_narration(request: Request, id: str) -> Response:
    """Follow a job as server-sent events. Each event's data is the job; the last one has ended."""
    jobs = _service(request).narrations.watch(request.state.call.owner, id)
    first = await anext(jobs)  # Before the status line is sent, so that a missing job is a 404.

    async def events() -> AsyncIterator[str]:
        yield _event(first)
        async for job in jobs:
            yield _event(job)

    return StreamingResponse(events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@router.get("/healthz", tags=["operations"])
async def healthz() -> dict[str, str]:
    """Whether this process is alive. It does not depend on Redis."""
    return {"status": "ok"}


@router.get(
    "/readyz", tags=["operations"], response_model=dict[str, str], responses=openapi.problems(Code.INVALID_REQUEST)
)
async def readyz(request: Request, workers: bool = True) -> dict[str, str] | Response:
    """Whether a screen can be summarised now. With `workers=false`, whether this gateway can queue one."""
    if reason := _service(request).why_not_ready(need_worker=workers):
        return problem_response(Problem.of(ScreentellError(Code.UNAVAILABLE, reason)))
    return {"status": "ready"}


@router.get("/metrics", tags=["operations"], response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(request: Request) -> Response:
    """Prometheus metrics."""
    service = _service(request)
    return Response(service.metrics.render(service.stats), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/", include_in_schema=False)
async def page() -> Response:
    return FileResponse(_WEB / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})


@router.get("/examples/{name}", include_in_schema=False)
async def example(name: Literal["screen.png", "screen.xml", "recording.mp4"]) -> Response:
    return FileResponse(_EXAMPLES / name)
