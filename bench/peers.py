"""Other programs that read the same files."""

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from .process import Cost, run_with_memory
from .terminal import first_screen


@dataclass(frozen=True)
class Peer:
    formats: str  # Separated by commas.
    command: str  # The file is appended.
    name: str = ""
    drawn_when_ready: str = ""  # For one that needs a terminal.

    def __str__(self) -> str:
        return self.name or self.command

    def reads(self, format_id: str) -> bool:
        is_installed = shutil.which(shlex.split(self.command)[0]) is not None
        return format_id in self.formats.split(",") and is_installed

    def measure(self, path: Path) -> Cost:
        command = [*shlex.split(self.command), str(path)]
        if self.drawn_when_ready:
            return first_screen(command, lambda lines: self.drawn_when_ready in "".join(lines))
        return run_with_memory(command)


PEERS = [
    Peer("perf-script", "inferno-collapse-perf"),
    Peer("ghc-prof", "inferno-collapse-ghcprof"),
    Peer("dtrace", "inferno-collapse-dtrace"),
    Peer("sample", "inferno-collapse-sample"),
    Peer("vtune", "inferno-collapse-vtune"),
    Peer("xctrace", "inferno-collapse-xctrace"),
    Peer("folded", "flamelens", drawn_when_ready="move cursor"),
    Peer("callgrind", "callgrind_annotate --auto=no"),
    Peer("massif", "ms_print"),
    Peer("heaptrack", "heaptrack_print"),
    Peer("pprof", "go tool pprof -top -symbolize=none"),
    Peer("pstats", "python3 -c 'import pstats, sys; pstats.Stats(sys.argv[1])'", "Python's pstats"),
    Peer(
        "chrome-timeline,firefox,ghc-json,safari,speedscope,stackprof,trace-event,"
        "v8-cpuprofile,v8-heapprofile,v8-log",
        """node -e 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))'""",
        "node's JSON.parse",
    ),
]
