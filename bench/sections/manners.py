"""What matters over a slow link, and while a load lasts."""

from statistics import median

from ..markdown import heading, milliseconds, row, size
from ..plan import Plan
from ..process import Command, Failure, piped_from
from ..terminal import Terminal, is_complete, is_loading

HELD_KEYS = 200
IDLE_SECONDS = 2


def _held_key_and_idling(command: Command) -> None:
    with Terminal(command) as terminal:
        terminal.wait_until(is_complete)
        terminal.press("2g")
        single, held = terminal.press("j"), terminal.press("j" * HELD_KEYS)
        if not single or not held:
            raise Failure("moving down the table drew nothing")
        for what, answer in ("One key in the table", single), (f"{HELD_KEYS} keys at once", held):
            row(what, f"{milliseconds(answer.seconds)} ms, {answer.byte_count:,} bytes")
        switches = terminal.context_switches()
        byte_count = terminal.listen(IDLE_SECONDS)
        wakes = terminal.context_switches() - switches
        row(f"Idle for {IDLE_SECONDS} s", f"{byte_count} bytes, {wakes} wake-ups")


def _seconds_to_end_load(command: Command, key: str, stdin: int | None = None) -> float:
    with Terminal(command, stdin) as terminal:
        terminal.wait_until(is_loading)
        return terminal.seconds_to_end(key)


def manners(plan: Plan) -> None:
    subject = plan.inputs.sized("perf-script", plan.sizes[-1])
    heading(
        "Held keys, idling and giving up",
        f"On {size(subject.size)} of perf-script. Held keys are coalesced if they draw about one "
        "screen. A load of many gigabytes is ended once it shows progress; "
        "those times are medians.",
        *("Case", "Result"),
    )
    _held_key_and_idling([plan.flametop, subject.path])
    endless = plan.inputs.endless()
    for name, key in ("q", "q"), ("Ctrl-C", "\x03"):
        from_file, from_pipe = [], []
        for _ in range(plan.runs):
            from_file.append(_seconds_to_end_load([plan.flametop, endless], key))
            with piped_from(["zstd", "-dc", endless]) as pipe:
                from_pipe.append(_seconds_to_end_load([plan.flametop], key, pipe))
        row(f"{name} while a file loads", f"{milliseconds(median(from_file))} ms")
        row(f"{name} while a pipe loads", f"{milliseconds(median(from_pipe))} ms")
