"""The `verifier` process. Exit status 1 means a broken rule, so nothing else may end with it."""

import atexit
import gc
import os
import sys

from verifier.errors import INTERRUPTED, UNCHECKED, complaint_of


def run() -> None:
    """The script's entry. Little is imported before this, so that an early Ctrl-C is met here too."""
    interrupts: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        if len(interrupts) == 1:  # a second would break into the clearing up
            raise KeyboardInterrupt
        os._exit(INTERRUPTED)

    def unraisable(event: object) -> None:
        if interrupts:  # Python would print it and carry on; every file is whole at any moment
            os._exit(INTERRUPTED)

    status: object = UNCHECKED
    complaint = None
    try:
        import signal

        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = unraisable
        try:
            _run_command()
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except SystemExit as ending:
        status = ending.code
    except KeyboardInterrupt:
        interrupts.append(0)
    except MemoryError:
        complaint = "there is not enough memory"
    except BaseException as error:  # a library in Rust panics with one of these
        complaint = complaint_of(error)
    if interrupts:  # whatever it was turned into on its way, as by an import
        status, complaint = INTERRUPTED, None
    if not _flushed(complaint) and not interrupts:
        status = UNCHECKED
    raise SystemExit(status)


def _run_command() -> None:
    # numpy's helper would reserve memory for a thread on each core, and exit with 1 if it could not.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    gc.set_threshold(500_000)  # modules and a long log are many small objects, and none of them is garbage
    atexit.register(gc.freeze)  # nor need they be swept up one by one as the process ends
    from verifier.cli import main

    main(prog_name="verifier")


def _flushed(complaint: str | None) -> bool:
    """Python flushes once more as it exits, and would then print an error and change the status."""
    is_whole = True
    for stream, text in ((sys.stdout, ""), (sys.stderr, f"Error: {complaint}\n" if complaint else "")):
        try:
            if stream:
                stream.write(text)
                stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            is_whole = False
    return is_whole


if __name__ == "__main__":
    run()
