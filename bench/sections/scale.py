"""Growth with size, and inputs of extreme shapes."""

from collections.abc import Callable
from functools import partial

from ..generate import files
from ..generate.writers import WRITERS
from ..inputs import Input
from ..markdown import heading, milliseconds, number, row, size
from ..plan import Plan, md5sum
from ..process import fastest
from ..terminal import first_screen_of_pipe
from .load import COST_COLUMNS, cost_cells

STREAM_BYTES = 2 * 10**9


def scaling(plan: Plan) -> None:
    heading(
        "Ten times the size",
        "The large input against one a tenth of its size, which has fewer distinct stacks too. "
        "The time should grow at most 1.2 times as much as the size.",
        *("Format", "Sizes", "ms", "Size ×", "Time ×", "Memory ×"),
    )
    for format_id in plan.formats(list(WRITERS)):
        if format_id not in WRITERS:
            continue
        with plan.attempt():
            tenth, large = (plan.inputs.sized(format_id, name) for name in ("tenth", "large"))
            less, more = fastest(plan.runs, *(partial(plan.open, s.path) for s in (tenth, large)))
            row(
                format_id,
                f"{size(tenth.size)}, {size(large.size)}",
                f"{milliseconds(less.seconds)}, {milliseconds(more.seconds)}",
                number(large.size / tenth.size),
                number(more.seconds / less.seconds),
                number(more.peak_bytes / less.peak_bytes),
            )


def extremes(plan: Plan) -> None:
    heading(
        "Extreme shapes",
        "To the first complete screen. The wide and the deep tree are folded stacks.",
        *("Input", "Size", *COST_COLUMNS),
    )
    makers: list[Callable[[], Input]] = [
        partial(plan.inputs.directory, "trace-event", 2000),
        partial(plan.inputs.shaped, files.siblings, 1_000_000),
        partial(plan.inputs.shaped, files.levels, 100_000),
    ]
    for make in makers:
        with plan.attempt():
            subject = make()
            row(subject.label, size(subject.size), *cost_cells(*plan.open_beside_md5sum(subject)))


def stream(plan: Plan) -> None:
    heading(
        "A long stream",
        "The large perf-script input, sent through a pipe again and again: the stacks repeat, so "
        "only the timeline's samples should add memory.",
        *("Copies", "Size", *COST_COLUMNS),
    )
    subject = plan.inputs.sized("perf-script", "large")
    for copies in 1, STREAM_BYTES // subject.size + 1:
        paths = subject.files * copies
        piped = partial(first_screen_of_pipe, ["cat", *paths], [plan.flametop])
        costs = fastest(plan.runs, piped, partial(md5sum, paths))
        row(str(copies), size(copies * subject.size), *cost_cells(*costs))
