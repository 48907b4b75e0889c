"""Binary formats."""

import gzip
import struct
from collections.abc import Iterator
from functools import cache

from .model import THREADS, TICK_NS, Recording, thread_of


@cache
def _varint(number: int) -> bytes:
    return (
        bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
    )


def _varints(*numbers: int) -> bytes:
    return b"".join(map(_varint, numbers))


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varints(number << 3, value)
    return _varints(number << 3 | 2, len(value)) + value


def _message(*values: int | bytes) -> bytes:
    """A protocol buffer whose fields are numbered from 1."""
    return b"".join(_field(number, value) for number, value in enumerate(values, 1))


def pprof(recording: Recording) -> Iterator[bytes]:
    sample_type, sample, location, function, string = 1, 2, 4, 5, 6
    strings = ["", "samples", "count", "cpu", "nanoseconds"]
    fields = [_field(sample_type, _message(1, 2)), _field(sample_type, _message(3, 4))]
    # Go's runtime writes its samples in no useful order.
    for node in sorted(recording.sampled(), key=lambda node: node.id * 0x9E3779B1 % 2**32):
        stack = _varints(*(f.id for f in node.stack()))
        fields.append(_field(sample, _message(stack, _varints(node.own, node.own * TICK_NS))))
    for f in recording.functions:
        name = len(strings)
        strings += [f"example.com/app/{f.module.lower()}.(*{f.module}).{f.name}", f"{f.file}.go"]
        fields.append(_field(location, _message(f.id, 0, f.address, _message(f.id, f.line + 3))))
        fields.append(_field(function, _message(f.id, name, name, name + 1, f.line)))
    fields += [_field(string, text.encode()) for text in strings]
    yield gzip.compress(b"".join(fields), compresslevel=1, mtime=0)


def ghc_eventlog(recording: Recording) -> Iterator[bytes]:
    cost_centre, time_sample, profile_begin, variable = 161, 167, 168, 0xFFFF

    def event(kind: int, tick: int, body: bytes) -> bytes:
        return struct.pack(">HQH", kind, tick * TICK_NS, len(body)) + body

    yield b"hdrbhetb"
    for kind, size in (cost_centre, variable), (time_sample, variable), (profile_begin, 8):
        yield b"etb\0" + struct.pack(">HHII", kind, size, 0, 0) + b"ete\0"
    yield b"hetehdredatb" + struct.pack(">HQQ", profile_begin, 0, TICK_NS)
    for f in recording.functions:
        names = f"{f.name}\0{f.module}\0{f.file}.hs:{f.line}:1-40\0\0"
        yield event(cost_centre, 0, struct.pack(">I", f.id) + names.encode())
    for tick, node in enumerate(recording.samples):
        stack = [f.id for f in node.stack()]
        body = struct.pack(f">IQB{len(stack)}I", thread_of(tick), tick, len(stack), *stack)
        yield event(time_sample, tick, body)
    yield b"\xff\xff"


# The fields of each type, as name:type. `*` marks a key into a pool of constants, `[` an array.
JFR_TYPES = {
    "long": "",
    "int": "",
    "boolean": "",
    "java.lang.String": "",
    "java.lang.Thread": "javaName:java.lang.String",
    "jdk.types.Symbol": "string:java.lang.String",
    "java.lang.Class": "name:*jdk.types.Symbol",
    "jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol",
    "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int bytecodeIndex:int",
    "jdk.types.StackTrace": "truncated:boolean frames:[jdk.types.StackFrame",
    "jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread "
    "stackTrace:*jdk.types.StackTrace",
}
JFR_IDS = {name: number for number, name in enumerate(JFR_TYPES, 20)}


def _jfr_string(text: str) -> bytes:
    utf_8 = 3
    return _varints(utf_8, len(text)) + text.encode()


def _jfr_event(type_id: int, body: bytes) -> bytes:
    """The size counts itself, so it is padded to four bytes."""
    body = _varint(type_id) + body
    size = len(body) + 4
    return bytes([*(size >> shift & 0x7F | 0x80 for shift in (0, 7, 14)), size >> 21]) + body


def _jfr_metadata() -> bytes:
    strings: dict[str, int] = {}

    def element(tag: str, attributes: dict[str, str], children: list[bytes]) -> bytes:
        texts = [tag, *(text for pair in attributes.items() for text in pair)]
        name, *pairs = (strings.setdefault(text, len(strings)) for text in texts)
        return _varints(name, len(attributes), *pairs, len(children)) + b"".join(children)

    def field(description: str) -> bytes:
        name, kind = description.split(":")
        marks = {"*": {"constantPool": "true"}, "[": {"dimension": "1"}}.get(kind[0], {})
        return element(
            "field", {"name": name, "class": str(JFR_IDS[kind.lstrip("*[")])} | marks, []
        )

    classes = [
        element("class", {"name": name, "id": str(JFR_IDS[name])}, [*map(field, fields.split())])
        for name, fields in JFR_TYPES.items()
    ]
    root = element("root", {}, [element("metadata", {}, classes)])
    return _jfr_event(
        0, _varints(0, 0, 1, len(strings)) + b"".join(map(_jfr_string, strings)) + root
    )


def _jfr_constants(recording: Recording) -> bytes:
    functions = recording.functions
    frames = {f: _varints(f.id, f.line, f.line % 90) for f in functions}
    pools = {
        "java.lang.Thread": {n + 1: _jfr_string(f"worker-{n}") for n in range(THREADS)},
        "jdk.types.Symbol": {2 * f.id: _jfr_string(f"com/example/{f.module}") for f in functions}
        | {2 * f.id + 1: _jfr_string(f.name) for f in functions},
        "java.lang.Class": {f.id: _varint(2 * f.id) for f in functions},
        "jdk.types.Method": {f.id: _varints(f.id, 2 * f.id + 1) for f in functions},
        "jdk.types.StackTrace": {
            node.id: _varints(0, node.depth + 1) + b"".join(frames[f] for f in node.stack())
            for node in recording.sampled()
        },
    }
    parts = [_varints(0, 0, 0, 0, len(pools))]
    for name, pool in pools.items():
        parts.append(_varints(JFR_IDS[name], len(pool)))
        parts += [_varint(key) + value for key, value in pool.items()]
    return _jfr_event(1, b"".join(parts))


def jfr(recording: Recording) -> Iterator[bytes]:
    header = struct.Struct(">4sHH7QI")
    events = b"".join(
        _jfr_event(JFR_IDS["jdk.ExecutionSample"], _varints(tick, thread_of(tick) + 1, node.id))
        for tick, node in enumerate(recording.samples)
    )
    constants, metadata = _jfr_constants(recording), _jfr_metadata()
    constants_at = header.size + len(events)
    metadata_at = constants_at + len(constants)
    layout = (metadata_at + len(metadata), constants_at, metadata_at)
    clock = (0, len(recording.samples) * TICK_NS, 0, 10**9 // TICK_NS)
    yield from (header.pack(b"FLR\0", 2, 1, *layout, *clock, 1), events, constants, metadata)
