"""From the start to the first complete screen."""

import sys
from functools import partial

from ..inputs import PACKERS, Input
from ..markdown import heading, milliseconds, number, row, size
from ..peers import Peer
from ..plan import Plan, md5sum
from ..process import Cost, Failure, fastest
from ..report import list_formats
from ..terminal import first_screen_of_pipe

# For a large file: the multiple of md5sum's time, and megabytes of memory.
TARGETS = {
    "perf-script": (0.4, 48),
    "folded": (0.8, 48),
    "ghc-prof": (1.2, 48),
    "ghc-json": (1.5, 64),
    "v8-cpuprofile": (1.5, 48),
    "trace-event": (0.9, 64),
    "callgrind": (3, 48),
    "pprof": (60, 320),
}
LARGE_BYTES = 5 * 10**6

COST_COLUMNS = ("ms", "× md5sum", "CPU × md5sum", "Memory")


def cost_cells(cost: Cost, yardstick: Cost) -> list[str]:
    return [
        milliseconds(cost.seconds),
        number(cost.seconds / yardstick.seconds),
        number(cost.cpu_seconds / yardstick.cpu_seconds),
        size(cost.peak_bytes),
    ]


def _target(subject: Input) -> str:
    if subject.format not in TARGETS or subject.size < LARGE_BYTES:
        return ""
    return "{}×, {} MB".format(*TARGETS[subject.format])


def _working_peers(plan: Plan, subject: Input) -> list[Peer]:
    """Those that read this file. Trying each also brings it into the page cache."""
    peers = []
    for peer in plan.peers:
        try:
            if peer.reads(subject.format):
                peer.measure(subject.path)
                peers.append(peer)
        except Failure as failure:
            print(f"bench: a peer failed: {failure}", file=sys.stderr)
    return peers


def _peer_cell(peer: Peer, cost: Cost, own: Cost) -> str:
    lead = number(cost.seconds / own.seconds)
    return f"{peer} {milliseconds(cost.seconds)} ms ({lead}×), {size(cost.peak_bytes)}"


def load(plan: Plan) -> None:
    heading(
        "Opening a file",
        "From the start to the first complete screen, with peak memory. A target is a multiple of "
        "md5sum. Peers take turns with flametop, and their time is also a multiple of its time.",
        *("Input", "Size", *COST_COLUMNS, "Target", "Peers"),
    )
    for subject in plan.subjects(list_formats(plan.flametop)):
        with plan.attempt():
            peers = _working_peers(plan, subject)
            own, yardstick, *costs = fastest(
                plan.runs,
                partial(plan.open, subject.path),
                partial(md5sum, subject.files),
                *(partial(peer.measure, subject.path) for peer in peers),
            )
            others = "; ".join(_peer_cell(p, c, own) for p, c in zip(peers, costs, strict=True))
            cells = cost_cells(own, yardstick)
            row(subject.label, size(subject.size), *cells, _target(subject), others)


def sources(plan: Plan) -> None:
    heading(
        "Compressed files and pipes",
        "The first complete screen as a multiple of md5sum on the plain file, with peak memory.",
        *("Input", "Size", "Plain", *(f".{suffix}" for suffix in PACKERS), "Pipe"),
    )
    for subject in plan.subjects(("perf-script", "ghc-json", "trace-event")):
        if subject.path.is_dir():
            continue
        with plan.attempt():
            yardstick, *costs = fastest(
                plan.runs,
                partial(md5sum, subject.files),
                partial(plan.open, subject.path),
                *(partial(plan.open, plan.inputs.packed(subject, suffix)) for suffix in PACKERS),
                partial(first_screen_of_pipe, ["cat", subject.path], [plan.flametop]),
            )
            cells = [
                f"{number(c.seconds / yardstick.seconds)}×, {size(c.peak_bytes)}" for c in costs
            ]
            row(subject.label, size(subject.size), *cells)
