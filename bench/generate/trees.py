"""Text formats that indent a call tree."""

from collections.abc import Iterator

from .model import BLOCK_BYTES, TICK_US, Recording


def ghc_prof(recording: Recording) -> Iterator[str]:
    ticks = len(recording.samples)
    width = max(node.depth + len(node.function.name) for node in recording.nodes) + 1
    yield "\tMon Jan  1 12:00 2024 Time and Allocation Profiling Report  (Final)\n\n"
    yield "\t   app +RTS -P -RTS\n\n"
    yield f"\ttotal time  = {ticks / 1000:11.2f} secs   "
    yield f"({ticks} ticks @ {TICK_US} us, 1 processor)\n"
    yield f"\ttotal alloc = {ticks * BLOCK_BYTES:,} bytes  (excludes profiling overheads)\n\n"
    yield "COST CENTRE MODULE SRC %time %alloc  ticks     bytes\n\n\n"
    yield f"{'':{width + 92}}individual      inherited\n"
    yield f"{'COST CENTRE':{width}}{'MODULE':22}{'SRC':48}no.       entries"
    yield "  %time %alloc   %time %alloc  ticks     bytes\n\n"
    for node in recording.preorder():
        f = node.function
        name, source = " " * node.depth + f.name, f"{f.file}.hs:{f.line}:1-40"
        own, total = f"{100 * node.own / ticks:6.1f}", f"{100 * node.total / ticks:6.1f}"
        yield f"{name:{width}}{f.module:22}{source:48}{node.id:<8}{node.total:9} {own} {own}  "
        yield f"{total} {total} {node.own:6} {node.own * BLOCK_BYTES:9}\n"


def instruments(recording: Recording) -> Iterator[str]:
    yield "Weight\tSelf Weight\t\tSymbol Name\n"
    for node in recording.preorder():
        share = node.total / len(recording.samples)
        own = f"{node.own}.00 ms" if node.own else "0 s"
        name = " " * node.depth + node.function.symbol
        yield f"{node.total}.00 ms {share:7.1%}\t{own}\t \t{name}\n"


def vtune(recording: Recording) -> Iterator[str]:
    yield "Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n"
    for node in recording.preorder():
        yield f'{"":{node.depth + 1}}"{node.function.symbol}",{node.own / 1000},app\n'


def sample(recording: Recording) -> Iterator[str]:
    rails = "+ ! : | " * 64
    yield "Analysis of sampling app (pid 4100) every 1 millisecond\nProcess:         app [4100]\n"
    yield f"----\n\nCall graph:\n    {len(recording.samples)} Thread_4100\n"
    for node in recording.preorder():
        f = node.function
        yield f"    {rails[: 2 * node.depth + 2]}{node.total} {f.symbol}  (in app) + {f.line % 300}"
        yield f"  [{f.address:#x}]  {f.module}.cpp:{f.line}\n"
    yield "\nTotal number in stack (recursive counted multiple, when >=5):\n"


def pmcstat(recording: Recording) -> Iterator[str]:
    """Here and in massif the rows are callers, so the model's tree is read upside down."""
    yield f"@ inst_retired.any [{len(recording.samples)} samples]\n\n"
    for node in recording.preorder():
        share = node.total / (node.parent or node).total
        image = "" if node.parent else " @ /opt/app"
        percent = "100.0%" if share == 1 else f"{share:06.2%}"
        count = f"[{node.total}]"
        yield f"{'':{node.depth}}{percent}  {count:{11 + node.depth}}{node.function.name}{image}\n"


def massif(recording: Recording) -> Iterator[str]:
    yield "desc: --threshold=0\ncmd: app\ntime_unit: i\n"
    for number, block in enumerate((BLOCK_BYTES // 4, BLOCK_BYTES, BLOCK_BYTES // 2)):
        heap = len(recording.samples) * block
        yield f"#-----------\nsnapshot={number}\n#-----------\ntime={number * 10**9}\n"
        yield f"mem_heap_B={heap}\nmem_heap_extra_B=0\nmem_stacks_B=0\n"
        yield f"heap_tree={'peak' if block == BLOCK_BYTES else 'detailed'}\n"
        yield f"n1: {heap} (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
        for node in recording.preorder():
            f = node.function
            yield f"{'':{node.depth + 1}}n{len(node.children)}: {node.total * block} "
            yield f"0x{f.address:X}: {f.symbol} ({f.module}.cpp:{f.line})\n"
