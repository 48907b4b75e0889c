"""What the runtimes and profilers of Go, Java and Python write with every stack spelt out."""

import json
from collections.abc import Iterator

from .model import BLOCK_BYTES, Recording, thread_of


def go_stacks(recording: Recording) -> Iterator[str]:
    frames = {
        f: f"app/{f.module}.{f.name}(0xc000012345, 0x2)\n\t/{f.file}.go:{f.line} +0x1d\n"
        for f in recording.functions
    }
    for number, node in enumerate(recording.samples, 1):
        yield f"goroutine {number} [chan receive]:\n{''.join(frames[f] for f in node.stack())}\n"


def pprof_legacy(recording: Recording) -> Iterator[str]:
    frames = {
        f: f"#\t{f.address:#x}\tapp/{f.module}.{f.name}+0x1d\t/{f.file}.go:{f.line}\n"
        for f in recording.functions
    }
    yield f"goroutine profile: total {len(recording.samples)}\n"
    for node in recording.sampled():
        stack = node.stack()
        yield f"{node.own} @ {' '.join(hex(f.address + 1) for f in stack)}\n"
        yield "".join(frames[f] for f in stack) + "\n"


def jstack(recording: Recording) -> Iterator[str]:
    frames = {
        f: f"\tat app.{f.module}.{f.name}({f.module}.java:{f.line})\n" for f in recording.functions
    }
    yield "Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n\n"
    for tick, node in enumerate(recording.samples):
        yield f'"worker-{tick % 200}" #{tick} prio=5 tid=0x00007fe4080181c0 nid=0x21a7 runnable\n'
        yield f"   java.lang.Thread.State: RUNNABLE\n{''.join(frames[f] for f in node.stack())}\n"
    yield "JNI global refs: 40, weak refs: 9\n"


def memray(recording: Recording) -> Iterator[str]:
    frames = {f: f"{f.name};/{f.file}.py;{f.line}" for f in recording.functions}
    yield "allocator,num_allocations,size,tid,thread_name,stack_trace\r\n"
    for node in recording.sampled():
        stack = "|".join(frames[f] for f in node.stack())
        yield f"MALLOC,{node.own},{node.own * BLOCK_BYTES},1,0x1,{stack}\r\n"


def pyinstrument(recording: Recording) -> Iterator[str]:
    frames = {
        f: json.dumps(f"{f.name}\0/{f.file}.py\0{f.line}\1l{f.line + 3}")
        for f in recording.functions
    }
    yield '{"start_time": 1700000000.0, "start_call_stack": [], "frame_records": ['
    for tick, node in enumerate(recording.samples):
        thread = json.dumps(f"Thread-{thread_of(tick)}\0<thread>\0{thread_of(tick)}")
        stack = ", ".join(frames[f] for f in reversed(node.stack()))
        yield f"{', ' if tick else ''}[[{thread}, {stack}], 0.001]"
    yield "]}\n"
