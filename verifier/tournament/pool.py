"""Reads files in several processes. Each is given one at a time, so it is known which a dead one had.

The standard pools either hang or give up all their work when a process is killed. So does pebble's, if the
process is still starting.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from verifier.tournament.reading import GameSummariser
from verifier.tournament.summary import Summary

_FILES_WORTH_A_PROCESS = 10
_MOST_PROCESSES = 60  # Windows can wait on no more


def usual_jobs(files: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, files // _FILES_WORTH_A_PROCESS))


def read_all(
    reader: GameSummariser, paths: Sequence[str], jobs: int
) -> Generator[tuple[str, Summary | None], None, None]:
    """In the order in which they are finished. Closing it ends the processes."""
    if jobs == 1:
        yield from ((path, _read(reader, path)) for path in paths)
        return
    waiting = list(reversed(paths))
    processes: dict[Any, BaseProcess] = {}  # by their pipes
    busy: dict[Any, str] = {}

    def give(pipe: Any) -> None:
        busy[pipe] = waiting.pop()
        with suppress(OSError):  # if it has died, waiting for its answer will show that
            pipe.send(busy[pipe])

    try:
        while waiting or busy:
            while waiting and len(busy) < min(jobs, _MOST_PROCESSES):
                give(_start(reader, processes))
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                path = busy.pop(pipe)
                try:
                    summary = pipe.recv()
                except (EOFError, OSError):
                    summary = reader.failed(path, "the process that read this file died, perhaps for memory")
                    _stop(pipe, processes.pop(pipe))
                else:
                    if waiting:
                        give(pipe)
                yield path, summary
    finally:
        for pipe, process in processes.items():
            if pipe in busy:
                process.terminate()
            pipe.close()
        for pipe, process in processes.items():
            _stop(pipe, process)


def _start(reader: GameSummariser, processes: dict[Any, BaseProcess]) -> Any:
    context = multiprocessing.get_context("spawn")  # the one method that every system has
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with _deaf_to_interrupts():
        process.start()
        processes[ours] = process
    theirs.close()
    with suppress(OSError):
        ours.send(reader)
    return ours


def _stop(pipe: Any, process: BaseProcess) -> None:
    pipe.close()
    process.join(5)
    process.kill()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A process inherits this, so Ctrl-C brings no traceback from one that is still starting."""
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a half-written page is cleared away
    gc.set_threshold(100_000)
    with suppress(EOFError, OSError):
        reader = pipe.recv()
        while True:
            pipe.send(_read(reader, pipe.recv()))
    os._exit(0)  # there is nothing to save, and the audit is waiting


def _read(reader: GameSummariser, path: str) -> Summary | None:
    summary = reader.read(path)
    gc.collect(1)  # a finished game is full of cycles
    return summary
