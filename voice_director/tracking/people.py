"""Keeps each person's number from picture to picture, by where they are going and what they wear."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from .background import Difference
from .figures import Figure
from .seen import Seen

_PROOF = 0.35  # seconds for which somebody must be seen
_PROOF_BESIDE = 1.2  # and where they may be part of another
_STANDING = 0.8  # seconds
_LIFELESS = 3.0  # seconds after which what has never moved is part of the room
_FURNITURE = 600.0  # and what has stopped moving altogether
_LEFT, _LOST, _HIDDEN = 0.7, 2.0, 90.0  # seconds that one is kept: out of the picture, within it, and behind another
_SMALLEST_AREA, _SHORTEST = 0.14, 0.8  # square metres, and metres
_LEVELS = 5  # of each channel


class Person:
    def __init__(self, figure: Figure, colours: np.ndarray, now: float) -> None:
        self.number = 0  # until it is sure to be somebody
        self.figure, self.box, self.place = figure, figure.box.copy(), figure.place
        self.drift = np.zeros(2)  # pixels a second
        self.wears = _tally(colours)
        self.began = self.seen = self.moved = now
        self.upright_since = now
        self.movements, self.has_travelled, self._first_box = 0, False, self.box
        self.at_edge = -np.inf  # when last partly out of the picture
        self.is_hidden = False

    def as_seen(self) -> Seen:
        right, ahead = self.place.tolist()
        return Seen(self.number, right, ahead, tuple((self.box / np.tile(self.figure.shape[1::-1], 2)).tolist()))

    def expected(self, seconds: float) -> np.ndarray:
        return self.box + np.tile(self.drift, 2) * min(seconds, 0.5)

    def follow(self, figure: Figure, now: float, is_whole: bool) -> None:
        """Of one who is partly hidden, only the bearing can be told."""
        seconds = max(now - self.seen, 1e-3)
        box, place = figure.box, figure.place
        if not is_whole:
            box = self.box + np.array([1, 0, 1, 0]) * (_middle(box) - _middle(self.box))[0]
            if figure.points is None or np.hypot(*(place - self.place)) > 0.4 + seconds:
                place = place * np.hypot(*self.place) / np.hypot(*place)
        self.drift += ((_middle(box) - _middle(self.box)) / seconds - self.drift) * min(1, seconds / 0.3)
        self.place = self.place + (place - self.place) * (1 - np.exp(-seconds / 0.06))
        self.box, self.seen, self.is_hidden = box, now, False
        self.has_travelled |= np.hypot(*(_middle(box) - _middle(self._first_box))) > 0.12 * figure.pixels_a_metre
        self.figure = figure if is_whole else self.figure
        self.upright_since = self.upright_since if figure.is_upright else now
        self.at_edge = now if figure.is_cut_off else self.at_edge


class People:
    """To count, somebody must walk, or else stand for a while in a person's shape, as after a cut in a film."""

    def __init__(self) -> None:
        self.everyone: list[Person] = []
        self._numbers = count(1)

    @property
    def seen(self) -> tuple[Seen, ...]:
        return tuple(each.as_seen() for each in self.everyone if each.number)

    def boxes(self, now: float) -> list[np.ndarray]:
        """Of those in the last picture who are, or may be about to be, somebody."""
        return [
            each.box for each in self.everyone if each.seen == now and (each.number or now - each.began < _PROOF_BESIDE)
        ]

    def update(self, figures: Sequence[Figure], difference: Difference, now: float) -> list[Figure]:
        """Returns the figures that have turned out to be things."""
        colours = [_colours(each, difference) for each in figures]
        groups = self._matched(figures, colours, now)
        for figure, worn, group in zip(figures, colours, groups, strict=True):
            if not group:
                group.append(Person(figure, worn, now))
                self.everyone += group
            elif len(group) == 1:
                (person,) = group
                person.wears += (_tally(worn) - person.wears) * min(1, now - person.seen)
                person.follow(figure, now, is_whole=not self._is_behind(figure, figures))
            else:
                _share(figure, worn, group, now)
            if difference.moving[figure.ys, figure.xs].mean() > 0.01:
                for person in group:
                    person.movements, person.moved = person.movements + 1, now
        for person in self.everyone:
            if not person.number and person.seen == now and self._is_somebody(person, now):
                person.number = next(self._numbers)
        things = [each for each in self.everyone if now - each.moved > (_FURNITURE if each.number else _LIFELESS)]
        self.everyone = [each for each in self.everyone if each not in things and now - each.seen <= _patience(each)]
        return [each.figure for each in things if each.seen == now]

    def _matched(self, figures: Sequence[Figure], colours: Sequence[np.ndarray], now: float) -> list[list[Person]]:
        """For each figure, whose it is. One who has no figure of their own joins the figure that covers them."""
        groups: list[list[Person]] = [[] for _ in figures]
        tallies, left = [_tally(each) for each in colours], list(self.everyone)
        costs = [
            (cost + 0.5 * (not person.number), index, order)
            for order, person in enumerate(self.everyone)
            for index, figure in enumerate(figures)
            if (cost := _cost(person, figure, tallies[index], now)) < 2
        ]
        for _, index, order in sorted(costs):
            if not groups[index] and self.everyone[order] in left:
                groups[index].append(self.everyone[order])
                left.remove(self.everyone[order])
        for person in left:
            box = person.expected(0 if person.is_hidden else now - person.seen)
            covers = [_covered(box, figure.box) for figure in figures]
            person.is_hidden = bool(person.number) and max(covers, default=0) > 0.4
            if person.is_hidden:
                group = groups[int(np.argmax(covers))]
                group[:] = [*(each for each in group if each.number), person]
        return groups

    def _is_behind(self, figure: Figure, figures: Sequence[Figure]) -> bool:
        return any(_covered(figure.box, each.box) > 0.3 and each.box[3] > figure.box[3] for each in figures)

    def _is_somebody(self, person: Person, now: float) -> bool:
        figure, others = person.figure, (each for each in self.everyone if each.number)
        is_alive = person.movements >= 3 and person.has_travelled and person.moved == now
        is_alive |= now - person.upright_since >= _STANDING
        is_large = figure.area > _SMALLEST_AREA and figure.stature > _SHORTEST
        is_apart = all(np.hypot(*(each.place - person.place)) > 0.4 for each in others)
        is_apart &= figure.points is not None or all(
            _covered(person.box, each.box) < 0.5 for each in self.everyone if each.number
        )
        around = person.box + np.array([-1, -1, 1, 1]) * 0.2 * figure.pixels_a_metre
        is_beside = any(_covered(around, each.box) for each in self.everyone if each.number)
        return now - person.began >= (_PROOF_BESIDE if is_beside else _PROOF) and is_alive and is_large and is_apart


def _share(figure: Figure, worn: np.ndarray, group: Sequence[Person], now: float) -> None:
    """Parts one figure among several people: each pixel goes to whoever wears its colour and was expected there."""
    boxes = [each.expected(now - each.seen) for each in group]
    away = [(figure.xs - _middle(box)[0]) / (box[2] - box[0]) for box in boxes]
    beyond = [np.maximum(np.maximum(box[1] - figure.ys, figure.ys - box[3]), 0) / (box[3] - box[1]) for box in boxes]
    nearness = np.exp(-2 * np.square(away) - 50 * np.square(beyond)) + 1e-6
    owners = (np.array([each.wears[worn] + 0.002 for each in group]) * nearness).argmax(axis=0)
    for index, person in enumerate(group):
        own = owners == index
        if np.count_nonzero(own) > 0.25 * len(person.figure.xs) or index == np.bincount(owners).argmax():
            part = figure.part(own)
            is_whole = len(part.xs) > 0.7 * len(person.figure.xs) and part.box[3] == figure.box[3]
            person.follow(part, now, is_whole and person.box[3] >= max(box[3] for box in boxes) - 3)
        else:
            person.is_hidden = True


def _cost(person: Person, figure: Figure, wears: np.ndarray, now: float) -> float:
    """Under 2 if the figure could be theirs."""
    seconds = now - person.seen
    box = person.expected(seconds)
    size = max(*(box[2:] - box[:2]), *(figure.box[2:] - figure.box[:2]))
    jump = np.hypot(*(_middle(box) - _middle(figure.box))) / size / (0.4 + 0.6 * min(seconds, 1.5))
    return float(jump + (1.5 + 2.5 * min(seconds, 2)) * (1 - np.sqrt(person.wears * wears).sum()))


def _patience(person: Person) -> float:
    if not person.number:
        return 0.25
    return _HIDDEN if person.is_hidden else _LEFT if person.seen - person.at_edge < 0.5 else _LOST


def _colours(figure: Figure, difference: Difference) -> np.ndarray:
    """A number for each pixel's colour."""
    levels = np.sqrt(np.clip(difference.colours[figure.ys, figure.xs], 0, 255) / 256) * _LEVELS
    return levels.astype(int) @ (_LEVELS**2, _LEVELS, 1)


def _tally(colours: np.ndarray) -> np.ndarray:
    return np.bincount(colours, minlength=_LEVELS**3) / len(colours)


def _middle(box: np.ndarray) -> np.ndarray:
    return (box[:2] + box[2:]) / 2


def _covered(box: np.ndarray, other: np.ndarray) -> float:
    """The share of `box` that lies within `other`."""
    shared = np.maximum(np.minimum(box[2:], other[2:]) - np.maximum(box[:2], other[:2]), 0)
    return float(shared.prod() / (box[2:] - box[:2]).prod())
