"""Heap profiles, in which each sample is a block that is never freed."""

import json
from collections import Counter
from collections.abc import Iterator

from .model import BLOCK_BYTES, Node, Recording

CENSUSES = 50
HP_FRAMES = 3  # About what GHC's default length of a label holds.


def ghc_hp(recording: Recording) -> Iterator[str]:
    yield 'JOB "app +RTS -hc"\nDATE "Mon Jan  1 12:00 2024"\n'
    yield 'SAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
    labels = {
        node: "/".join(function.name for function in node.stack()[:HP_FRAMES])
        for node in recording.sampled()
    }
    blocks: Counter[Node] = Counter()
    for census in range(CENSUSES):
        blocks.update(recording.samples[census::CENSUSES])
        yield f"BEGIN_SAMPLE {census / 10:.6f}\n"
        for node, count in blocks.items():
            yield f"({node.id}){labels[node]}\t{count * BLOCK_BYTES}\n"
        yield f"END_SAMPLE {census / 10:.6f}\n"
    yield f"BEGIN_SAMPLE {CENSUSES / 10:.6f}\nEND_SAMPLE {CENSUSES / 10:.6f}\n"


def dhat(recording: Recording) -> Iterator[str]:
    yield '{"dhatFileVersion":2\n,"mode":"heap","verb":"Allocated"\n,"bklt":true,"bkacc":false\n'
    yield ',"cmd":"app"\n,"pps":\n'
    for number, node in enumerate(recording.sampled()):
        size = node.own * BLOCK_BYTES
        frames = ",".join(str(function.id) for function in node.stack())
        yield f' {"," if number else "["}{{"tb":{size},"tbk":{node.own}\n'
        yield f'  ,"gb":{size},"gbk":{node.own}\n  ,"eb":{size},"ebk":{node.own}\n'
        yield f'  ,"fs":[{frames}]\n  }}\n'
    yield ' ]\n,"ftbl":\n ["[root]"\n'
    for f in recording.functions:
        yield " ," + json.dumps(f"0x{f.address:X}: {f.symbol} ({f.module}.cpp:{f.line})") + "\n"
    yield " ]\n}\n"
