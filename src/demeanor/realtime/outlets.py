"""Passing events on: sentences to a dialogue manager, and everything to Lab Streaming Layer."""

import json
from collections.abc import Callable
from threading import Thread

import httpx2

from demeanor.core.errors import DemeanorError, needs_extra
from demeanor.media.recording import without_secrets
from demeanor.realtime.mailbox import Mailbox
from demeanor.realtime.watching import Event

UNSENT = 500  # sentences that wait for a slow receiver, at most


class Poster:
    """Posts each segment as JSON, in order, from a thread of its own."""

    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        if not address.lower().startswith(("http://", "https://")):
            raise DemeanorError("--post needs an address that starts with http:// or https://")
        self._address, self._warn = address, warn
        self._waiting = Mailbox[Event](UNSENT, lossy=True)
        self._thread = Thread(target=self._post, daemon=True)
        self._thread.start()

    def send(self, event: Event) -> None:
        if event["type"] == "segment":
            self._waiting.put(event)

    def _post(self) -> None:
        with httpx2.Client(timeout=10, trust_env=False) as client:  # to that address, by no proxy
            for event in self._waiting:
                try:
                    client.post(self._address, json=event).raise_for_status()
                except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                    address = without_secrets(self._address)
                    self._warn(f"{address} did not take a sentence ({type(error).__name__})")

    def close(self) -> None:
        self._waiting.close()
        self._thread.join(5)
        if self._thread.is_alive() or self._waiting.dropped:
            self._warn(f"{without_secrets(self._address)} was too slow for some sentences")


class LslOutlet:
    """A marker stream named Demeanor, of events as JSON, stamped with when each happened."""

    def __init__(self) -> None:
        with needs_extra("lsl"):
            import pylsl

        info = pylsl.StreamInfo(
            "Demeanor", "Markers", 1, pylsl.IRREGULAR_RATE, "string", "demeanor"
        )
        self._outlet, self._clock = pylsl.StreamOutlet(info), pylsl.local_clock
        self._origin = float("inf")

    def send(self, event: Event) -> None:
        # No event comes before its time, so the promptest one tells when the source began.
        self._origin = min(self._origin, self._clock() - event["time"])
        self._outlet.push_sample([json.dumps(event)], self._origin + event["time"])

    def close(self) -> None:
        del self._outlet
