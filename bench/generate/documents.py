"""JSON formats."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby

from .model import BLOCK_BYTES, TICK_US, Function, Node, Recording

Object = dict[str, object]


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _url(function: Function) -> str:
    return f"file:///opt/app/{function.file}.js"


def _call_frame(function: Function) -> Object:
    return {
        "functionName": function.name,
        "scriptId": str(function.id % 97),
        "url": _url(function),
        "lineNumber": function.line,
        "columnNumber": 16,
    }


def _nested(node: Node, fields: Callable[[Node], Object]) -> Object:
    return fields(node) | {"children": [_nested(child, fields) for child in node.children.values()]}


def ghc_json(recording: Recording) -> Iterator[str]:
    def fields(node: Node) -> Object:
        alloc = node.own * BLOCK_BYTES
        return {"id": node.function.id, "entries": node.total, "alloc": alloc, "ticks": node.own}

    ticks = len(recording.samples)
    centres = [
        {
            "id": f.id,
            "label": f.name,
            "module": f.module,
            "src_loc": f"{f.file}.hs:{f.line}:1-40",
            "is_caf": False,
        }
        for f in recording.functions
    ]
    yield json.dumps(
        {
            "program": "app",
            "arguments": ["./app"],
            "rts_arguments": ["-pj"],
            "end_time": "Mon Jan  1 12:00 2024",
            "initial_capabilities": 0,
            "total_time": ticks / 1000,
            "total_ticks": ticks,
            "tick_interval": TICK_US,
            "total_alloc": ticks * BLOCK_BYTES,
            "cost_centres": centres,
            "profile": _nested(recording.nodes[0], fields),
        }
    )


def v8_cpuprofile(recording: Recording) -> Iterator[str]:
    nodes = [
        {"id": node.id, "callFrame": _call_frame(node.function), "hitCount": node.own}
        | ({"children": [child.id for child in node.children.values()]} if node.children else {})
        for node in recording.preorder()
    ]
    ticks = len(recording.samples)
    samples = {"samples": [node.id for node in recording.samples], "timeDeltas": [TICK_US] * ticks}
    yield _compact({"nodes": nodes, "startTime": 0, "endTime": (ticks + 1) * TICK_US} | samples)


def v8_heapprofile(recording: Recording) -> Iterator[str]:
    def fields(node: Node) -> Object:
        size = node.own * BLOCK_BYTES
        return {"callFrame": _call_frame(node.function), "selfSize": size, "id": node.id}

    samples = [
        {"size": BLOCK_BYTES, "nodeId": node.id, "ordinal": tick}
        for tick, node in enumerate(recording.samples)
    ]
    yield _compact({"head": _nested(recording.nodes[0], fields), "samples": samples})


def chrome_timeline(recording: Recording) -> Iterator[str]:
    def event(name: str, tick: int, data: Object) -> str:
        category = "disabled-by-default-v8.cpu_profiler"
        where = {"id": "0x1", "name": name, "ph": "P", "pid": 1, "tid": 1, "ts": tick * TICK_US}
        return _compact({"args": {"data": data}, "cat": category} | where)

    yield '{"traceEvents":[\n' + event("Profile", 0, {"startTime": 0})
    sent = 0
    for tick in range(0, len(recording.samples), 100):
        ids = [node.id for node in recording.samples[tick : tick + 100]]
        nodes = [
            {"callFrame": _call_frame(node.function), "id": node.id}
            | ({"parent": node.parent.id} if node.parent else {})
            for node in recording.nodes[sent : max(ids)]
        ]
        sent += len(nodes)
        profile = {"nodes": nodes, "samples": ids}
        yield ",\n"
        yield event(
            "ProfileChunk", tick, {"cpuProfile": profile, "timeDeltas": [TICK_US] * len(ids)}
        )
    yield "]}\n"


def trace_event(recording: Recording) -> Iterator[str]:
    """As clang writes it: complete events, each when it ends, with the subject in `args`."""
    names = ("Source", "ParseClass", "InstantiateClass", "InstantiateFunction", "OptFunction")
    yield '{"traceEvents":['
    running: list[tuple[Node, int]] = []
    for tick, sample in enumerate([*recording.samples, None]):
        path = sample.leaf_first()[::-1] if sample else []
        while running and (
            len(running) > len(path) or running[-1][0] is not path[len(running) - 1]
        ):
            node, start = running.pop()
            f = node.function
            span = f'"ts":{start * TICK_US},"dur":{(tick - start) * TICK_US}'
            yield f'{{"pid":1,"tid":1,"ph":"X",{span},'
            yield f'"name":"{names[f.id % len(names)]}","args":{{"detail":"{f.symbol}"}}}},'
        running += [(node, tick) for node in path[len(running) :]]
    yield '{"pid":1,"tid":1,"ts":0,"ph":"M","name":"process_name","args":{"name":"app"}}]}'


def v8_log(recording: Recording) -> Iterator[str]:
    code = [
        {"name": f"{f.name} {_url(f)}:{f.line}:16", "type": "JS", "kind": "Opt", "func": f.id - 1}
        for f in recording.functions
    ]
    functions = [{"name": entry["name"], "codes": [entry["func"]]} for entry in code]
    yield f'{{"code":{_compact(code)},\n"functions":{_compact(functions)},\n"ticks":['
    for tick, node in enumerate(recording.samples):
        stack = ",".join(f"{f.id - 1},{f.line}" for f in node.stack())
        yield f'{"," if tick else ""}\n{{"tm":{tick * TICK_US},"vm":0,"s":[{stack}]}}'
    yield '],\n"scripts":[]}'


def speedscope(recording: Recording) -> Iterator[str]:
    ticks = len(recording.samples)
    frames = [{"name": f.name, "file": f"{f.file}.py", "line": f.line} for f in recording.functions]
    profile = {
        "type": "sampled",
        "name": "app",
        "unit": "milliseconds",
        "startValue": 0,
        "endValue": ticks,
        "samples": [[f.id - 1 for f in reversed(node.stack())] for node in recording.samples],
        "weights": [1] * ticks,
    }
    schema = "https://www.speedscope.app/file-format-schema.json"
    yield _compact({"$schema": schema, "profiles": [profile], "shared": {"frames": frames}})


def firefox(recording: Recording) -> Iterator[str]:
    def table(columns: str, rows: list[list[int | None]]) -> Object:
        return {"schema": {name: at for at, name in enumerate(columns.split())}, "data": rows}

    thread = {
        "name": "GeckoMain",
        "tid": 1,
        "samples": table(
            "stack time eventDelay",
            [[node.id - 1, tick, 0] for tick, node in enumerate(recording.samples)],
        ),
        "stackTable": table(
            "prefix frame",
            [[n.parent.id - 1 if n.parent else None, n.function.id - 1] for n in recording.nodes],
        ),
        "frameTable": table("location line", [[f.id - 1, f.line] for f in recording.functions]),
        "stringTable": [f"{f.name} ({_url(f)}:{f.line}:16)" for f in recording.functions],
    }
    meta = {"version": 27, "interval": 1, "stackwalk": 1, "startTime": 0, "product": "Firefox"}
    yield _compact({"meta": meta, "libs": [], "threads": [thread], "processes": []})


def safari(recording: Recording) -> Iterator[str]:
    frames = {
        f: _compact({"sourceID": "39", "name": f.name, "line": f.line, "column": 2, "url": _url(f)})
        for f in recording.functions
    }
    yield '{"version":1,"recording":{"displayName":"app","instrumentTypes":[],"sampleStackTraces":['
    for tick, node in enumerate(recording.samples):
        stack = ",".join(frames[f] for f in node.stack())
        yield f'{"," if tick else ""}{{"timestamp":{tick / 1000},"stackFrames":[{stack}]}}'
    yield f'],"sampleDurations":{_compact([0.001] * len(recording.samples))}}}}}'


def stackprof(recording: Recording) -> Iterator[str]:
    heap = 139670007000000
    frames = {
        heap + f.address: {"name": f"{f.module}#{f.name}", "file": f"{f.file}.rb", "line": f.line}
        for f in recording.functions
    }
    raw: list[int] = []
    for node, run in groupby(recording.samples):
        raw += [node.depth + 1, *(heap + f.address for f in reversed(node.stack())), len(list(run))]
    ticks = len(recording.samples)
    header = {"version": 1.2, "mode": "wall", "interval": TICK_US, "samples": ticks}
    body = {"frames": frames, "raw": raw, "raw_timestamp_deltas": [TICK_US] * ticks}
    yield _compact(header | {"gc_samples": 0, "missed_samples": 0} | body)
