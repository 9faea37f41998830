"""Which clip plays each verb: the user's own, else CMU capture, else the built-in one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...base import files
from ...base.errors import DirectorError
from ...verbs.records import RECORDS, gives_way, posture_graph, read_records, verb_named
from ...verbs.verb import Verb
from ..cleaning.conditioning import authored_clip, captured_clip
from ..cleaning.events import found_events
from ..clip import Clip
from ..entry import Entry
from ..importing.bvh import Bvh, read_bvh
from ..skeleton import JOINTS, MANNEQUIN, Body
from .catalogue import BUILT_IN, CAPTURE, read_catalogue
from .clip_settings import Settings, read_settings, settings_file
from .derived_clips import derivation
from .manner_styles import MANNERS, read_styles
from .manners import in_manner, takes_a_manner
from .own_files import own_files, verb_of
from .record_checks import check_records

_PACES = ("fast", "slowly")
CMU_NAME = re.compile(r"\d+ \d+")  # Such a file is one of the database's, and names no verb.


def capture_folder() -> Path:
    """Where fetched capture is kept."""
    return files.downloads_folder() / "cmu"


def read_capture(path: Path, entry: Entry) -> Bvh:
    bvh = read_bvh(path)
    if len(bvh.values) != entry.total_frames:
        cause = f"it has {len(bvh.values)} frames, but CMU's {entry.file} has {entry.total_frames}"
        raise DirectorError(cause, path)
    return bvh


def fingerprint(folders: Sequence[Path], capture: bool) -> frozenset[tuple[Path, int, int]]:
    """Changes when a file that a library of these folders could play is added, removed or rewritten."""
    own = [path for each in own_files(folders).values() for path in (each.bvh, settings_file(each.named))]
    paths = [*own, *(capture_folder().glob("*.bvh") if capture else ())]
    return frozenset((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.is_file())


class Library:
    """Files are listed at once and read when first played. With `capture` false, CMU's files are passed over.

    Where several folders name the same verb, the first wins.
    """

    def __init__(self, folders: Path | Sequence[Path] | None = None, capture: bool = True) -> None:
        own = own_files([folders] if isinstance(folders, Path) else folders or ())
        self._built_in = read_catalogue(BUILT_IN)
        check_records(read_records(RECORDS), self._built_in)
        self._taught = {verb: path for verb, path in own.items() if not CMU_NAME.fullmatch(verb)}
        self._captured: dict[str, tuple[Path, Entry]] = {}
        if capture:
            for verb, entry in read_catalogue(CAPTURE).items():
                given = own.get(verb_of(Path(entry.file)))
                path = given.bvh if given else capture_folder() / entry.file
                if path.is_file():
                    self._captured[verb] = path, entry
        # Someone else's fast walk would not match the user's walk.
        outdone = {f"{verb} {pace}" for verb in self._taught for pace in _PACES}
        self.taught = tuple(self._taught)
        self.verbs = tuple(sorted(({*self._built_in, *self._captured} - outdone) | {*self.taught}))
        self.uses_capture = any(verb in self._captured and verb not in self._taught for verb in self.verbs)
        self._styles = read_styles(MANNERS)
        self.manners = tuple(self._styles)
        self._clips: dict[tuple[str, Body, str | None], Clip] = {}

    def has(self, verb: str) -> bool:
        return verb in self.verbs

    def verb(self, name: str) -> Verb:
        """The record that applies. A taught clip is a plain gesture, unless it stands in for a teachable verb's."""
        return Verb(name) if name in self._taught and gives_way(name) else verb_named(name)

    def clip(self, verb: str, body: Body, manner: str | None = None) -> Clip:
        """Gaits, hops and the idle take a manner. Any other verb gives its plain clip."""
        if (verb, body, manner) not in self._clips:
            clip = self._load(verb, body) if manner is None else self._in_manner(self.clip(verb, body), manner)
            self._clips[verb, body, manner] = clip
        return self._clips[verb, body, manner]

    def _in_manner(self, plain: Clip, manner: str) -> Clip:
        if manner not in self._styles:
            raise DirectorError(f"there is no manner “{manner}”; there are {', '.join(self.manners)}", MANNERS)
        return in_manner(plain, manner, self._styles[manner]) if takes_a_manner(plain) else plain

    def _load(self, verb: str, body: Body) -> Clip:
        if not self.has(verb):
            if (made := derivation(verb)) and verb in posture_graph().clips:
                return made[1](self.clip(made[0], body))
            raise DirectorError(f"no clip plays “{verb}”; put {verb.replace(' ', '_')}.bvh in the library folder")
        if verb in self._taught:
            path, named = self._taught[verb]
            return self.own_clip(verb, replace(read_bvh(path), path=named), read_settings(named), body)
        if verb in self._captured:
            path, entry = self._captured[verb]
            return captured_clip(read_capture(path, entry), entry, body)
        return self._built_in_clip(verb, body)

    def _built_in_clip(self, verb: str, body: Body) -> Clip:
        entry = self._built_in[verb]
        return authored_clip(read_bvh(BUILT_IN.with_suffix("") / entry.file), entry, body)

    def own_clip(self, verb: str, bvh: Bvh, settings: Settings, body: Body) -> Clip:
        """How a file would play that verb, whether or not it is in the library."""
        settings.check(bvh.path)
        known = None if gives_way(verb) else self._built_in.get(verb)
        if known and settings.kind not in (None, known.kind):
            raise DirectorError(f"“{verb}” is always of the kind “{known.kind}”, not “{settings.kind}”", bvh.path)
        kind, joints = (known.kind, known.joints) if known else (settings.kind, JOINTS)
        entry = Entry(verb, bvh.path.name, kind, joints=joints, frames=settings.frames(bvh))
        clip = replace(captured_clip(settings.timed(bvh), entry, body, doubts_rate=not settings.fps), taught=True)
        if known and known.events:
            return replace(clip, events=found_events(clip, like=self._built_in_clip(verb, MANNEQUIN)))
        return clip
