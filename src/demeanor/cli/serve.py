"""`demeanor serve`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from demeanor.cli import options
from demeanor.cli.terminal import plain
from demeanor.core.errors import DemeanorError, one_line


def serve(
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8731,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="For uploads and results. Default: your user data.")
    ] = None,
    token: Annotated[
        str | None, Option(envvar="DEMEANOR_TOKEN", help="Default: a new one, where one is needed.")
    ] = None,
    browser: Annotated[bool, Option(help="Whether to open the app.")] = True,
    fusion: options.Fusion = "reliability",
    speech_model: options.SpeechModel = "base",
    device: options.Device = "cpu",
    trained: options.Trained = None,
    models: options.ModelsFolder = None,
) -> None:
    """Start the app and its HTTP API."""
    import secrets
    import socket
    import webbrowser
    from threading import Thread
    from urllib.parse import quote

    import uvicorn
    from platformdirs import user_data_path

    from demeanor.web.app import create_app
    from demeanor.web.guard import LOOPBACK

    token = token or (None if host in LOOPBACK else secrets.token_urlsafe(24))
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=512)
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or answers wait 40 ms
    except OSError as error:
        raise DemeanorError(f"cannot listen on port {port}: {one_line(error)}") from error
    folder = data or user_data_path("demeanor") / "jobs"
    app = create_app(
        folder,
        token,
        fusion=fusion,
        speech_model=speech_model,
        device=device,
        trained=trained or [],
        models=models,
    )
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = (
        f"http://{name}:{listening.getsockname()[1]}/"
        + f"?token={quote(token or '')}" * bool(token)
    )
    print(
        f"Demeanor is at {address}\n{plain(f'Its files are kept in {folder.absolute()}')}",
        flush=True,
    )
    if browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([listening])
