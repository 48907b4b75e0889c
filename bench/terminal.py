"""Runs a program on a pseudo-terminal, and times what it draws."""

import fcntl
import os
import re
import select
import signal
import struct
import termios
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .process import PATIENCE_SECONDS, Command, Cost, Failure, piped_from, spell
from .screen import Screen

WIDTH, HEIGHT = 80, 24
QUIET_SECONDS = 0.005
UNANSWERED_SECONDS = 0.15  # Above the time for which a lone Esc is held back.

Condition = Callable[[list[str]], bool]


def is_loading(lines: list[str]) -> bool:
    return any(re.search(r"\bloading \d", line) for line in lines)


def is_complete(lines: list[str]) -> bool:
    """The bottom line is drawn last. It has the keys, unless a profile's note takes their place."""
    is_flagged = re.search(r"! (notes|incomplete)", lines[1]) or " files " in lines[0]
    has_note = is_flagged and "q quit" not in lines[-1]
    is_drawn = lines[-1].strip() != "" if has_note else "? help" in lines[-1]
    return is_drawn and not is_loading(lines)


@dataclass(frozen=True)
class Answer:
    seconds: float  # From the key to the last byte.
    byte_count: int


class Terminal:
    """A context manager; leaving it ends the program."""

    def __init__(self, command: Command, stdin: int | None = None) -> None:
        self._name = spell(command)
        self.screen = Screen(WIDTH, HEIGHT)
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", HEIGHT, WIDTH, 0, 0))
        environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self._started = self._drawn = time.perf_counter()
        # The first terminal that a new session opens becomes its /dev/tty.
        self._pid = os.posix_spawnp(
            command[0],
            tuple(command),
            environment,
            setsid=True,
            file_actions=[
                (os.POSIX_SPAWN_OPEN, 1, os.ttyname(slave), os.O_RDWR, 0),
                (os.POSIX_SPAWN_DUP2, 1, 2),
                (os.POSIX_SPAWN_DUP2, 1 if stdin is None else stdin, 0),
            ],
        )
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._master)

    def _read(self, seconds: float) -> bytes:
        """Empty if nothing comes in time. Raises EOFError once the program has ended."""
        if not select.select([self._master], [], [], seconds)[0]:
            return b""
        try:
            output = os.read(self._master, 1 << 16)
        except OSError as error:
            raise EOFError from error
        self._drawn = time.perf_counter()
        return output

    def _burst(self, seconds: float) -> int:
        """Takes output until it pauses. It is interpreted only then, which keeps that untimed."""
        output = b""
        try:
            while more := self._read(QUIET_SECONDS if output else seconds):
                output += more
        except EOFError:
            self.screen.feed(output)
            raise self._failure("ended") from None
        self.screen.feed(output)
        return len(output)

    def _failure(self, what: str) -> Failure:
        text = " ".join(" ".join(self.screen.lines()).split())
        return Failure(f"{self._name}: {what}, showing: {text[-200:]}")

    def _thread_statuses(self) -> str:
        statuses = ""
        for thread in Path(f"/proc/{self._pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                statuses += (thread / "status").read_text()
        return statuses

    def context_switches(self) -> int:
        return sum(map(int, re.findall(r"ctxt_switches:\s+(\d+)", self._thread_statuses())))

    def _cpu_seconds(self) -> float:
        """Python lacks clock_getcpuclockid(); this is the id that it gives on Linux."""
        return time.clock_gettime(~self._pid << 3 | 2)

    def wait_until(self, condition: Condition) -> Cost:
        """From the start of the program to the last byte of a screen that meets the condition."""
        while not condition(self.screen.lines()):
            self._burst(1)
            if time.perf_counter() - self._started > PATIENCE_SECONDS:
                raise self._failure(f"not there after {PATIENCE_SECONDS} s")
        peak = re.findall(r"VmHWM:\s+(\d+)", self._thread_statuses())
        if not peak:
            raise self._failure("ended")
        return Cost(self._drawn - self._started, self._cpu_seconds(), 1024 * int(peak[0]))

    def press(self, keys: str) -> Answer | None:
        """Sends the keys at once, and waits until the program sleeps. None if it drew nothing."""
        start = time.perf_counter()
        os.write(self._master, keys.encode())
        byte_count = self._burst(UNANSWERED_SECONDS)
        while True:
            is_busy = re.search(r"State:\s+[RD]", self._thread_statuses())
            more = self._burst(QUIET_SECONDS if is_busy else 0)
            byte_count += more
            if not is_busy and not more:
                return Answer(self._drawn - start, byte_count) if byte_count else None
            if time.perf_counter() - start > PATIENCE_SECONDS:
                raise self._failure(f"still busy with {keys!r}")

    def listen(self, seconds: float) -> int:
        """The number of bytes that come unasked."""
        end, byte_count = time.perf_counter() + seconds, 0
        while (left := end - time.perf_counter()) > 0:
            byte_count += self._burst(left)
        return byte_count

    def seconds_to_end(self, key: str) -> float:
        start = time.perf_counter()
        os.write(self._master, key.encode())
        with suppress(EOFError):
            while time.perf_counter() - start < PATIENCE_SECONDS:
                self._read(1)
            raise self._failure(f"not ended by {key!r}")
        return time.perf_counter() - start


def first_screen(command: Command, condition: Condition = is_complete) -> Cost:
    with Terminal(command) as terminal:
        return terminal.wait_until(condition)


def first_screen_of_pipe(producer: Command, command: Command) -> Cost:
    with piped_from(producer) as pipe, Terminal(command, pipe) as terminal:
        return terminal.wait_until(is_complete)
