"""Each format's writer, and what flametop must find in what it writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import binary, documents, dumps, graphs, heaps, pictures, stacks, trees
from .model import BLOCK_BYTES, TICK_NS, Recording


@dataclass(frozen=True)
class Writer:
    write: Callable[[Recording], Iterator[str] | Iterator[bytes]]
    metric: str
    per_sample: int  # The metric's total is this times the number of samples.
    large_megabytes: int = 30  # About what a long real recording comes to.
    wide: bool = False


WRITERS = {
    "bpftrace": Writer(stacks.bpftrace, "samples", 1),
    "callgrind": Writer(graphs.callgrind, "Ir", 100),
    "chrome-timeline": Writer(documents.chrome_timeline, "samples", 1),
    "dhat": Writer(heaps.dhat, "alloc", BLOCK_BYTES),
    "dtrace": Writer(stacks.dtrace, "samples", 1),
    "firefox": Writer(documents.firefox, "time", TICK_NS, 20),
    "flame-html": Writer(pictures.flame_html, "samples", 1, 5),
    "flame-svg": Writer(pictures.flame_svg, "samples", 1, 20),
    "folded": Writer(stacks.folded, "samples", 1, 130),
    "ghc-eventlog": Writer(binary.ghc_eventlog, "time", TICK_NS),
    "ghc-hp": Writer(heaps.ghc_hp, "peak", BLOCK_BYTES),
    "ghc-json": Writer(documents.ghc_json, "time", TICK_NS),
    "ghc-prof": Writer(trees.ghc_prof, "time", TICK_NS),
    "ghc-timings": Writer(stacks.ghc_timings, "time", TICK_NS, 20),
    "go-stacks": Writer(dumps.go_stacks, "goroutine", 1),
    "gprof": Writer(graphs.gprof, "time", 10 * TICK_NS, 20, wide=True),
    "heaptrack": Writer(stacks.heaptrack, "alloc", BLOCK_BYTES),
    "instruments": Writer(trees.instruments, "time", TICK_NS),
    "jfr": Writer(binary.jfr, "samples", 1),
    "jstack": Writer(dumps.jstack, "threads", 1),
    "massif": Writer(trees.massif, "peak", BLOCK_BYTES),
    "memray": Writer(dumps.memray, "live", BLOCK_BYTES),
    "ninja-log": Writer(stacks.ninja_log, "time", TICK_NS, 20),
    "perf-script": Writer(stacks.perf_script, "samples", 1, 270),
    "pmcstat": Writer(trees.pmcstat, "inst_retired.any", 1),
    "pprof": Writer(binary.pprof, "cpu", TICK_NS, 8),
    "pprof-legacy": Writer(dumps.pprof_legacy, "goroutine", 1),
    "pstats": Writer(graphs.pstats, "time", TICK_NS, 10, wide=True),
    "pyinstrument": Writer(dumps.pyinstrument, "time", TICK_NS),
    "safari": Writer(documents.safari, "time", TICK_NS),
    "sample": Writer(trees.sample, "time", TICK_NS),
    "speedscope": Writer(documents.speedscope, "time", TICK_NS),
    "stackprof": Writer(documents.stackprof, "time", TICK_NS),
    "trace-event": Writer(documents.trace_event, "time", TICK_NS, 58),
    "v8-cpuprofile": Writer(documents.v8_cpuprofile, "samples", 1),
    "v8-heapprofile": Writer(documents.v8_heapprofile, "alloc", BLOCK_BYTES),
    "v8-log": Writer(documents.v8_log, "samples", 1),
    "vtune": Writer(trees.vtune, "time", TICK_NS),
    "xctrace": Writer(stacks.xctrace, "time", TICK_NS),
}

# perf.data has addresses, which mean something only beside the binaries that were run.
RECORDED = {"perf-data": "data/perf-data/calc.perf.data"}
