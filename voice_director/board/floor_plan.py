"""The board's floor plan: the set from above, with routes and cameras. +X is to the right and +Y is up."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..direction.nouns import label_of
from ..maths.curves import runs
from ..plan.drawings import GRID, Drawing, drawings_among
from ..plan.heights import ground_near
from .cards import Ink, Slate, ink_of
from .footage import Footage, Viewpoint
from .paper import BOTTOM, CAMERA, GREY, INK, MARGIN, PAPER, RULE, TOP, WIDTH, Paper

_KEY_WIDTH = 68.0
_MAP = np.array([WIDTH - _KEY_WIDTH - 6, BOTTOM - TOP])
_KEY_LEFT = MARGIN + WIDTH - _KEY_WIDTH
_SHOTS_A_PAGE = 12  # More cameras than this would hide one another.
_SET, _GRID = (222, 214, 198), (232, 234, 237)


def add_floor_plans(paper: Paper, footage: Footage, slates: Sequence[Slate]) -> None:
    pages = -(-len(slates) // _SHOTS_A_PAGE)
    for page in range(pages):
        shown = slates[page * len(slates) // pages : (page + 1) * len(slates) // pages]
        for storey in footage.storeys:
            if (drawing := _Drawing(paper, footage, shown, storey)).routes or len(footage.storeys) == 1:
                paper.new_page("FLOOR PLAN" + f"  ·  FLOOR AT {storey:g} M" * (len(footage.storeys) > 1))
                with paper.local_context(), paper.rect_clip(MARGIN, TOP, *_MAP):
                    drawing.draw()
                paper.pen(INK, 0.3)
                paper.rect(MARGIN, TOP, *_MAP)
                _key(paper, footage, drawing.slates, drawing.square)


class _Drawing:
    def __init__(self, paper: Paper, footage: Footage, slates: Sequence[Slate], storey: float) -> None:
        self.paper, self.footage, self.storey = paper, footage, storey
        self.slates = [each for each in slates if any(self._is_here(view.place[2] - 1.2) for view in each.views)]
        self.landmarks = [mark for mark in footage.landmarks if mark.storey == storey]
        frames = np.arange(slates[0].cut.start, slates[-1].cut.end + 1)
        stays = {name: runs(self._is_here(footage.ground(name, frames))) for name in footage.routes}
        self.routes = {name: [frames[slice(*run)] for run in each] for name, each in stays.items() if len(each)}
        ways = [footage.routes[name][run] for name, each in self.routes.items() for run in each]
        points = np.vstack([*ways, *(view.place[:2] for slate in self.slates or slates for view in slate.views)])
        action = shapely.multipoints(points).envelope.buffer(3)
        near = [mark.outline.intersection(action) for mark in self.landmarks]
        drawings = drawings_among(motion.prop for motion in footage.plan.props)
        self.chalk = [each for each in drawings if each.size.at(slates[-1].cut.end)[0] > 0.5]
        self.props = {name: at for name, at in footage.props.items() if all(name != each.name for each in drawings)}
        self.props = {name: at for name, at in self.props.items() if self._is_here(at[2] - 0.5)}
        props = [place[:2] for place in self.props.values() if action.contains(shapely.Point(place[:2]))]
        chalked = (shapely.Point(each.centre[:2]).buffer(each.radius).envelope for each in self.chalk)
        near += [outline.intersection(action) for outline in chalked]
        points = np.vstack([points, shapely.get_coordinates(near), *props])
        low, high = points.min(axis=0), points.max(axis=0)
        self.middle, self.scale = (low + high) / 2, float(((_MAP - 30) / np.maximum(high - low, 4)).min())
        self.square = next((metres for metres in (1, 2, 5, 10, 50) if metres * self.scale > 5), 100)
        self.taken: list[shapely.Geometry] = []  # by symbols and labels

    def _is_here(self, z: ArrayLike) -> np.ndarray:
        return self.footage.storey_at(z) == self.storey

    def at(self, points: np.ndarray) -> np.ndarray:
        return (np.asarray(points)[..., :2] - self.middle) * (self.scale, -self.scale) + _MAP / 2 + (MARGIN, TOP)

    def draw(self) -> None:
        self._grid()
        for mark in self.landmarks:
            self._outline(mark.outline)
        for each in self.chalk:
            self._chalk(each)
        stations = self._stations()
        for view, frame, _ in stations:
            self._field(view, frame, 90 if len(stations) < 5 else 40)
        for slate in self.slates:
            self._track(slate)
        labels = [label for name, stays in self.routes.items() for each in stays for label in self._route(name, each)]
        for view, _, _ in stations:
            self._camera(view)
        for name, place in self.props.items():
            self._dot(self.at(np.array(place)), 1.2, INK, (245, 200, 60))
            labels.append((self.at(np.array(place)), label_of(name), 6.5, INK))
        for view, _, numbers in stations:
            self._label(self.at(view.place), ", ".join(numbers), 9, CAMERA, -_heading(view))
        # Of Chair and Chair.001, only one is labelled.
        by_size = sorted(self.landmarks, key=lambda mark: mark.outline.area)
        named = {label_of(mark.name): mark.outline for mark in by_size}
        for label in labels:
            self._label(*label)
        for name, outline in named.items():
            if (
                abs((spot := self.at(outline.representative_point().coords[0])) - self.at(self.middle)) < _MAP / 2
            ).all():
                self._label(spot, name, 6.5, GREY, centred=True)

    def _grid(self) -> None:
        self.paper.pen(_GRID, 0.15)
        step = self.square * self.scale
        first = (self.at(np.zeros(2)) - (MARGIN, TOP)) % step
        for x in np.arange(first[0], _MAP[0], step) + MARGIN:
            self.paper.line(x, TOP, x, BOTTOM)
        for y in np.arange(first[1], _MAP[1], step) + TOP:
            self.paper.line(MARGIN, y, MARGIN + _MAP[0], y)

    def _outline(self, outline: shapely.Geometry) -> None:
        for part in shapely.get_parts(outline.buffer(0.01, join_style="mitre").simplify(0.01)):
            rings = [self.at(shapely.get_coordinates(ring)) for ring in shapely.get_rings(part)]
            # One path out to each hole and back, so that a room's walls are filled and its floor is not.
            self.paper.pen(GREY, 0.25, _SET)
            self._shape(np.vstack([piece for ring in rings for piece in (ring, rings[0][:1])]), "F")
            for ring in rings:
                self._shape(ring, "D")

    def _chalk(self, drawing: Drawing) -> None:
        """As it is on the floor, so it needs no label."""
        (x, y), reach = self.at(np.array(drawing.centre)), drawing.radius * self.scale
        self.paper.pen(GREY, 0.4, GREY)
        if drawing.kind == GRID:
            for step in np.linspace(-reach, reach, 4):
                self.paper.line(x - reach, y + step, x + reach, y + step)
                self.paper.line(x + step, y - reach, x + step, y + reach)
        elif drawing.kind == "chalk cross":
            for rise in (reach, -reach):
                self.paper.line(x - reach, y - rise, x + reach, y + rise)
        else:
            self.paper.ellipse(x - reach, y - reach, 2 * reach, 2 * reach, "F" if drawing.kind == "chalk spot" else "D")

    def _stations(self) -> list[tuple[Viewpoint, int, list[str]]]:
        """Shots from one place and in one direction share a symbol."""
        stations: list[tuple[Viewpoint, int, list[str]]] = []
        for slate in self.slates:
            for card in [card for card in slate.cards if card.letter] or slate.cards[:1]:
                view = card.view
                same = (
                    numbers
                    for other, _, numbers in stations
                    if np.linalg.norm(self.at(view.place) - self.at(other.place)) < 3
                    and view.forward @ other.forward > 0.97
                )
                if (numbers := next(same, None)) is None:
                    stations.append((view, card.frame, numbers := []))
                numbers.append(f"{card.shot}·{card.letter}" if card.letter else card.shot)
        return stations

    def _field(self, view: Viewpoint, frame: int, longest: float) -> None:
        """As far as the actors that it faces. A camera that looks down shows its patch of floor."""
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / view.projection.diagonal()[:2] @ view.pose[:3, :2].T
        rays = view.forward + corners
        if view.lens and (rays[:, 2] < -0.5).all():
            ground = ground_near(self.footage.plan, view.place[:2])
            shape = self.at(view.place - rays * (view.place[2] - ground) / rays[:, 2:])
        else:
            start = self.at(view.place)
            ahead = [(self.at(way[frame]) - start) @ _heading(view) for way in self.footage.routes.values()]
            angles = np.linspace(-view.half_angle, view.half_angle, 9) + np.arctan2(*_heading(view)[::-1])
            reach = np.clip(max(ahead, default=0) + 0.5 * self.scale, 18, longest)
            shape = np.vstack([start, start + reach * np.column_stack([np.cos(angles), np.sin(angles)])])
        with self.paper.local_context(fill_opacity=0.05, stroke_opacity=0.45):
            self.paper.pen(CAMERA, 0.15, CAMERA)
            self._shape(shape, "DF")

    def _track(self, slate: Slate) -> None:
        way = self.at(np.array([view.place for view in slate.views]))
        if len(way) > 1:
            for _ in range(2):  # Cutting the corners between samples rounds it.
                cut = np.stack([0.75 * way[:-1] + 0.25 * way[1:], 0.25 * way[:-1] + 0.75 * way[1:]], axis=1)
                way = np.vstack([way[0], *cut, way[-1]])
            with self.paper.local_context():
                self.paper.set_dash_pattern(1.4, 1)
                self.paper.pen(CAMERA, 0.3)
                self.paper.polyline([*map(tuple, way.tolist())])
            self._arrowhead(shapely.LineString(way), 0.55, CAMERA)

    def _camera(self, view: Viewpoint) -> None:
        ahead, start = _heading(view), self.at(view.place)
        body = np.array([[0.6, 1.4], [-1.2, 0.5], [-1.2, 1.5], [-5, 1.5]])
        body = np.vstack([body, body[::-1] * (1, -1)]) @ np.array([ahead, ahead[::-1] * (-1, 1)]) + start
        self.paper.pen(PAPER, 0.2, CAMERA)
        self._shape(body, "DF")
        self.taken.append(shapely.Polygon(body))

    def _route(self, name: str, frames: np.ndarray) -> list[tuple[np.ndarray, str, float, Ink]]:
        """Draws it, with a dot wherever a panel catches the actor on the way. Returns the labels that it needs."""
        ink, points = ink_of(self.footage, name), self.at(self.footage.routes[name][frames])
        labels = [(points[0], self.footage.billed(name), 8.0, ink)]
        if self.footage.travelled(name, frames[0], frames[-1]) > 0.3:
            way = shapely.LineString(points).simplify(0.08)
            # Each is thinner than the one before, so that a follower's does not hide the leader's.
            self.paper.pen(ink, 0.45 + 0.75 * (1 - list(self.routes).index(name) / max(len(self.routes) - 1, 1)))
            self.taken.append(way)
            self.paper.polyline([*way.coords])
            for share in np.linspace(1, 0, int(way.length / 70) + 1, endpoint=False):
                self._arrowhead(way, share, ink)
            dotted = [points[0]]
            for card in (
                card for slate in self.slates for card in slate.cards if card.is_beat and card.frame in frames
            ):
                spot = self.at(self.footage.routes[name][card.frame])
                if min(np.linalg.norm(spot - other) for other in dotted) > 4:
                    self._dot(spot, 0.8, ink, PAPER)
                    dotted.append(spot)
                    labels.append((spot, card.label, 6, ink))
        self._dot(points[0], 2, PAPER, ink)
        return labels

    def _arrowhead(self, way: shapely.LineString, share: float, ink: Ink) -> None:
        if way.length > 6:
            tail, tip = (np.array(way.interpolate(share * way.length - back).coords[0]) for back in (3.2, 0))
            across = (tip - tail)[::-1] * (-0.45, 0.45)
            self.paper.pen(ink, 0.1, ink)
            self._shape(np.array([tail + across, tip + 0.2 * (tip - tail), tail - across]), "DF")

    def _dot(self, spot: np.ndarray, radius: float, ink: Ink, fill: Ink) -> None:
        self.paper.pen(ink, 0.3, fill)
        self.paper.ellipse(spot[0] - radius, spot[1] - radius, 2 * radius, 2 * radius, "DF")
        self.taken.append(shapely.Point(spot).buffer(radius))

    def _shape(self, points: np.ndarray, style: str) -> None:
        self.paper.polygon([*map(tuple, points.tolist())], style=style)

    def _label(
        self,
        spot: np.ndarray,
        words: str,
        points: float,
        ink: Ink,
        side: np.ndarray | None = None,
        centred: bool = False,
    ) -> None:
        """In the nearest free place round `spot`, trying `side` first."""
        words = self.paper.shortened(words, points, 45)
        half = np.array([self.paper.measure(words, points, bold=True) / 2 + 0.3, 0.18 * points])
        turns = np.radians([0, 45, -45, 90, -90, 135, -135, 180]) + (
            -np.pi / 2 if side is None else np.arctan2(*side[::-1])
        )
        ways = np.column_stack([np.cos(turns), np.sin(turns)])
        gaps = (1.4, 2.6, 5, 8) if side is None else (5.6, 8, 11)
        middles = np.vstack([*[spot] * centred, *(spot + ways * (half + gap) for gap in gaps)])
        boxes = shapely.box(*(middles - half).T, *(middles + half).T)
        crowding = shapely.intersects(boxes[:, None], np.array(self.taken, dtype=object)).sum(axis=1)
        best = int((crowding + 9 * (abs(middles - self.at(self.middle)) + half > _MAP / 2).any(axis=1)).argmin())
        self.taken.append(boxes[best])
        x, y = middles[best] - half
        self.paper.put(x, y, words, points, ink, width=2 * half[0], height=2 * half[1], align="C", bold=True)


def _heading(view: Viewpoint) -> np.ndarray:
    """On the page. Looking straight down, it is the top of the picture."""
    flat = (view.forward if abs(view.forward[2]) < 0.99 else view.pose[:3, 1])[:2] * (1, -1)
    return flat / np.linalg.norm(flat)


def _key(paper: Paper, footage: Footage, slates: Sequence[Slate], square: int) -> None:
    y = TOP
    paper.put(_KEY_LEFT, y, "CAMERAS", 7, GREY, bold=True)
    y += 5
    for slate in slates:
        paper.pen(RULE, 0.2)
        paper.line(_KEY_LEFT, y, _KEY_LEFT + _KEY_WIDTH, y)
        paper.put(_KEY_LEFT, y + 1, slate.cut.number, 10, CAMERA, bold=True)
        facts = "  ·  ".join(filter(None, (slate.size, slate.lens, slate.move)))
        for row, (words, ink) in enumerate(((slate.angle, INK), (facts, GREY))):
            paper.put(_KEY_LEFT + 8, y + 0.8 + 3.5 * row, paper.shortened(words, 7.5, _KEY_WIDTH - 3), 7.5, ink)
        y += 9
    paper.put(_KEY_LEFT, y + 4, "CAST", 7, GREY, bold=True)
    for index, name in enumerate(list(footage.routes)[:16]):  # All are named on the plan itself.
        x, top = _KEY_LEFT + index % 2 * _KEY_WIDTH / 2, y + 9 + index // 2 * 4.5
        paper.pen(PAPER, 0.1, ink_of(footage, name))
        paper.ellipse(x, top + 0.5, 3, 3, "F")
        paper.put(x + 4.5, top, paper.shortened(footage.billed(name), 7.5, _KEY_WIDTH / 2 - 4), 7.5)
    notes = (f"A square is {square} m. +X is right, +Y is up.", "A large dot is a start; a small one is a panel.")
    for row, note in enumerate((*notes, "A dashed line is a camera move, from A to B.")):
        paper.put(_KEY_LEFT, BOTTOM - 11 + 3.6 * row, note, 7, GREY)
