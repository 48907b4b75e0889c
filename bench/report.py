"""What flametop says that it read."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .process import Failure


@dataclass(frozen=True)
class Report:
    format: str
    totals: dict[str, float]
    warnings: list[str]


def read_report(flametop: Path, path: Path) -> Report:
    result = subprocess.run([flametop, "--json", path], capture_output=True, check=False)
    if result.returncode:
        raise Failure(result.stderr.decode(errors="replace").strip() or f"{path}: flametop failed")
    report = json.loads(result.stdout)
    totals = {metric["name"]: metric["total"] for metric in report["metrics"]}
    return Report(report["format"], totals, report["warnings"])


def list_formats(flametop: Path) -> list[str]:
    listing = subprocess.check_output([flametop, "--list-formats"], text=True)
    return sorted(line.split()[0] for line in listing.splitlines())
