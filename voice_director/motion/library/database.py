"""Cleans every downloaded clip once, on the mannequin, and keeps the result in one file."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...base import files
from ...base.errors import DirectorError
from ...maths import curves, rotation
from ..cleaning.conditioning import captured_clip
from ..clip import Clip
from ..entry import Entry
from ..graph.steps import RATE, Graph, graph_of
from ..skeleton import MANNEQUIN
from .capture import read_capture
from .catalogue import CAPTURE, FOOTWORK
from .handedness import left_handed

_VERSION = 1  # Numbered anew when clips are cleaned differently.
_ARRAYS = ("rotations", "hips", "root", "contacts")
_KEPT = 4  # files, one for each set of clips in use

Sources = Mapping[str, tuple[Path, Entry]]


@dataclass(frozen=True, eq=False)
class Database:
    clips: dict[str, Clip]  # by verb
    footwork: tuple[Clip, ...]  # those of the graph, each followed by its mirror image
    graph: Graph | None
    notes: tuple[str, ...]  # of files that are damaged


_loaded: dict[Path, Database] = {}


def database_of(verbs: Sources, footwork: Sources) -> Database:
    path = path_for(verbs, footwork)
    if path not in _loaded:
        try:
            found = load(path)
        except Exception:  # A damaged file raises all sorts.
            found = _built(verbs, footwork)
            with suppress(DirectorError, OSError):  # With nowhere to keep it, it is built again next time.
                _save(found, path)
        _loaded[path] = found
        for old in [*_loaded][:-_KEPT]:
            del _loaded[old]
    return _loaded[path]


def path_for(verbs: Sources, footwork: Sources) -> Path:
    stats = [(name, path, path.stat()) for name, (path, _) in (*verbs.items(), *footwork.items())]
    marks = [(name, str(path), each.st_size, each.st_mtime_ns) for name, path, each in stats]
    digest = hashlib.sha256(repr((_VERSION, _catalogues(), marks)).encode()).hexdigest()[:24]
    return files.downloads_folder() / "database" / f"{digest}.npz"


def load(path: Path) -> Database:
    with np.load(path) as file:
        arrays = dict(file)
    index, clips = json.loads(arrays["index"].item()), []
    ends = np.cumsum([each.pop("samples") for each in index["clips"]], dtype=int)
    for own, first, end in zip(index["clips"], [0, *ends], ends, strict=False):
        parts = {name: arrays[name][first:end] for name in _ARRAYS}
        clips.append(Clip(**own | {"joints": tuple(own["joints"])}, body=MANNEQUIN, **parts))
    graph = Graph(*(arrays["graph " + each.name] for each in fields(Graph))) if "graph end" in arrays else None
    count = len(index["verbs"])
    return Database(dict(zip(index["verbs"], clips, strict=False)), tuple(clips[count:]), graph, tuple(index["notes"]))


@lru_cache(maxsize=1)
def _catalogues() -> str:
    return files.read_text(CAPTURE) + files.read_text(FOOTWORK)


def _built(verbs: Sources, footwork: Sources) -> Database:
    notes: dict[Path, str] = {}

    def cleaned(sources: Sources) -> dict[str, Clip]:
        found = {}
        for name, (path, entry) in sources.items():
            try:
                found[name] = captured_clip(read_capture(path, entry), entry, MANNEQUIN)
            except DirectorError as error:
                notes[path] = f"{path.name} is damaged ({error.cause}), so built-in motion plays in its place."
        return found

    clips, steps = cleaned(verbs), map(_at_the_graphs_rate, cleaned(footwork).values())
    both = tuple(replace(each, hand="right") for clip in steps for each in (clip, left_handed(clip)))
    return Database(clips, both, graph_of(both) if both else None, tuple(notes.values()))


def _at_the_graphs_rate(clip: Clip) -> Clip:
    count = int(clip.duration * RATE)
    at = np.arange(count + 1) / RATE / clip.duration * (len(clip.hips) - 1)
    return replace(
        clip,
        duration=count / RATE,
        rotations=rotation.unit(curves.sample(clip.rotations, at)),
        hips=curves.sample(clip.hips, at),
        root=curves.sample(clip.root, at),
        contacts=clip.contacts[np.rint(at).astype(int)],
    )


def _save(database: Database, path: Path) -> None:
    clips = [*database.clips.values(), *database.footwork]
    plain = ("verb", "kind", "source", "duration", "events", "joints", "label")
    about = [{name: getattr(clip, name) for name in plain} | {"samples": len(clip.hips)} for clip in clips]
    arrays = {name: np.concatenate([getattr(clip, name) for clip in clips]) for name in _ARRAYS if clips}
    arrays |= {"graph " + name: each for name, each in vars(database.graph).items()} if database.graph else {}
    arrays["index"] = np.array(json.dumps({"verbs": [*database.clips], "clips": about, "notes": database.notes}))
    with files.written_whole(path) as draft:
        np.savez(draft, **arrays)
    for old in sorted(path.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-_KEPT]:
        old.unlink()
