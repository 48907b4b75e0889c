"""Flame graphs that other tools have drawn."""

from collections.abc import Iterator
from html import escape

from .model import Node, Recording


def _placed(recording: Recording) -> Iterator[tuple[Node, int]]:
    """Each node in preorder, with the number of samples to its left."""
    next_left: dict[Node | None, int] = {None: 0}
    for node in recording.preorder():
        left = next_left[node] = next_left[node.parent]
        next_left[node.parent] += node.total
        yield node, left


def flame_svg(recording: Recording) -> Iterator[str]:
    whole = len(recording.samples)

    def box(name: str, share: str, level: int, left: int, width: int) -> str:
        return (
            f"<g><title>{escape(name)} ({width:,} samples, {share})</title>"
            f'<rect x="{left / whole:.4%}" y="{5000 - 16 * level}" width="{width / whole:.4%}" '
            f'height="15" fill="rgb(233,104,31)" fg:x="{left}" fg:w="{width}"/>'
            f'<text x="{left / whole:.4%}" y="{5010 - 16 * level}"></text></g>\n'
        )

    yield '<?xml version="1.0" standalone="no"?>\n<svg version="1.1" width="1200" height="5050">\n'
    for node, left in _placed(recording):
        share = f"{node.total / whole:.2%}"
        yield box(node.function.symbol, share, node.depth + 1, left, node.total)
    yield box("all", "100%", 0, 0, whole) + "</svg>\n"


def flame_html(recording: Recording) -> Iterator[str]:
    yield "<!DOCTYPE html>\n<h1>CPU profile</h1>\n<canvas id='canvas'></canvas>\n<script>\n"
    yield "\tfunction f(key, level, left, width, inln, c1, int) {}\nconst cpool = [\n'all'"
    yield from (f",\n' {function.symbol}'" for function in recording.functions)
    yield f"\n];\nunpack(cpool);\n\nn(3,{len(recording.samples)})\n"
    previous = 0
    for node, left in _placed(recording):
        yield f"f({node.function.id << 3 | 1},{node.depth + 1},{left - previous},{node.total})\n"
        previous = left
    yield "\nsearch();\n</script>\n"
