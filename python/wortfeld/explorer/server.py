"""The explorer, served to the user's own browser and to nobody else."""

import contextlib
import io
import json
import os
import secrets
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from wortfeld.base.errors import InputError, WortfeldError
from wortfeld.base.keywords import keywords
from wortfeld.base.runtime import config, end_progress, log, thread_count
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.inputs import listed
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.explorer.answers import Answers
from wortfeld.explorer.curation_file import CurationFile
from wortfeld.explorer.page import page
from wortfeld.io.paths import StrPath, is_scratch, printable, real
from wortfeld.io.tables.table import Table
from wortfeld.io.tables.writing import Rows, writer_for
from wortfeld.lookup.concordance import Concordance

_LOOPBACK = "127.0.0.1"
_MOST_REQUEST_BYTES = 16 << 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@keywords(Reading)
def explore(
    inputs: Any,
    *,
    curation: StrPath | None = None,
    port: int = 0,
    browser: bool = True,
    **reading: Unpack[TextKeywords],
) -> None:
    """Serve the explorer on a corpus until it is interrupted, and print its address.

    Edits are saved to the table `curation`: by default `CORPUS-curation.tsv`, in the current
    folder. `port` 0 is any free one. With `browser`, a desktop's browser opens the page.
    """
    with serving(inputs, curation, port, Reading(**reading)) as address:
        end_progress()
        print(address, flush=True)
        # Without a desktop, a text browser would take over the terminal.
        has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if browser and has_desktop:
            webbrowser.open(address)
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)


@contextlib.contextmanager
def serving(inputs: Any, curation: StrPath | None, port: int, reading: Reading) -> Iterator[str]:
    """Gives the address, with its secret."""
    name = _name_of(inputs := listed(inputs))
    file = CurationFile(Path(curation or f"{name}-curation.tsv"), reading)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}; choose another, or drop --port") from error
    with listener:
        answers, secret = Answers(Subcorpus.open(inputs, reading), file), secrets.token_urlsafe(24)
        port = listener.getsockname()[1]
        application = _Guard(_application(answers, printable(name)), secret, port)
        settings = uvicorn.Config(
            application,
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(settings)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        log.info("edits are saved to %s; press Ctrl-C to stop", file.path)
        try:
            yield f"http://{_LOOPBACK}:{port}/?token={secret}"
        finally:
            server.should_exit = True
            thread.join()


def _name_of(inputs: list[Any]) -> str:
    first = next(iter(inputs), None)
    path = first.path if isinstance(first, Corpus) and not is_scratch(first.path) else first
    return (isinstance(path, str | os.PathLike) and real(path).name.partition(".")[0]) or "corpus"


class _Guard:
    """Another user here lacks the secret, and another site has its own Host or Origin."""

    def __init__(self, application: ASGIApp, secret: str, port: int) -> None:
        self._application, self._secret = application, secret.encode()
        self._hosts = [f"{name}:{port}" for name in (_LOOPBACK, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        host, token = request.headers.get("host"), request.query_params.get("token", "")
        is_own = host in self._hosts and request.headers.get("origin") in (None, f"http://{host}")
        if is_own and secrets.compare_digest(token.encode(), self._secret):
            await self._application(scope, receive, send)
        else:
            refusal = PlainTextResponse("Open the address that `wortfeld explore` printed.", 403)
            await refusal(scope, receive, send)


def _application(answers: Answers, title: str) -> Starlette:
    html = page("corpus", title, answers.first_page())
    one_at_a_time, threads = threading.Lock(), thread_count()

    def answer(name: str, body: bytes, file: str | None) -> Response:
        try:
            with one_at_a_time, config(threads=threads):
                return _response(getattr(answers, name)(**json.loads(body)), file)
        except WortfeldError as error:
            return JSONResponse({"error": str(error)}, 422, _HEADERS)
        except OSError as error:
            return JSONResponse({"error": f"{error.filename}: {error.strerror}"}, 500, _HEADERS)
        except (TypeError, ValueError, LookupError):
            log.debug("a malformed request", exc_info=True)
            return JSONResponse({"error": "this request is malformed"}, 400, _HEADERS)

    async def ask(request: Request) -> Response:
        if (name := request.path_params["name"]) not in Answers.REQUESTS:
            return PlainTextResponse("Not Found", 404)
        if int(request.headers.get("content-length", sys.maxsize)) > _MOST_REQUEST_BYTES:
            return JSONResponse({"error": "this request is too large"}, 413, _HEADERS)
        return await run_in_threadpool(
            answer, name, await request.body(), request.query_params.get("file")
        )

    async def first_page(_: Request) -> Response:
        return HTMLResponse(html, headers=_HEADERS)

    return Starlette(routes=[Route("/", first_page), Route("/api/{name}", ask, methods=["POST"])])


def _response(found: Any, file: str | None) -> Response:
    """With the name of a `file`, a table comes in that file's format."""
    if isinstance(found, Table) and file:
        writer_for(file)(Rows.of(found.columns), content := io.BytesIO())
        return Response(content.getvalue(), headers=_HEADERS, media_type="application/octet-stream")
    if isinstance(found, Table):
        found = {
            "rows": list(found),
            "hits": found.hits if isinstance(found, Concordance) else None,
        }
    return JSONResponse(found, headers=_HEADERS)
