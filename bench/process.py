"""Runs commands, and says what they cost."""

import os
import resource
import signal
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

PATIENCE_SECONDS = 120
REPEAT_SECONDS = 4


class Failure(Exception):
    """Something did not do what the benchmark relies on."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int = 0


def spell(command: Command) -> str:
    return textwrap.shorten(" ".join(map(str, command)), 300)


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command) -> Cost:
    """Discards the output."""
    cpu_before, start = _cpu_seconds_of_children(), time.perf_counter()
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        try:
            # Not wait(timeout) or communicate(timeout): they poll, and add to short times.
            with _deadline(command):
                complaint = child.communicate()[1].decode(errors="replace")
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    seconds = time.perf_counter() - start
    if child.returncode:
        raise Failure(f"{spell(command)}: status {child.returncode}: {complaint.strip()[-200:]}")
    return Cost(seconds, _cpu_seconds_of_children() - cpu_before)


@contextmanager
def _deadline(command: Command) -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise Failure(f"{spell(command)}: still running after {PATIENCE_SECONDS} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)


def run_with_memory(command: Command) -> Cost:
    """Through GNU time, since the peak of a direct child starts at this interpreter's own."""
    with tempfile.NamedTemporaryFile() as kilobytes:
        cost = run(["time", "-f", "%M", "-o", kilobytes.name, *command])
        return Cost(cost.seconds, cost.cpu_seconds, 1024 * int(kilobytes.read()))


def fastest(runs: int, *trials: Callable[[], Cost]) -> list[Cost]:
    """The trials take turns, so that a busy moment slows them alike. Slow ones run fewer times."""
    costs: list[list[Cost]] = [[] for _ in trials]
    for _ in range(runs):
        for trial, so_far in zip(trials, costs, strict=True):
            if sum(cost.seconds for cost in so_far) < REPEAT_SECONDS:
                so_far.append(trial())
    return [min(each, key=lambda cost: cost.seconds) for each in costs]


@contextmanager
def piped_from(command: Command) -> Iterator[int]:
    """The descriptor from which the command's output can be read."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as producer:
        assert producer.stdout
        try:
            yield producer.stdout.fileno()
        finally:
            producer.kill()
