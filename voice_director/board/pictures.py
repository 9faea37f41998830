"""A panel's picture with its arrows, and the folder of them as PNG files."""

import re
import zlib
from itertools import count
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..base.delivering import is_protected
from .cards import Card, Ink

_SEAL = "Voice Director panel"
_FINER = 3  # Pillow draws jagged edges, so shapes are drawn larger and reduced.
_WHITE, _BLACK = (255, 255, 255), (24, 26, 30)


def drawn_on(still: Path, card: Card) -> Image.Image:
    with Image.open(still) as file:
        picture = file.convert("RGB")
    unit = (picture.width * picture.height) ** 0.5 / 100
    for ink, points in card.arrows:
        arrow = _arrow(points * picture.size, unit)
        _fill(picture, arrow.buffer(0.35 * unit, join_style="mitre", mitre_limit=3), _WHITE)
        _fill(picture, arrow, ink)
    if card.letter:
        pen = ImageDraw.Draw(picture)
        pen.rectangle((2 * unit, 2 * unit, 10 * unit, 10 * unit), _BLACK, _WHITE, max(round(0.3 * unit), 1))
        pen.text(
            (6 * unit, 6 * unit), card.letter, _WHITE, ImageFont.load_default(6 * unit), "mm", stroke_width=0.1 * unit
        )
    return picture


def _arrow(points: np.ndarray, unit: float) -> shapely.Geometry:
    way = shapely.LineString(points)
    head = min(5 * unit, 0.55 * way.length)
    gone = np.linspace(0, way.length - head, 24)
    spine = shapely.get_coordinates(shapely.line_interpolate_point(way, gone))
    along = points[-1] - spine[-1]
    across = along[::-1] * (-0.55, 0.55)
    shaft = shapely.LineString([*spine, spine[-1] + 0.2 * along]).buffer(0.19 * head, cap_style="flat")
    return shaft.union(shapely.multipoints([spine[-1] + across, points[-1], spine[-1] - across]).convex_hull)


def _fill(picture: Image.Image, shape: shapely.Geometry, ink: Ink) -> None:
    left, top, right, bottom = np.floor(shape.bounds).astype(int).tolist()
    mask = Image.new("L", ((right - left + 2) * _FINER, (bottom - top + 2) * _FINER))
    for polygon in shapely.get_parts(shape):
        for index, ring in enumerate(shapely.get_rings(polygon)):
            corners = (shapely.get_coordinates(ring) - (left, top)) * _FINER
            ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), 0 if index else 255)
    picture.paste(ink, (left, top), mask.reduce(_FINER))


class PanelFolder:
    """Panels are written to `drafts`, under names that in the folder are free or are our earlier panels'.

    Each is sealed with its own name and pixels. So one that the user has renamed or drawn on is theirs, and stays.
    """

    def __init__(self, folder: Path, drafts: Path) -> None:
        self._folder, self._drafts = folder, drafts
        self._added: list[Path] = []
        self._earlier = [path for path in folder.glob("panel-*.png") if not is_protected(path) and _is_sealed(path)]

    def add(self, card: Card, picture: Image.Image) -> None:
        scene = re.sub(r"[^\w.-]", "_", f"_scene-{card.scene}") * bool(card.scene)
        stem = f"panel-{len(self._added) + 1:03}{scene}_shot-{card.shot:0>2}{card.letter}"
        paths = (self._folder / f"{stem}{f'_{copy}' * (copy > 1)}.png" for copy in count(1))
        name = next(path for path in paths if path in self._earlier or not (path.exists() or path.is_symlink())).name
        notes = PngInfo()
        notes.add_text(_SEAL, _seal(name, picture))
        notes.add_text("Title", "  ".join(filter(None, (card.label, card.size, card.lens, card.timecode))))
        notes.add_text("Description", "\n".join([card.action, *(f"{who}: {said}" for who, _, said in card.lines)]))
        picture.save(self._drafts / name, pnginfo=notes, compress_level=1)
        self._added.append(self._folder / name)

    def remove_stale(self) -> None:
        for stale in set(self._earlier) - set(self._added):
            stale.unlink(missing_ok=True)


def _seal(name: str, picture: Image.Image) -> str:
    return f"{name} {zlib.crc32(picture.tobytes()):08x}"


def _is_sealed(path: Path) -> bool:
    try:
        with Image.open(path) as picture:
            return _SEAL in picture.info and picture.info[_SEAL] == _seal(path.name, picture)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):  # Whatever it is, it is not ours.
        return False
