"""What a comparison costs, in loads of one side."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..markdown import heading, row, size
from ..plan import Plan
from ..process import Cost, fastest, run_with_memory

FORMATS = ("perf-script", "folded", "ghc-json", "trace-event", "v8-cpuprofile", "pprof")
OUTPUTS = {
    "Screen": "",
    "`--print`": "--print",
    "`--json`": "--json",
    "Markdown": "--export markdown",
}


def _pairs(plan: Plan) -> Iterator[tuple[str, Path, Path]]:
    for subject in plan.subjects(FORMATS):
        yield f"{subject.label}, itself", subject.path, subject.path
        if subject.size_name:
            with plan.attempt():
                for program, name in enumerate(("a second run", "another program")):
                    base = plan.inputs.recorded_again(subject, program)
                    yield f"{subject.label}, {name}", base.path, subject.path
    for old, new in plan.pairs:
        yield f"{old.name} and {new.name}", old, new


def _cost(plan: Plan, options: str, *arguments: str | Path) -> Cost:
    if not options:
        return plan.open(*arguments)
    return run_with_memory([plan.flametop, *options.split(), *arguments])


def _cell(plan: Plan, options: str, old: Path, new: Path) -> str:
    both, *alone = fastest(
        plan.runs,
        partial(_cost, plan, options, "--base", old, new),
        partial(_cost, plan, options, old),
        partial(_cost, plan, options, new),
    )
    time = both.seconds / max(cost.seconds for cost in alone)
    memory = both.peak_bytes / max(cost.peak_bytes for cost in alone)
    return f"{time:.2f}, {memory:.2f}"


def comparisons(plan: Plan) -> None:
    heading(
        "Comparisons",
        "Time and peak memory with --base, as multiples of those for the larger side alone.",
        *("The two sides", "Size", *OUTPUTS),
    )
    for label, old, new in _pairs(plan):
        with plan.attempt():
            cells = [_cell(plan, options, old, new) for options in OUTPUTS.values()]
            row(label, size(new.stat().st_size), *cells)
