"""A made-up program, and samples of it that have the habits of real ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

TICK_US = 1000
TICK_NS = 1000 * TICK_US
BLOCK_BYTES = 64  # What a sample stands for in a heap profile.
THREADS = 4
DEEPEST = 250  # GHC's eventlog holds no more.

VERBS = "parse resolve emit visit check lower infer scan merge flush lookup rewrite encode".split()
NOUNS = """Token Scope Symbol Block Module Pattern Literal Buffer Schema Request Index Segment
    Signature Constraint Declaration Expression""".split()


@dataclass(slots=True, eq=False)
class Function:
    id: int  # From 1.
    name: str
    module: str
    file: str
    line: int
    callees: dict[int, Function] = field(default_factory=dict)  # By rank, the favourite first.

    @property
    def address(self) -> int:
        return 0x400000 + self.id * 0x400

    @property
    def symbol(self) -> str:
        """As a C++ compiler would name it; one in eight is a long template."""
        scope = f"app::{self.module}::{self.name}"
        if self.id % 8:
            return scope
        element = f"std::pair<app::{self.module}::Key const, std::unique_ptr<app::Value> >"
        return f"{scope}<std::vector<{element}, std::allocator<{element} > > >"


@dataclass(slots=True, eq=False)
class Node:
    id: int  # From 1; a parent's is below its children's.
    function: Function
    parent: Node | None
    depth: int
    children: dict[Function, Node] = field(default_factory=dict)
    own: int = 0
    total: int = 0

    def leaf_first(self) -> list[Node]:
        path = [self]
        while parent := path[-1].parent:
            path.append(parent)
        return path

    def stack(self) -> list[Function]:
        """Leaf first."""
        return [node.function for node in self.leaf_first()]


@dataclass
class Recording:
    functions: list[Function]
    nodes: list[Node]  # By id.
    samples: list[Node]  # In order of time, a tick apart.

    def sampled(self) -> Iterator[Node]:
        return (node for node in self.nodes if node.own)

    def preorder(self) -> Iterator[Node]:
        pending = self.nodes[:1]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children.values()))


def thread_of(tick: int) -> int:
    return tick // 50 % THREADS


def _functions(count: int) -> list[Function]:
    """The same for every program, so that any two recordings can be compared."""
    random = Random(0)
    functions = []
    for number in range(1, count + 1):
        name = random.choice(VERBS) + "".join(random.sample(NOUNS, random.randint(1, 3)))
        module = "".join(random.sample(NOUNS, 2))
        file = f"src/{module[:4].lower()}/{module}"
        functions.append(Function(number, f"{name}{number}", module, file, random.randint(1, 3000)))
    return functions


class _Program:
    """A walk over a call graph in which a few callees, and a few functions, get most calls."""

    def __init__(self, function_count: int, usual_depth: float, number: int, seed: int) -> None:
        """The number decides the call graph, and the seed the walk."""
        self.number = number
        self.random = Random(seed)
        self.usual_depth = usual_depth
        self.functions = _functions(function_count)
        self.nodes = [Node(1, self.functions[0], None, 0)]

    def callee(self, caller: Function) -> Function:
        if self.random.random() < 0.03:
            return caller
        rank = int(self.random.paretovariate(1.3))
        if rank not in caller.callees:
            chance = Random(f"{self.number} {caller.id} {rank}").random()
            index = int((len(self.functions) - 1) * chance**2)
            caller.callees[rank] = self.functions[1 + index]
        return caller.callees[rank]

    def move(self, node: Node, returns: int, depth: int) -> Node:
        for _ in range(returns):
            node = node.parent or node
        while node.depth < min(depth, DEEPEST):
            function = self.callee(node.function)
            if function not in node.children:
                node.children[function] = Node(len(self.nodes) + 1, function, node, node.depth + 1)
                self.nodes.append(node.children[function])
            node = node.children[function]
        return node

    def next_sample(self, earlier: list[Node]) -> Node:
        random = self.random
        chance = random.random()
        node = earlier[-1] if earlier else self.nodes[0]
        if not earlier or chance < 0.04:  # Another task.
            depth = int(self.usual_depth * random.lognormvariate(0, 0.45))
            return self.move(node, random.randint(node.depth // 2, node.depth), depth)
        if chance < 0.35:  # Still there.
            return node
        if chance < 0.55:  # What was hot gets hotter.
            return random.choice(earlier)
        returns = int(random.expovariate(1 / 4))
        return self.move(
            node, returns, max(node.depth - returns, 0) + int(random.expovariate(1 / 4))
        )


def record(sample_count: int, program_number: int, seed: int, wide: bool) -> Recording:
    """A `wide` program grows by functions: formats without stacks would not grow otherwise."""
    function_count = 8 + (
        sample_count // 2 if wide else min(sample_count, int(14 * sample_count**0.5))
    )
    program = _Program(function_count, min(45, 6 + sample_count / 20), program_number, seed)
    samples: list[Node] = []
    for _ in range(sample_count):
        samples.append(program.next_sample(samples))
        samples[-1].own += 1
    for node in reversed(program.nodes):
        node.total += node.own
        if node.parent:
            node.parent.total += node.total
    return Recording(program.functions, program.nodes, samples)
