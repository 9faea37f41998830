"""The user's corrections to a clip, kept in NAME.clip.toml beside NAME.bvh."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...base import files, limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, read_toml, refuse_newer
from ..clip import Kind
from ..importing.bvh import Bvh

FORMAT = 1
_KINDS = ("gait", "loop", "once")
_FRAME = (
    f"a frame number, from 1 to {limits.FRAMES}",
    lambda value: type(value) is int and 1 <= value <= limits.FRAMES,
)
_FIELDS = {
    "kind": ('"gait", "loop" or "once"', lambda value: value in _KINDS),
    "first": _FRAME,
    "last": _FRAME,
    "fps": ("from 1 to 1000 frames a second", lambda value: type(value) in (int, float) and 1 <= value <= 1000),
}


@dataclass(frozen=True)
class Settings:
    """Whatever is None is worked out from the clip."""

    kind: Kind | None = None
    first: int | None = None  # The file's frames, counted from 1.
    last: int | None = None
    fps: float | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def check(self, path: Path) -> None:
        for name, value in self.given().items():
            wanted, is_valid = _FIELDS[name]
            if not is_valid(value):
                raise DirectorError(f"{name} must be {wanted}", path)

    def timed(self, bvh: Bvh) -> Bvh:
        return replace(bvh, frame_time=1 / self.fps) if self.fps else bvh

    def frames(self, bvh: Bvh) -> tuple[int, int] | None:
        if self.first is None and self.last is None:
            return None
        first, last = self.first or 1, self.last or len(bvh.values)
        if not first < last <= len(bvh.values):
            cause = f"it cannot be trimmed to frames {first} to {last}: it runs from 1 to {len(bvh.values)}"
            raise DirectorError(cause, bvh.path)
        return first, last


def settings_file(clip: Path) -> Path:
    return clip.with_suffix(".clip.toml")


def read_settings(clip: Path) -> Settings:
    if not (path := settings_file(clip)).exists():
        return Settings()
    document = read_toml(path, FORMAT, "a clip's settings")
    if isinstance(kind := document.get("kind"), str):
        document["kind"] = key_of(kind)
    if unknown := sorted(document.keys() - _FIELDS.keys()):
        raise DirectorError(f"“{unknown[0]}” is not one of {', '.join(_FIELDS)}", path)
    (settings := Settings(**document)).check(path)
    return settings


def write_settings(clip: Path, settings: Settings) -> None:
    """Comments on lines of their own are kept. A file in a newer format is left as it is."""
    if (path := settings_file(clip)).exists():
        refuse_newer(path, FORMAT)
    old = files.read_text(path).splitlines() if path.exists() else []
    lines = [line for line in old if line.lstrip().startswith("#")] + [f"format = {FORMAT}"]
    lines += [f'{name} = "{v}"' if name == "kind" else f"{name} = {v}" for name, v in settings.given().items()]
    with files.written_whole(path) as draft:
        draft.write_text("\n".join([*lines, ""]), encoding="utf-8")
