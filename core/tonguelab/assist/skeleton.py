"""A mask's centre lines, as few and as long as its junctions allow."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from skimage.morphology import skeletonize

from tonguelab.arrays import Mask

Pixel = tuple[int, int]  # (x, y)
Chain = list[Pixel]
End = tuple[int, int]  # (chain, side); side 0 is the chain's start

_SPUR_LENGTH = 2  # pixels that a branch must stand out of its parent, beyond its own width
_HEADING_LENGTH = 8  # pixels over which the direction out of a junction is taken


def centre_lines(mask: Mask, depth: np.ndarray) -> list[np.ndarray]:
    """(x, y) of pixel centres, longest line first. A branch shares its end with its parent.

    `depth` is each pixel's distance to the background.
    """
    chains = _chains(_neighbours(skeletonize(mask)))
    spurs: set[int] = set()
    ends = _ends(chains)
    for (x, y), meeting in ends.items():
        stubs = [
            index
            for index, chain in ((index, _leaving(chains, index, side)) for index, side in meeting)
            if len(ends[chain[-1]]) == 1
            and len(chain) <= depth[y, x] + depth[chain[-1][::-1]] + _SPUR_LENGTH
        ]
        if len(meeting) > 2:
            # A small star keeps its two longest arms, or nothing would be left of it.
            stubs.sort(key=lambda index: len(chains[index]))
            spurs.update(stubs[:-2] if len(stubs) == len(meeting) else stubs)
    lines = _joined([chain for index, chain in enumerate(chains) if index not in spurs], depth)
    return [np.array(line) + 0.5 for line in sorted(lines, key=len, reverse=True)]


def _neighbours(skeleton: Mask) -> dict[Pixel, list[Pixel]]:
    rows, columns = np.nonzero(skeleton)
    graph: dict[Pixel, list[Pixel]] = {
        pixel: [] for pixel in zip(columns.tolist(), rows.tolist(), strict=True)
    }
    for x, y in graph:
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
            other = (x + dx, y + dy)
            # A diagonal beside a corner would make every corner look like a junction.
            if other in graph and not (dx and dy and ((x + dx, y) in graph or (x, y + 1) in graph)):
                graph[x, y].append(other)
                graph[other].append((x, y))
    return graph


def _chains(graph: dict[Pixel, list[Pixel]]) -> list[Chain]:
    """The runs between tips and junctions, then the rings that have neither. Empties the graph."""
    plain = {pixel for pixel, others in graph.items() if len(others) == 2}
    chains = [[pixel] for pixel, others in graph.items() if not others]
    for start in sorted(graph, key=plain.__contains__):
        while graph[start]:
            chain = [start]
            while len(chain) == 1 or (chain[-1] in plain and chain[-1] != start):
                chain.append(graph[chain[-1]].pop())
                graph[chain[-1]].remove(chain[-2])
            chains.append(chain)
    return chains


def _ends(chains: list[Chain]) -> dict[Pixel, list[End]]:
    """For each tip or junction, the chains that end there."""
    ends = defaultdict(list)
    for index, chain in enumerate(chains):
        ends[chain[0]].append((index, 0))
        ends[chain[-1]].append((index, 1))
    return ends


def _leaving(chains: list[Chain], index: int, side: int) -> Chain:
    return chains[index][::-1] if side else chains[index]


def _joined(chains: list[Chain], depth: np.ndarray) -> list[Chain]:
    """At each junction, the two chains that continue each other best become one."""
    partners: dict[End, End] = {}
    for (x, y), meeting in _ends(chains).items():
        reach = _HEADING_LENGTH + int(3 * depth[y, x])
        headings = {}
        for end in meeting:
            step = np.subtract(_leaving(chains, *end)[:reach][-1], (x, y))
            headings[end] = step / max(np.hypot(*step), 1)
        turns = {(a, b): headings[a] @ headings[b] for a, b in combinations(meeting, 2)}
        for a, b in sorted(turns, key=turns.__getitem__):
            if a not in partners and b not in partners:
                partners |= {a: b, b: a}

    lines, used = [], set()
    starts = [(index, side) for index in range(len(chains)) for side in (0, 1)]
    for start in sorted(starts, key=partners.__contains__):
        line: Chain = []
        next_end: End | None = start
        while next_end and next_end[0] not in used:
            index, side = next_end
            used.add(index)
            line[-1:] = _leaving(chains, index, side)
            next_end = partners.get((index, 1 - side))
        if line:
            lines.append(line)
    return lines
