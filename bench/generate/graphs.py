"""Formats that keep a call graph and no stacks."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from .model import Function, Node, Recording


@dataclass
class Vertex:
    """Arcs are in ticks, and leave out a function's calls to itself."""

    nodes: list[Node] = field(default_factory=list)
    own: int = 0
    callers: Counter[Function] = field(default_factory=Counter)
    callees: Counter[Function] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.own + self.callees.total()


def _graph(recording: Recording) -> dict[Function, Vertex]:
    graph: dict[Function, Vertex] = defaultdict(Vertex)
    for node in recording.nodes:
        vertex = graph[node.function]
        vertex.nodes.append(node)
        vertex.own += node.own
        if node.parent and node.parent.function is not node.function:
            vertex.callers[node.parent.function] += node.total
            graph[node.parent.function].callees[node.function] += node.total
    return graph


def callgrind(recording: Recording) -> Iterator[str]:
    """As with --dump-instr=yes. A tick is 100 instructions."""
    named: set[tuple[str, str]] = set()
    files: dict[str, int] = {}

    def compressed(table: str, number: int, name: str) -> str:
        is_known = (table, name) in named
        named.add((table, name))
        return f"({number})" if is_known else f"({number}) {name}"

    def place(function: Function, file_key: str, function_key: str) -> str:
        file_number = files.setdefault(function.file, len(files) + 1)
        file = compressed("fl", file_number, f"{function.file}.cpp")
        name = compressed("fn", function.id, function.symbol)
        return f"{file_key}={file}\n{function_key}={name}\n"

    total = 100 * len(recording.samples)
    yield "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\ncmd: app\n"
    yield f"positions: instr line\nevents: Ir\nsummary: {total}\n\nob=(1) /opt/app\n"
    for function, vertex in _graph(recording).items():
        yield f"\n{place(function, 'fl', 'fn')}{function.address:#x} {function.line} 0\n"
        for node in vertex.nodes:
            if node.own:
                steps = ("+3 *", "+4 +1", "+2 *", "+7 +2", "+5 -3") * 4
                yield "".join(f"{step} {5 * node.own}\n" for step in steps)
        for callee, ticks in vertex.callees.items():
            yield f"{place(callee, 'cfi', 'cfn')}calls={ticks} {callee.address:#x} {callee.line}\n"
            yield f"+5 +1 {100 * ticks}\n"
    yield f"\ntotals: {total}\n"


def gprof(recording: Recording) -> Iterator[str]:
    """A tick is 10 ms, the least that gprof prints."""
    graph = _graph(recording)
    ticks = len(recording.samples)
    yield "Flat profile:\n\nEach sample counts as 0.01 seconds.\n"
    yield "  %   cumulative   self              self     total\n"
    yield " time   seconds   seconds    calls  ms/call  ms/call  name\n"
    so_far = 0
    for function, vertex in sorted(graph.items(), key=lambda item: -item[1].own):
        so_far += vertex.own
        yield f"{100 * vertex.own / ticks:6.2f} {so_far / 100:9.2f} {vertex.own / 100:8.2f} "
        yield f"{len(vertex.nodes):8} {0:8.2f} {0:8.2f}  {function.symbol}\n"

    def arc(callee: Function, weight: int, shown: Function) -> str:
        vertex = graph[callee]
        own = weight * vertex.own / vertex.total
        calls = f"{weight:7}/{vertex.callers.total():<7}"
        times = f"{own / 100:20.2f} {(weight - own) / 100:7.2f}"
        return f"{times} {calls}     {shown.symbol} [{shown.id}]\n"

    yield "\f\n\t\t\tCall graph\n\n\ngranularity: each sample hit covers 2 byte(s)\n\n"
    yield "index % time    self  children    called     name\n"
    for function, vertex in graph.items():
        index = f"[{function.id}]"
        callers = [arc(function, weight, caller) for caller, weight in vertex.callers.items()]
        yield "".join(callers) or f"{'':49}<spontaneous>\n"
        yield f"{index:7}{min(100 * vertex.total / ticks, 100):5.1f} {vertex.own / 100:7.2f} "
        yield f"{vertex.callees.total() / 100:7.2f} {vertex.callers.total() or '':7}         "
        yield f"{function.symbol} {index}\n"
        yield "".join(arc(callee, weight, callee) for callee, weight in vertex.callees.items())
        yield "-" * 47 + "\n"
    yield "\f\nIndex by function name\n"


def pstats(recording: Recording) -> Iterator[bytes]:
    keys = {f: (f"/opt/app/{f.file}.py", f.line, f.name) for f in recording.functions}
    entries = {}
    for function, vertex in _graph(recording).items():
        callers = {
            keys[caller]: (ticks, ticks, ticks * vertex.own / vertex.total / 1000, ticks / 1000)
            for caller, ticks in vertex.callers.items()
        }
        calls = vertex.callers.total() or 1
        entries[keys[function]] = (calls, calls, vertex.own / 1000, vertex.total / 1000, callers)
    yield marshal.dumps(entries)
