"""The run of real steps that best follows a route, by branch and bound.

All ways are grown a step at a time. One is dropped when it costs more than a way that has arrived, and only the most
promising are grown further, so that time goes with the route's length.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.units import Metres, Radians, Share
from ...maths.curves import ahead
from .steps import RATE, Graph


@dataclass(frozen=True)
class Costs:
    """Each amount costs 1, and goes by its square."""

    astray: Radians = 0.16  # of a step from the route
    off_pace: Share = 0.26
    short: Share = 0.09  # of the mark or past it, against the last `stopping`
    stopping: Metres = 3.5
    unlike: float = 0.6  # times how unlike two joined poses are
    cut: float = 1.1  # for any join
    other_gait: tuple[float, float] = (0.6, 12)  # a walking step in a run, and a running one in a walk
    entry: Metres = 0.2  # between the features of the pose that it starts from and a clip's
    turned: Radians = 0.35  # before setting off, by no clip
    steered: Share = 0.3  # of how far a step is astray is made good by warping
    ways: int = 40


COSTS = Costs()


class Route(NamedTuple):
    """Samples along it, in the mannequin's lengths."""

    gone: np.ndarray
    spots: np.ndarray
    seconds: np.ndarray  # at which it would best be there
    running: np.ndarray  # 1 in a run, falling to 0 a few steps from one


class Found(NamedTuple):
    steps: np.ndarray
    first: int  # the sample at which the first is joined
    turned: float  # before that
    steered: np.ndarray  # radians by which each is warped


class _Ways(NamedTuple):
    step: np.ndarray
    cost: np.ndarray
    gone: np.ndarray
    heading: np.ndarray
    steered: np.ndarray
    parent: np.ndarray

    def only(self, chosen: np.ndarray) -> "_Ways":
        return _Ways(*(each[chosen] for each in self))


def search(graph: Graph, route: Route, pose: np.ndarray, heading: float, is_standing: bool) -> Found | None:
    """`pose` is from `features_of`. None if no run of steps stops near the route's end."""
    unlike = ((graph.features - pose) ** 2).sum(axis=1) / COSTS.entry**2 + 1e6 * (graph.joins < 0)
    nearest = np.argsort(unlike)[: 20 * COSTS.ways]
    firsts = nearest[np.unique(graph.joins[nearest], return_index=True)[1]]
    firsts = firsts[unlike[firsts] < min(unlike.min() + 6, 1e5)]
    off = float(np.angle((np.interp(0.3, route.gone, route.spots) - route.spots[0]) / ahead(heading)))
    turns = np.repeat([0, off / 2, off] if is_standing else [0.0], len(firsts))
    firsts = np.resize(firsts, len(turns))
    cost, none = unlike[firsts] + (turns / COSTS.turned) ** 2, np.zeros(len(turns))
    ways = _taken(
        graph, route, _Ways(graph.joins[firsts], cost, none, heading + turns, none, np.arange(len(turns))), firsts
    )
    levels: list[_Ways] = []
    length, bound, best = route.gone[-1], np.inf, None
    slack = COSTS.short * min(length, COSTS.stopping)
    while len(ways.step):
        miss = (ways.gone - length) / slack
        arrived = np.where(graph.stops[ways.step] & (abs(miss) < 2.2), ways.cost + miss**2, np.inf)
        if arrived.min() < bound:
            bound, best = arrived.min(), (len(levels), ways.only(arrived.argmin(keepdims=True)))
        levels.append(ways := _most_promising(ways.only(~graph.stops[ways.step] & (miss < 1) & (ways.cost < bound))))
        parent = np.arange(len(ways.step)).repeat(graph.following.shape[1])
        step, join = graph.following[ways.step].ravel(), graph.unlike[ways.step].ravel()
        cost = ways.cost[parent] + COSTS.cut * (join > 0) + COSTS.unlike * join
        ways = _taken(graph, route, ways.only(parent)._replace(step=step, cost=cost, parent=parent), graph.start[step])
    if best is None:
        return None
    chain = [best[1]]
    for level in reversed(levels[: best[0]]):
        chain.insert(0, level.only(chain[0].parent))
    whole = _Ways(*map(np.concatenate, zip(*chain, strict=True)))
    return Found(whole.step, int(firsts[whole.parent[0]]), float(turns[whole.parent[0]]), whole.steered)


def _taken(graph: Graph, route: Route, ways: _Ways, start: np.ndarray) -> _Ways:
    """After each has taken its step, from that sample."""
    end = graph.end[ways.step]
    moved = (graph.spot[end] - graph.spot[start]) * np.exp(1j * (ways.heading - graph.heading[start]))
    gone = ways.gone + graph.gone[end] - graph.gone[start]
    span = np.stack([ways.gone, gone]) - np.maximum(gone - route.gone[-1], 0)
    (here, there), (now, then), running = (np.interp(span, route.gone, each) for each in route[1:])
    astray = np.angle((there - here) * moved.conj()) * np.minimum(abs(moved) / 0.35, 1)
    seconds = (end - start) / RATE
    off_pace = (seconds - (then - now)) / np.maximum(np.maximum(seconds, then - now), 0.45)
    off_pace *= np.clip(abs(moved) / 0.35, 0.5, 1)  # Turning on the spot takes time that the route does not allow for.
    walks, runs = COSTS.other_gait
    cost = np.where(graph.runs[ways.step], runs * (1 - running.max(axis=0)), walks * running.min(axis=0) ** 2)
    cost += ways.cost + (astray / COSTS.astray) ** 2 + (off_pace / COSTS.off_pace) ** 2 + 0.02
    steered = COSTS.steered * astray
    heading = ways.heading + graph.heading[end] - graph.heading[start] + steered
    return ways._replace(cost=cost, gone=gone, heading=heading, steered=steered)


def _most_promising(ways: _Ways) -> _Ways:
    """Of those that have come as far by the same step, only the cheapest."""
    if len(ways.step) <= COSTS.ways:
        return ways
    usual = (ways.cost / np.maximum(ways.gone, 1)).min()
    order = np.argsort(ways.cost - usual * ways.gone)[: 5 * COSTS.ways]
    kinds = np.unique(ways.step[order] + 1j * np.rint(ways.gone[order] / 0.2), return_index=True)[1]
    return ways.only(order[np.sort(kinds)[: COSTS.ways]])
