"""Spreading tasks over workers: this machine's, or those of a Dask cluster."""

import json
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from typing import Any

from demeanor.core.errors import DemeanorError, needs_extra
from demeanor.core.progress import Progress, silent
from demeanor.study.task import Outcome, Task
from demeanor.study.worker import Worker

_workers: dict[int, Worker] = {}  # by the thread that drives each


def _perform(line: str, progress: Progress = silent) -> Outcome:
    worker = _workers.setdefault(threading.get_ident(), Worker())
    return worker.perform(Task(**json.loads(line)), progress)


def _stop_workers() -> None:
    while _workers:
        _workers.popitem()[1].stop()


def _cluster(scheduler: str, stack: ExitStack) -> Any:
    with needs_extra("cluster"):
        from distributed import Client
    try:
        client = stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise DemeanorError(f"no Dask scheduler answers at {scheduler}") from error
    return client.get_executor(pure=False)


def outcomes(
    tasks: Sequence[Task], workers: int, scheduler: str | None, progress: Sequence[Progress]
) -> Generator[tuple[Task, Outcome]]:
    """Each task as it ends. `progress` has a listener for each; a cluster tells them nothing."""
    if not tasks:
        return
    if len(tasks) == 1 and not scheduler:  # no other file to protect, and no process to wait for
        yield tasks[0], tasks[0].perform(progress[0])
        return
    with ExitStack() as stack:
        if scheduler:
            executor = _cluster(scheduler, stack)
            progress = [silent] * len(tasks)
        else:
            executor = stack.enter_context(ThreadPoolExecutor(workers))
            stack.callback(_stop_workers)
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        futures = {
            executor.submit(_perform, task.line(), listener): task
            for task, listener in zip(tasks, progress, strict=True)
        }
        for future in as_completed(futures):
            if future.cancelled():  # as Dask does to all of them when its scheduler goes away
                raise DemeanorError(f"the cluster at {scheduler} was lost: run again to resume")
            task, error = futures[future], future.exception()
            yield task, Outcome(error=f"{task.file}: {error}") if error else future.result()
