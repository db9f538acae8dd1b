"""Ending a process from outside or from below, without leaving a half-written file or a worker.

A program that imports certify keeps its own signal handlers. Only the command line and its
workers install these.
"""

import ctypes
import errno
import os
import signal
from collections.abc import Callable

from certify.support.errors import Status

_handlers: list[object] = []
"""The C library holds bare pointers to these, so they must not be freed."""


class Terminated(BaseException):
    """A signal has asked the process to end. Like Ctrl-C, it unwinds the stack."""

    def __init__(self, number: int) -> None:
        super().__init__(f"stopped by {signal.Signals(number).name}")
        self.status = Status.TERMINATED if number == signal.SIGTERM else Status.HUNG_UP


def unwind_on_termination() -> None:
    """Raise `Terminated` on SIGTERM and SIGHUP, unless they are ignored, as under nohup."""

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # A second signal must not cut the tidying short.
        raise Terminated(number)

    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, stop)


def on_abort(leave: Callable[[bool], object]) -> None:
    """Call `leave(out_of_memory)` when C code aborts, as FLINT and GMP do if an allocation fails.

    `leave` must end the process. A handler set with `signal.signal` would be too late: it runs
    only once the C code has returned, and `abort` never does.
    """
    if os.name != "posix":
        return
    handler_type = ctypes.CFUNCTYPE(None, ctypes.c_int, use_errno=True)
    handler = handler_type(lambda _: leave(ctypes.get_errno() == errno.ENOMEM))
    _handlers.append(handler)
    ctypes.CDLL(None).signal(signal.SIGABRT, handler)
