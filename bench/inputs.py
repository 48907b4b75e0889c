"""Provides inputs: made once, kept, and checked against flametop on every run."""

import gc
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from math import isclose
from pathlib import Path

from .generate import files
from .generate.writers import RECORDED, WRITERS
from .process import Failure
from .report import Report, read_report

SIZES = ("small", "medium", "large")
# At its usual level, xz would take minutes on a large input.
PACKERS = {"gz": "gzip", "zst": "zstd", "xz": "xz -1", "bz2": "bzip2"}


@dataclass(frozen=True)
class Input:
    path: Path
    format: str
    label: str
    metric_count: int
    samples: int = 0  # Of a generated input.
    size_name: str | None = None  # None unless it was generated to a size.

    @property
    def files(self) -> list[Path]:
        if self.path.is_dir():
            return sorted(path for path in self.path.rglob("*") if path.is_file())
        return [self.path]

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.files)


def _bytes_wanted(format_id: str, size_name: str) -> int:
    large = WRITERS[format_id].large_megabytes * 10**6
    return {"small": 30_000, "medium": 2 * 10**6, "tenth": large // 10, "large": large}[size_name]


def _fresh_cache(parent: Path) -> Path:
    """Named after the generator's source, so that a change to it discards what it made."""
    sources = sorted(Path(files.__file__).parent.glob("*.py"))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    cache = parent / f"inputs-{digest[:8]}"
    for stale in set(parent.glob("inputs-*")) - {cache}:
        shutil.rmtree(stale)
    cache.mkdir(parents=True, exist_ok=True)
    return cache


class Inputs:
    def __init__(self, flametop: Path, directory: Path) -> None:
        self._flametop = flametop
        self._cache = _fresh_cache(directory)
        self._reports: dict[Path, Report] = {}

    def _report(self, path: Path) -> Report:
        if path not in self._reports:
            self._reports[path] = read_report(self._flametop, path)
        return self._reports[path]

    def _checked(self, name: str, format_id: str, make: Callable[[Path], int]) -> Input:
        path, receipt = self._cache / name, self._cache / f"{name}.samples"
        if not receipt.exists():
            print(f"generating {path}", file=sys.stderr)
            # In a process of its own, so that no large heap is left to collect during a timing.
            with ProcessPoolExecutor(1, initializer=gc.disable) as pool:
                receipt.write_text(str(pool.submit(make, path).result()))
        report, writer = self._report(path), WRITERS[format_id]
        samples = int(receipt.read_text())
        total = samples * writer.per_sample
        has_total = isclose(report.totals.get(writer.metric, 0), total)
        # A directory always has a note, of how many files were read.
        if report.format != format_id or not has_total or (report.warnings and path.is_file()):
            raise Failure(f"{path} is {format_id} with {writer.metric} {total}, but gave {report}")
        return Input(path, format_id, format_id, len(report.totals), samples)

    def given(self, path: Path) -> Input:
        report = self._report(path)
        return Input(path, report.format, path.name, len(report.totals))

    def sized(self, format_id: str, size_name: str) -> Input:
        if format_id in RECORDED:
            recorded = self.given(Path(RECORDED[format_id]))
            if recorded.format != format_id:
                raise Failure(f"{recorded.path} is {format_id}, but was read as {recorded.format}")
            return replace(recorded, label=f"{format_id} (from data/)")
        if format_id not in WRITERS:
            raise Failure(f"bench/generate has no writer for {format_id}")
        wanted = _bytes_wanted(format_id, size_name)
        make = partial(files.sized, format_id=format_id, wanted=wanted)
        made = self._checked(f"{size_name}.{format_id}", format_id, make)
        return replace(made, size_name=size_name)

    def recorded_again(self, source: Input, program: int) -> Input:
        """As many samples as a generated input has. Program 0 is the one that it is of."""
        make = partial(
            files.again, format_id=source.format, samples=source.samples, program=program
        )
        name = f"{source.size_name}-again-{program}.{source.format}"
        return self._checked(name, source.format, make)

    def directory(self, format_id: str, file_count: int) -> Input:
        make = partial(files.directory, format_id=format_id, file_count=file_count)
        made = self._checked(f"{file_count}-files.{format_id}", format_id, make)
        return replace(made, label=f"{file_count:,} {format_id} files")

    def shaped(self, make: Callable[[Path, int], int], count: int) -> Input:
        name = f"{count}-{make.__name__}.folded"
        made = self._checked(name, "folded", partial(make, count=count))
        return replace(made, label=f"{count:,} {make.__name__}")

    def packed(self, source: Input, suffix: str) -> Path:
        origin = f"{source.path.resolve()} {source.path.stat().st_mtime_ns}"
        path = self._cache / f"{hashlib.sha256(origin.encode()).hexdigest()[:8]}.{suffix}"
        if not path.exists():
            packer = [*PACKERS[suffix].split(), "-c", str(source.path)]
            path.write_bytes(subprocess.check_output(packer))
        if self._report(path).totals != self._report(source.path).totals:
            raise Failure(f"{path} has other totals than {source.path}")
        return path

    def endless(self) -> Path:
        """A small file that unpacks to some 10 GB."""
        path = self._cache / "endless.perf-script.zst"
        text = self.sized("perf-script", "small").path.read_bytes() * 1000
        path.write_bytes(subprocess.check_output(["zstd"], input=text) * 333)
        return path
