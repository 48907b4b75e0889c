"""Text formats that list samples, stacks or steps."""

from collections.abc import Iterator
from html import escape
from itertools import count

from .model import BLOCK_BYTES, TICK_NS, Function, Recording, thread_of


def folded(recording: Recording) -> Iterator[str]:
    names = {function: function.symbol for function in recording.functions}
    for node in recording.preorder():
        if node.own:
            yield f"{';'.join(names[f] for f in reversed(node.stack()))} {node.own}\n"


def perf_script(recording: Recording) -> Iterator[str]:
    def frame(function: Function, offset: int) -> str:
        library = f"/usr/lib/app/lib{function.module[:4].lower()}.so"
        return f"\t{function.address + offset:16x} {function.symbol}+{offset:#x} ({library})\n"

    # A caller's address depends on whom it calls; a leaf's is anywhere in the function.
    call_sites = {
        node: frame(node.parent.function, node.function.id % 251)
        for node in recording.nodes
        if node.parent
    }
    for tick, node in enumerate(recording.samples):
        thread = thread_of(tick)
        yield f"worker-{thread} {4100 + thread:5} {600 + tick / 1000:12.6f}: "
        yield f"{TICK_NS:10} cpu-clock: \n"
        yield frame(node.function, tick * 7 % 499)
        yield "".join(call_sites[callee] for callee in node.leaf_first()[:-1]) + "\n"


def bpftrace(recording: Recording) -> Iterator[str]:
    frames = {f: f"    {f.symbol}+{f.line % 300}\n" for f in recording.functions}
    yield "Attaching 1 probe...\n"
    for node in recording.sampled():
        yield f"@[\n{''.join(frames[f] for f in node.stack())}]: {node.own}\n"


def dtrace(recording: Recording) -> Iterator[str]:
    frames = {f: f"{'':14}app`{f.symbol}+{f.line % 300:#x}\n" for f in recording.functions}
    yield "CPU     ID                    FUNCTION:NAME\n"
    yield "  1  70211                        :tick-10s\n\n"
    for node in recording.sampled():
        yield f"\n{''.join(frames[f] for f in node.stack())}{node.own:17}\n"


def xctrace(recording: Recording) -> Iterator[str]:
    ids: dict[tuple[str, int], int] = {}
    serial = count(1)

    def reference(tag: str, key: int) -> str | None:
        return f'<{tag} ref="{ids[tag, key]}"/>' if (tag, key) in ids else None

    def define(tag: str, key: int, attributes: str, content: str = "") -> str:
        ids[tag, key] = next(serial)
        return f'<{tag} id="{ids[tag, key]}"{attributes}>{content}</{tag}>'

    def frame(function: Function) -> str:
        return reference("frame", function.id) or define(
            "frame",
            function.id,
            f' name="{escape(function.symbol)}" addr="{function.address:#x}"',
            reference("binary", 0) or define("binary", 0, ' name="app" path="/opt/app"'),
        )

    yield '<?xml version="1.0"?>\n<trace-query-result>\n<node><schema name="time-profile"/>\n'
    for tick, node in enumerate(recording.samples):
        thread = thread_of(tick)
        yield f'<row><sample-time id="{next(serial)}">{tick * TICK_NS}</sample-time>'
        yield reference("thread", thread) or define("thread", thread, f' fmt="worker {thread:#x}"')
        yield reference("weight", 0) or define("weight", 0, ' fmt="1.00 ms"', str(TICK_NS))
        yield reference("backtrace", node.id) or define(
            "backtrace", node.id, "", "".join(map(frame, node.stack()))
        )
        yield "</row>\n"
    yield "</node></trace-query-result>\n"


def heaptrack(recording: Recording) -> Iterator[str]:
    yield "v 10400 3\nX app\nI 1000 5e26b9\ns 8 /opt/app\n"
    for f in recording.functions:
        yield f"s {len(f.symbol):x} {f.symbol}\ns {len(f.file) + 4:x} {f.file}.cpp\n"
        yield f"i {f.address:x} 1 {2 * f.id:x} {2 * f.id + 1:x} {f.line:x}\n"
    for node in recording.nodes:
        yield f"t {node.function.id:x} {node.parent.id if node.parent else 0:x}\n"
    kinds: dict[int, int] = {}
    for tick, node in enumerate(recording.samples):
        if node.id not in kinds:
            kinds[node.id] = len(kinds)
            yield f"a {BLOCK_BYTES // 8:x} {node.id:x}\n"
        # Eight small blocks, of which most are temporary.
        yield f"+ {kinds[node.id]:x}\n- {kinds[node.id]:x}\n" * 7 + f"+ {kinds[node.id]:x}\n"
        if tick % 10 == 9:
            yield f"c {tick:x}\nR 4a1\n"
    yield f"\n# strings: {2 * len(recording.functions) + 1}\n# ips: {len(recording.functions)}\n"


def ghc_timings(recording: Recording) -> Iterator[str]:
    phases = ("Parser", "Renamer/typechecker", "Desugar", "Simplifier", "CoreTidy", "CodeGen")
    for number, node in enumerate(recording.sampled()):
        function = recording.functions[number // 24 % len(recording.functions)]
        step = f"{phases[number % len(phases)]} [App.{function.module}.M{function.id}]"
        yield f"*** {step}:\n{step}: alloc={node.total * 81928} time={node.own}.000\n"


def ninja_log(recording: Recording) -> Iterator[str]:
    yield "# ninja log v5\n"
    start = 0
    for node in recording.sampled():
        end = start + node.own
        output = f"obj/{node.function.file}/{node.function.name}_{node.id}.o"
        modified, command_hash = 17 * 10**17 + end * 10**6, node.id * 0x9E3779B97F4A7
        yield f"{start}\t{end}\t{modified}\t{output}\t{command_hash % 2**64:x}\n"
        start = end
