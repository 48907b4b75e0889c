"""Writes inputs of a wanted size or shape. Each maker returns the number of samples it wrote."""

from math import log
from pathlib import Path

from .model import record
from .writers import WRITERS

TOLERANCE = 0.1
MOST_TRIES = 20


def _write(path: Path, format_id: str, samples: int, seed: int = 1, program: int = 0) -> int:
    writer = WRITERS[format_id]
    with path.open("wb") as file:
        for piece in writer.write(record(samples, program, seed, writer.wide)):
            file.write(piece.encode() if isinstance(piece, str) else piece)
        return file.tell()


def sized(path: Path, format_id: str, wanted: int) -> int:
    """Size is roughly a power of the sample count; cheap tries find out which."""
    sizes: dict[int, int] = {}
    samples, power = 40, 1.0
    while len(sizes) < MOST_TRIES:
        size = _write(path, format_id, samples)
        if abs(size / wanted - 1) < TOLERANCE:
            return samples
        if sizes and samples > 1000:
            tenth = min(sizes, key=lambda tried: abs(log(tried * 10 / samples)))
            power = min(max(log(size / sizes[tenth]) / log(samples / tenth), 0.7), 1.3)
        sizes[samples] = size
        guess = max(round(samples * (wanted / size) ** (1 / power)), 1)
        samples = min(guess // 6, 12 * samples) if guess > 12 * samples else guess
        while samples in sizes:
            samples += 1
    samples = min(sizes, key=lambda tried: abs(sizes[tried] - wanted))
    _write(path, format_id, samples)
    return samples


def again(path: Path, format_id: str, samples: int, program: int) -> int:
    _write(path, format_id, samples, seed=2, program=program)
    return samples


def directory(path: Path, format_id: str, file_count: int) -> int:
    samples_each = 40
    for number in range(file_count):
        folder = path / f"part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / f"unit{number}.{format_id}", format_id, samples_each, seed=number)
    return file_count * samples_each


def siblings(path: Path, count: int) -> int:
    path.write_text("".join(f"main;handler{n} {1 + n % 7}\n" for n in range(count)))
    return sum(1 + n % 7 for n in range(count))


def levels(path: Path, count: int) -> int:
    frames = [f"descend{n % 5000}" for n in range(count)]
    depths = range(count, 0, -count // 10)
    path.write_text("".join(f"{';'.join(frames[:depth])} 1\n" for depth in depths))
    return len(depths)
