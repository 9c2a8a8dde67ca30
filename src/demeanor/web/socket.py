"""The WebSocket: frames and sound in, live events out."""

import asyncio
import io
import math
import struct
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Annotated

import av
import numpy as np
from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from PIL import Image

from demeanor.api import live
from demeanor.core.errors import DemeanorError, one_line
from demeanor.core.limits import MAX_FRAME_PIXELS, MAX_LIVE
from demeanor.core.packets import SAMPLE_RATE, Frame, Sound
from demeanor.realtime.mailbox import Mailbox
from demeanor.web.queue import TheJobs

router = APIRouter()
_running: set[WebSocket] = set()


def _frame(body: bytes) -> Frame:
    with suppress(OSError, ValueError, struct.error, Image.DecompressionBombError):
        (time,), image = (
            struct.unpack_from("<d", body),
            Image.open(io.BytesIO(body[8:]), formats=["JPEG"]),
        )
        if image.width * image.height <= MAX_FRAME_PIXELS and math.isfinite(time) and time >= 0:
            return Frame(time, np.asarray(image.convert("RGB")))
    raise DemeanorError("a frame is F, its time as 8 bytes, and a JPEG of at most 8K")


def _packets(messages: Iterable[bytes], rate: int) -> Iterator[Frame | Sound]:
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    for message in messages:
        kind, body = message[:1], message[1:]
        if kind == b"F":
            yield _frame(body)
        elif kind == b"S" and body and len(body) % 2 == 0:
            sound = av.AudioFrame.from_ndarray(np.frombuffer(body, "<i2")[None], "s16", "mono")
            sound.sample_rate = rate
            yield from (Sound(part.to_ndarray()) for part in resampler.resample(sound))
        else:
            raise DemeanorError("a message is F and a frame, or S and 16-bit samples")


async def _receive(socket: WebSocket, inbox: Mailbox[bytes]) -> None:
    """Until a text message, or the end of the connection."""
    with closing(inbox):
        while (message := (await socket.receive()).get("bytes")) is not None:
            await asyncio.to_thread(inbox.put, message)


@router.websocket("/api/live")
async def events(
    socket: WebSocket,
    jobs: TheJobs,
    rate: Annotated[int, Query(ge=8000, le=192_000)] = SAMPLE_RATE,
    fps: float = 5.0,
    language: str | None = None,
) -> None:
    await socket.accept()
    inbox, receiving = Mailbox[bytes](16, lossy=False), None
    with suppress(WebSocketDisconnect, RuntimeError):  # the other side has gone
        try:
            _running.add(socket)
            if len(_running) > MAX_LIVE:
                raise DemeanorError(f"more than {MAX_LIVE} live connections, the limit")
            settings = jobs.settings | {"fps": fps, "language": language}
            run = await asyncio.to_thread(live, _packets(inbox, rate), **settings)
            receiving, stream = asyncio.create_task(_receive(socket, inbox)), run.events()
            await socket.send_json({"type": "ready", "time": 0})
            try:
                while event := await asyncio.to_thread(next, stream, None):
                    await socket.send_json(event)
            finally:
                inbox.close()
                run.stop()
                await asyncio.to_thread(list, stream)
        except DemeanorError as error:
            await socket.send_json({"type": "error", "time": 0, "detail": one_line(error)})
        finally:
            _running.discard(socket)
            if receiving:
                receiving.cancel()
        await socket.close()
