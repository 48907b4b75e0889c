"""Transforms, printing and exports."""

import subprocess
from functools import partial

from ..inputs import Input
from ..markdown import heading, milliseconds, number, row, size
from ..plan import Plan
from ..process import fastest, run_with_memory

# The patterns match generated names, and ordinary ones in most real profiles.
TRANSFORMS = (
    "--focus (?i)parse|main",
    "--drop (?i)merge|free",
    "--hide (?i)visit|alloc",
    "--only (?i)parse|main",
    "--own-code",
    "--no-inline",
    "--thread .",
    "--range 0.1:",
    "--invert",
    "--flatten-recursion",
    "--group-by module",
    "--group-by file",
    "--group-by thread",
    "--group-by line",
    "--group-by template",
    "--group-by label:thread",
)
VIEWS = ("flame", "top", "sandwich", "tree", "timeline", "heap", "source")
OUTPUTS = (
    *(f"--print --view {view}" for view in VIEWS),
    "--json",
    *(f"--export {kind}" for kind in ("folded", "speedscope", "pprof", "svg", "markdown")),
)
# What flametop says when a profile lacks what the options need.
REFUSALS = ("no timeline", "no heap over", "takes no --range", "no source lines", "leave nothing")


def _column(plan: Plan, subject: Input) -> list[str]:
    def cell(options: str) -> str:
        arguments = [*options.split(), str(subject.path)]
        if options in TRANSFORMS:
            trial = partial(plan.open, *arguments)
        else:
            trial = partial(run_with_memory, [plan.flametop, *arguments])
        with plan.attempt():
            if _is_refused(plan, arguments):
                return "–"
            (cost,) = fastest(plan.runs, trial)
            return f"{number(cost.seconds / plain.seconds)}×, {size(cost.peak_bytes)}"
        return "failed"

    (plain,) = fastest(plan.runs, partial(plan.open, subject.path))
    first = f"{milliseconds(plain.seconds)} ms, {size(plain.peak_bytes)}"
    return [first, *map(cell, TRANSFORMS + OUTPUTS)]


def _is_refused(plan: Plan, arguments: list[str]) -> bool:
    command = [str(plan.flametop), *arguments]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    return any(refusal.encode() in done.stderr for refusal in REFUSALS)


def commands(plan: Plan) -> None:
    columns = {}
    for subject in plan.subjects(("perf-script", "ghc-json", "heaptrack")):
        with plan.attempt():
            columns[f"{subject.label}, {size(subject.size)}"] = _column(plan, subject)
    heading(
        "Transforms, printing and exports",
        "A transform is timed to the first complete screen, an output to the exit; both as a "
        "multiple of opening the file with no options, with peak memory.",
        *("Options", *columns),
    )
    labels = ["`{}`".format(options.replace("|", r"\|")) for options in TRANSFORMS + OUTPUTS]
    for cells in zip(["none", *labels], *columns.values(), strict=True):
        row(*cells)
