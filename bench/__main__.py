"""Measures flametop, and prints Markdown tables. Fails if a generated input is misread."""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from .inputs import SIZES, Inputs
from .peers import PEERS, Peer
from .plan import Plan
from .process import REPEAT_SECONDS
from .report import list_formats
from .sections.commands import commands
from .sections.comparisons import comparisons
from .sections.keys import keys
from .sections.load import load, sources
from .sections.manners import manners
from .sections.scale import extremes, scaling, stream
from .terminal import HEIGHT, WIDTH

USUAL_SECTIONS = (load, sources, comparisons, commands, scaling, extremes, keys, manners)
SECTIONS = {section.__name__: section for section in (*USUAL_SECTIONS, stream)}


def _some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in choices:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(choices)}")
        return text.split(",")

    return parse


def _peer(text: str) -> Peer:
    formats, _, command = text.partition("=")
    if not command.strip():
        raise argparse.ArgumentTypeError("expected FORMATS=COMMAND")
    return Peer(formats, command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="further profiles to measure")
    add(
        "--sections",
        type=_some_of(SECTIONS),
        default=[section.__name__ for section in USUAL_SECTIONS],
        help=f"some of {','.join(SECTIONS)} (default: all but stream)",
    )
    add("--formats", help="IDs, separated by commas (default: those that suit each section)")
    add("--sizes", type=_some_of(SIZES), default=list(SIZES), help=f"some of {','.join(SIZES)}")
    add("--only-files", action="store_true", help="measure the FILEs instead of generated formats")
    add(
        "--pair",
        type=Path,
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD", "NEW"),
        help="two further profiles to compare",
    )
    add("--runs", type=int, default=5, help="of each measurement (default: 5)")
    add("--no-peers", action="store_true", help="leave out the peers found on PATH")
    add(
        "--peer",
        type=_peer,
        action="append",
        default=[],
        metavar="FORMATS=COMMAND",
        help="a further peer; it gets the file as its last argument",
    )
    add("--build", type=Path, default=Path("build"), help="has flametop, and keeps the inputs")
    return parser


def _describe_machine(runs: int) -> None:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    print(
        f"{models[0] if models else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GiB, Linux {platform.release()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start.\n"
        f"Warm page cache, a pseudo-terminal of {WIDTH}x{HEIGHT}. Unless a table says otherwise, a "
        f"time is the minimum of {runs} runs, or of as many as start within {REPEAT_SECONDS} s."
    )


def main() -> int:
    parser = _parser()
    options = parser.parse_intermixed_args()
    flametop = options.build.absolute() / "flametop"
    if not flametop.exists():
        parser.error(f"{flametop} is missing; run make")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        formats = options.formats and _some_of(list_formats(flametop))(options.formats)
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    plan = Plan(
        flametop=flametop,
        inputs=Inputs(flametop, options.build / "bench"),
        chosen_formats=[] if options.only_files else formats,
        sizes=options.sizes,
        files=options.files,
        pairs=options.pair,
        peers=([] if options.no_peers else PEERS) + options.peer,
        runs=options.runs,
    )
    _describe_machine(plan.runs)
    for name in options.sections:
        with plan.attempt():
            SECTIONS[name](plan)
    return int(plan.has_failed)


if __name__ == "__main__":
    sys.exit(main())
