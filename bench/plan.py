"""What the command line asked for, as the sections need it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .generate.writers import RECORDED
from .inputs import Input, Inputs
from .peers import Peer
from .process import Cost, Failure, fastest, run
from .terminal import first_screen


@dataclass
class Plan:
    flametop: Path
    inputs: Inputs
    chosen_formats: list[str] | None  # None leaves the choice to each section.
    sizes: list[str]
    files: list[Path]
    pairs: list[list[Path]]  # Each is a base and a profile.
    peers: list[Peer]
    runs: int
    has_failed: bool = False

    def formats(self, usual: Sequence[str]) -> Sequence[str]:
        return usual if self.chosen_formats is None else self.chosen_formats

    def subjects(self, usual_formats: Sequence[str]) -> Iterator[Input]:
        """Each format at each size, then the files given. One that is misread is left out."""
        for format_id in self.formats(usual_formats):
            for size_name in self.sizes[:1] if format_id in RECORDED else self.sizes:
                with self.attempt():
                    yield self.inputs.sized(format_id, size_name)
        for path in self.files:
            with self.attempt():
                yield self.inputs.given(path)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A failure costs one row, and fails the run at its end."""
        try:
            yield
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            self.has_failed = True

    def open(self, *arguments: str | Path) -> Cost:
        return first_screen([self.flametop, *arguments])

    def open_beside_md5sum(self, subject: Input) -> list[Cost]:
        return fastest(self.runs, lambda: self.open(subject.path), lambda: md5sum(subject.files))


def md5sum(paths: list[Path]) -> Cost:
    return run(["md5sum", *paths])
