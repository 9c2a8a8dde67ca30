"""Choosing each window's language, when windows are transcribed side by side."""

from collections.abc import Callable
from concurrent.futures import Future

from demeanor.speech.transcriber import Evidence

MEMORY = 0.4  # how much the windows before count: enough to settle a short or unclear one


class LanguageVote:
    """One window's vote, which waits for the vote before it, so that timing changes nothing."""

    def __init__(self, before: "LanguageVote | None", fixed: str | None) -> None:
        self._before = before._total if before else None
        self._fixed = fixed
        self._total: Future[Evidence] = Future()

    def __call__(self, detect: Callable[[], Evidence]) -> str:
        if self._fixed:
            return self._fixed
        own = detect()
        earlier = self._before.result() if self._before else {}
        total = {code: value + MEMORY * earlier.get(code, 0) for code, value in own.items()}
        self._total.set_result(total)
        return max(total, key=total.__getitem__)

    def abstain(self) -> None:
        """Let the next vote go ahead if this one was never cast."""
        if not self._total.done():
            self._total.set_result({})
