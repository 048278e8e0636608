"""The user's program, spoken to by lines of JSON. Whatever it does, we neither hang nor leave it running.

Pipes cannot be polled on Windows, so a thread serves each one.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, Queue, ShutDown
from threading import Thread
from typing import IO, Any, NoReturn

from protocol.errors import CombatLabError

MAX_LINE_BYTES = 1_000_000
MAX_BLANK_LINES = 1000
_SECONDS_TO_EXIT = 1
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class ProgramFailed(CombatLabError):
    """The program could not start, died or stopped answering."""


class Program:
    """Start one with `running`. Its standard error is ours."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._timeout = timeout
        self._to_send: Queue[bytes] = Queue()
        self._lines: Queue[bytes] = Queue(maxsize=4)  # a program that floods is held up, and costs no memory
        try:
            self._process = subprocess.Popen(
                [shutil.which(command[0]) or command[0], *command[1:]],  # `which` knows Windows' suffixes
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # so that its children can be ended with it
            )
        except OSError as error:
            advice = "No shell is used: give the program that runs a script, and each argument, as a word of its own"
            raise ProgramFailed(f'"{command[0]}" could not be started ({error.strerror}). {advice}') from None
        Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def send(self, message: dict[str, Any]) -> None:
        self._to_send.put(json.dumps(message).encode() + b"\n")

    def read_line(self) -> str:
        """The next line that is not blank."""
        for _ in range(MAX_BLANK_LINES):
            try:
                line = self._lines.get(timeout=self._timeout)
            except Empty:
                raise ProgramFailed(self._why_silent(ended=False)) from None
            if not line:
                raise ProgramFailed(self._why_silent(ended=True))
            if len(line) > MAX_LINE_BYTES:
                raise ProgramFailed(f"the program flooded its output: {MAX_LINE_BYTES:,} bytes with no end of line")
            if text := line.decode("utf-8-sig", "replace").strip():
                return text
        raise ProgramFailed("the program flooded its output with blank lines")

    def end(self) -> None:
        """Close its input and give it a moment to finish; then end it, and whatever it started."""
        self._to_send.shutdown()
        self._lines.shutdown(immediate=True)
        self._status()
        self._kill()
        self._process.wait()

    def _kill(self) -> None:
        if sys.platform == "win32":
            if self._process.poll() is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def _status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_SECONDS_TO_EXIT)
        return None

    def _why_silent(self, *, ended: bool) -> str:
        status = self._status() if ended else self._process.poll()
        if status is not None:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            return f"the program {how} before it answered"
        if ended:
            return "the program closed its standard output before it answered"
        return (
            f"the program gave no answer in {self._timeout:g} s. "
            "It has to end each answer with a newline and flush it; if it is only slow, raise --timeout"
        )

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(ShutDown, OSError), pipe:
            while True:
                pipe.write(self._to_send.get())
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(ShutDown, OSError), pipe:
            while line := pipe.readline(MAX_LINE_BYTES + 1):
                self._lines.put(line)
            self._lines.put(b"")


@contextmanager
def running(command: Sequence[str], timeout: float) -> Iterator[Program]:
    """The program, until the block ends or a signal stops us.

    While the program starts or ends, a signal waits: an exception there would leave it running.
    """
    received: list[int] = []
    may_interrupt = False

    def on_signal(number: int, _: object) -> None:
        received.append(number)
        if may_interrupt:
            _stop(number)

    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]  # as under nohup
    before = {number: signal.signal(number, on_signal) for number in heeded}
    try:
        program = Program(command, timeout)
        try:
            may_interrupt = True
            if not received:
                yield program
        finally:
            may_interrupt = False
            program.end()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if received:  # perhaps for the second time, since pydantic makes its own error of whatever is raised inside it
            _stop(received[0])


def _stop(number: int) -> NoReturn:
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)
