"""A process that carries out tasks, so that a file which crashes a decoder costs only itself.

It reads a task per line, and answers with lines of progress and then the outcome.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread

from demeanor.core.progress import Progress, silent
from demeanor.study.task import Outcome, Task


class Worker:
    """Starts its process on first need, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock, self._stopped = Lock(), False

    def perform(self, task: Task, progress: Progress = silent) -> Outcome:
        with self._lock:
            if self._stopped:
                return Outcome(error=f"{task.file}: stopped")
            if self._process is None or self._process.poll() is not None:
                self._end()
                # -P: a folder of recordings is no place to import modules from.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="ascii",
                )  # fmt: skip
            process = self._process
        assert process.stdin and process.stdout
        with suppress(OSError, ValueError):  # it has just ended
            print(task.line(), file=process.stdin, flush=True)
            for line in process.stdout:
                if isinstance(message := json.loads(line), dict):
                    return Outcome(**message)
                progress(*message)
        with self._lock:
            self._end()
        cause = "the file may be damaged, or memory ran out"
        return Outcome(error=f"{task.file}: its analysis crashed ({process.returncode}); {cause}")

    def stop(self) -> None:
        """For good, from any thread. A task in progress ends as crashed, and leaves no result."""
        with self._lock:
            self._stopped = True
            self._end()

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # which waits for it, and closes its pipes
                self._process = None


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    lines: SimpleQueue[str] = SimpleQueue()
    told = 0.0

    def listen() -> None:
        for line in sys.stdin:
            lines.put(line)
        os._exit(0)  # the parent is gone

    def progress(task: str, done: float, total: float | None) -> None:
        nonlocal told
        if time.monotonic() - told > 0.2 or done == total:
            told = time.monotonic()
            answers.write(json.dumps([task, done, total]) + "\n")

    Thread(target=listen, daemon=True).start()
    while True:
        outcome = Task(**json.loads(lines.get())).perform(progress)
        answers.write(json.dumps(outcome.model_dump()) + "\n")


if __name__ == "__main__":
    _serve()
