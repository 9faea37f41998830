"""Which clip plays each verb: the user's own, else a downloaded one, else the built-in one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from ...base.errors import DirectorError
from ...direction.take import CLIP_SETS
from ...verbs.qualities import qualities_of
from ...verbs.records import RECORDS, all_verbs, gives_way, posture_graph, read_records, verb_named
from ...verbs.verb import CARRY, RUN, WALK, Verb
from ..cleaning.conditioning import authored_clip, captured_clip, on_body
from ..cleaning.events import found_events
from ..clip import Clip
from ..entry import Entry
from ..graph.steps import Graph
from ..importing.bvh import Bvh, read_bvh
from ..skeleton import JOINTS, MANNEQUIN, Body
from .capture import best_set, catalogued, found_files, missing_from
from .catalogue import BUILT_IN, read_catalogue
from .clip_settings import Settings, read_settings, settings_file
from .database import Database, database_of
from .derived_clips import derivation
from .expressive import gait_styles, in_qualities, varied
from .manner_styles import MANNERS, Style, read_styles
from .manners import in_manner, takes_a_manner
from .own_files import own_files
from .record_checks import check_records
from .solid_body import with_arms_outside

TAUGHT = " (taught)"  # after a name that a built-in clip has too
_PACES = ("fast", "slowly")
CMU_NAME = re.compile(r"\d+ \d+")  # Such a file is one of the database's, and names no verb.


def fingerprint(folders: Sequence[Path]) -> frozenset[tuple[Path, int, int]]:
    """Changes when a file that a library of these folders could play is added, removed or rewritten."""
    own = [path for each in own_files(folders).values() for path in (each.bvh, settings_file(each.named))]
    paths = [*own, *found_files(folders).values()]
    return frozenset((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.is_file())


@cache
def _replaceable() -> set[str]:
    """The built-in clips that one of the user's stands in for. One with the name of any other is its own verb."""
    verbs, graph = [verb for verb in all_verbs().values() if verb.teachable], posture_graph()
    postures = {name for verb in verbs for name in verb.ends_in}
    found = {clip for verb in verbs for clip in (*verb.clips, verb.travelling_clip, verb.partner_clip) if clip}
    found |= {f"{verb.name} {pace}" for verb in verbs for pace in _PACES} | {graph.postures[p].clip for p in postures}
    found |= {each.clip for each in graph.changes if {each.start.name, each.end.name} <= postures}
    return found | {CARRY, *all_verbs()}


class Library:
    """Files are listed at once and read when first played. Where several folders name the same verb, the first wins.

    `capture` is whether to play downloaded clips, or the last of the sets of them that may play.
    """

    def __init__(self, folders: Path | Sequence[Path] | None = None, capture: bool | str = True) -> None:
        self._folders = [folders] if isinstance(folders, Path) else folders or ()
        self._built_in = read_catalogue(BUILT_IN)
        check_records(read_records(RECORDS), self._built_in)
        self._taught = {verb: path for verb, path in own_files(self._folders).items() if not CMU_NAME.fullmatch(verb)}
        self._found = found_files(self._folders) if capture else {}
        best = best_set(self._found)
        self.clip_set = min(best, capture, key=CLIP_SETS.index) if isinstance(capture, str) else best
        # Someone else's fast walk would not match the user's walk.
        outdone = {f"{verb} {pace}" for verb in self._taught for pace in _PACES}
        self._parts = self._built_in.keys() - _replaceable()
        self.taught = tuple(self._taught)
        self.verbs = tuple(sorted(({*self._built_in} - outdone) | {*self.taught}))
        self._styles = read_styles(MANNERS)
        self.manners = tuple(self._styles)
        self._clips: dict[tuple[str, Body, str | None, int], Clip] = {}
        self._footwork: dict[tuple[Clip, Body], Clip] = {}
        self._earlier: dict[str, Library] = {}

    @property
    def uses_capture(self) -> bool:
        return self.clip_set != CLIP_SETS[0]

    def up_to(self, clip_set: str | None) -> "Library":
        """As it was for a take that was made with that set."""
        if clip_set is None or CLIP_SETS.index(clip_set) >= CLIP_SETS.index(self.clip_set):
            return self
        return self._earlier.get(clip_set) or self._earlier.setdefault(clip_set, Library(self._folders, clip_set))

    @cached_property
    def database(self) -> Database:
        sets = CLIP_SETS[1 : CLIP_SETS.index(self.clip_set) + 1]
        verbs, footwork = (
            {name: (self._found[e.file], e) for name, e in each.items() if e.since in sets and e.file in self._found}
            for each in catalogued()
        )
        missing = [name for each in sets for name in missing_from(each, self._found)]
        notes = [f"{name} is missing, so built-in motion plays in its place." for name in missing]
        if len(missing) > 3:
            notes = [f"{missing[0]} and {len(missing) - 1} more clips are missing; `fetch` gets them."]
        found = database_of(verbs, footwork) if sets else Database({}, (), None, ())
        return replace(found, notes=(*notes, *found.notes))

    @cached_property
    def graph(self) -> Graph | None:
        return self.database.graph if {WALK, RUN}.isdisjoint(self._taught) else None

    def footwork(self, clip: Clip, body: Body) -> Clip:
        """One of the database's."""
        if (clip, body) not in self._footwork:
            self._footwork[clip, body] = on_body(clip, body)
        return self._footwork[clip, body]

    def has(self, verb: str) -> bool:
        return verb in self.verbs

    def verb(self, name: str) -> Verb:
        """The record that applies. A taught clip is a plain gesture, unless it stands in for a teachable verb's."""
        if name in self._taught and name in self._parts:
            return Verb(name, clips=(name + TAUGHT,))
        return Verb(name) if name in self._taught and gives_way(name) else verb_named(name)

    def clip(self, verb: str, body: Body, manner: str | None = None, variation: int = 0) -> Clip:
        """The user's own clips are never varied."""
        if (key := (verb, body, manner, variation)) not in self._clips:
            if variation:
                clip = self.clip(verb, body, manner)
                clip = clip if clip.taught else varied(clip, variation)
            else:
                clip = self._in_manner(self.clip(verb, body), manner) if manner else self._load(verb, body)
            self._clips[key] = clip if clip.taught or clip.goes or clip.kind == "layer" else with_arms_outside(clip)
        return self._clips[key]

    def _in_manner(self, plain: Clip, manner: str) -> Clip:
        qualities = qualities_of(manner)
        if takes_a_manner(plain):
            return in_manner(plain, manner, self._styles.get(manner) or gait_styles(qualities, self._styles))
        return in_qualities(
            plain, manner, qualities, self._styles[qualities.mood]["standing"] if qualities.mood else Style()
        )

    def _load(self, verb: str, body: Body) -> Clip:
        if verb.endswith(TAUGHT) or (verb in self._taught and verb not in self._parts):
            path, named = self._taught[verb := verb.removesuffix(TAUGHT)]
            return self.own_clip(verb, replace(read_bvh(path), path=named), read_settings(named), body)
        if not self.has(verb):
            if (made := derivation(verb)) and verb in posture_graph().clips:
                return made[1](self.clip(made[0], body))
            raise DirectorError(f"no clip plays “{verb}”; put {verb.replace(' ', '_')}.bvh in the library folder")
        if captured := self.database.clips.get(verb):
            return replace(on_body(captured, body), joints=self._built_in[verb].joints)
        return self._built_in_clip(verb, body)

    def _built_in_clip(self, verb: str, body: Body) -> Clip:
        entry = self._built_in[verb]
        return authored_clip(read_bvh(BUILT_IN.with_suffix("") / entry.file), entry, body)

    def own_clip(self, verb: str, bvh: Bvh, settings: Settings, body: Body) -> Clip:
        """How a file would play that verb, whether or not it is in the library."""
        settings.check(bvh.path)
        known = None if gives_way(verb) or verb in self._parts else self._built_in.get(verb)
        if known and settings.kind not in (None, known.kind):
            raise DirectorError(f"“{verb}” is always of the kind “{known.kind}”, not “{settings.kind}”", bvh.path)
        kind, joints = (known.kind, known.joints) if known else (settings.kind, JOINTS)
        entry = Entry(verb, bvh.path.name, kind, joints=joints, frames=settings.frames(bvh))
        clip = replace(captured_clip(settings.timed(bvh), entry, body, doubts_rate=not settings.fps), taught=True)
        if known and known.events:
            return replace(clip, events=found_events(clip, like=self._built_in_clip(verb, MANNEQUIN)))
        return clip
