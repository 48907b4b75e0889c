"""From a key to the last byte drawn."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from ..inputs import Input
from ..markdown import heading, milliseconds, row, size
from ..plan import Plan
from ..terminal import Answer, Terminal, is_complete
from .load import TARGETS

ENTER, ESCAPE, PAGE_DOWN, PAGE_UP = "\r", "\x1b", "\x06", "\x02"


@dataclass(frozen=True)
class Gesture:
    name: str
    timed: str
    before: str = ""
    after: str = ""
    rebuilds: bool = False  # Timed once for each start, since a second time may be cached.


# In this order, in one viewer. Each starts and ends in the flame view; "2g" selects the
# function with the most self cost.
GESTURES = (
    Gesture("Move", "jjjjjjlhlhkkkkkk"),
    Gesture("List", "j" * 12 + "k" * 12, before="\t", after=ESCAPE),
    Gesture("Zoom", f"{ENTER}0" * 3, before="j" * 8, after="g"),
    Gesture("Search", "parse", before="/", after=ESCAPE),
    Gesture("Top", "2", after="1", rebuilds=True),
    Gesture("Scroll", PAGE_DOWN * 4 + PAGE_UP * 4, before="2g", after="1"),
    Gesture("Return", "212121"),
    Gesture("Sandwich", "3", before="2g", after="1", rebuilds=True),
    Gesture("Timeline", "5", after="1", rebuilds=True),
    Gesture("Focus", "f", before="2g1", after="u", rebuilds=True),
    Gesture("Drop", "d", before="2g1", after="u", rebuilds=True),
    Gesture("Hide", "x", before="2g1", rebuilds=True),
    Gesture("Undo", "u", rebuilds=True),
    Gesture("Flatten", "r", after="r", rebuilds=True),
    Gesture("Group", "b", after="u", rebuilds=True),
    Gesture("Invert", "i", after="i", rebuilds=True),
    Gesture("Metric", "m", rebuilds=True),
)


def _perform(terminal: Terminal, gesture: Gesture) -> list[Answer]:
    for key in gesture.before:
        terminal.press(key)
    answers = [answer for key in gesture.timed if (answer := terminal.press(key))]
    for key in gesture.after:
        terminal.press(key)
    return answers


def _measure(plan: Plan, subject: Input) -> list[str]:
    loads = []
    answers: dict[str, list[Answer]] = defaultdict(list)
    for _ in range(plan.runs):
        with Terminal([plan.flametop, subject.path]) as terminal:
            loads.append(terminal.wait_until(is_complete).seconds)
            for gesture in GESTURES:
                if gesture.name != "Metric" or subject.metric_count > 1:
                    answers[gesture.name] += _perform(terminal, gesture)

    def cell(gesture: Gesture) -> str:
        times = [answer.seconds for answer in answers[gesture.name]]
        if not times:
            return "–"
        share = f" ({median(times) / median(loads):.0%})" if gesture.rebuilds else ""
        return milliseconds(median(times)) + share

    def bytes_sent(name: str) -> str:
        counts = [answer.byte_count for answer in answers[name]] or [0]
        return f"{median(counts):.0f} ({max(counts)})"

    return [milliseconds(median(loads)), *map(cell, GESTURES), *map(bytes_sent, ("Move", "List"))]


def keys(plan: Plan) -> None:
    heading(
        "Keys",
        "Median milliseconds from the key to the last byte drawn, and in brackets the share of the "
        "time to load. List is a move among the heaviest functions; Search is one keystroke; "
        "Return goes back to a view already seen; Top, Sandwich and the later columns are the "
        "first use after a start. Bytes are the median, and in brackets the most.",
        *("Input", "Size", "Load", *(gesture.name for gesture in GESTURES)),
        *("Bytes a move", "Bytes in the list"),
    )
    for subject in plan.subjects(list(TARGETS)):
        if subject.size_name != "medium" or plan.sizes == ["medium"]:
            with plan.attempt():
                row(subject.label, size(subject.size), *_measure(plan, subject))
