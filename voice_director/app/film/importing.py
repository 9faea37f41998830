"""A screenplay into the open file: a Blender scene and a take for each of its scenes that is new or has changed."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

import bpy

from ...base import limits
from ...base.errors import DirectorError
from ...direction.acts import Direction, Note
from ...direction.nouns import words_of
from ...direction.take import Part, Take, read_header
from ...language.grammar.grammar import load_grammar
from ...language.source_comments import with_lines_moved
from ...motion.library.library import Library
from ...plan.plan import Plan
from ...planning.planner import Planner
from ...screenplay.blocking import blocked
from ...screenplay.cast_list import parts_in
from ...screenplay.files.document import Scene, chosen
from ...screenplay.files.opening import read_screenplay
from ...screenplay.plain_set import plain_set
from ...screenplay.steps import Reading, read_scenes, voice_over
from ...stage.data import take_texts
from ...stage.data.recordings import owned
from ...stage.edits.handles import fingerprint, stage_marks
from ...stage.film import film_scenes, shared_sets
from ...stage.film.film_scenes import Entry
from ...stage.keying.removing import remove_object
from ...stage.rendering.stills import Progress
from ...stage.set.linked_characters import bring_in_characters
from ...stage.set.members import layers_of, set_pieces
from ...stage.set.scene_names import names_in
from ...stage.set.survey import startup_cube, survey
from ..production import Production
from ..scratch_voices import Dubbing
from ..state.scene_flags import STAGED

_Steps = Generator[Progress, None, None]


@dataclass
class FilmImport:
    """`home` is the scene that is open: the user's set, an empty one, or a scene of an earlier draft."""

    path: Path
    numbers: str
    home: bpy.types.Scene
    library: Library
    dubbing: Callable[[Production], Dubbing]
    lines: Path  # where recordings are kept while it works
    note: Callable[[str, int | None], None]
    on_staged: Callable[[bpy.types.Scene, Production, Plan], None] = lambda *_: None
    staged: list[str] = field(default_factory=list)  # the scenes' numbers
    wanted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def steps(self) -> _Steps:
        """Closing it keeps the scenes that are finished."""
        play = read_screenplay(self.path)
        wanted, parts = chosen(play, self.numbers), parts_in(play, self.path)
        self.wanted = [each.number for each in wanted]
        self._title, self._order = play.title, {scene.number: at for at, scene in enumerate(play.scenes)}
        self._model = self._users_set()
        for text in bring_in_characters(self._model) if self._model else ():
            self.note(text, None)
        self._scenery = survey(self._model or self.home)
        things = names_in(self._model).things if self._model else ()
        self._readings = [*read_scenes(play.scenes, load_grammar(parts, self.library.taught, things=things))]
        self._numbers = _numbered(parts)
        replaced, deleted = _paired(self._keep_the_unchanged(play.scenes), play.scenes, self.kept)
        for written in (each for each in play.scenes if each.number in replaced):
            self._enter(replaced[written.number], written, is_its_draft=False)
        to_do = [each for each in self._readings if each.scene.number in {*self.wanted} - {*self.kept}]
        for done, reading in enumerate(to_do):
            scene = shared_sets.scene_like(self._model or self.home, "Staging")
            try:
                for _ in self._stage(scene, reading):
                    yield Progress(done, len(to_do), "Staging scene")
            except BaseException:
                _discard(scene)
                raise
            self._retire([replaced[reading.scene.number]] if reading.scene.number in replaced else [])
            self._enter(scene, reading.scene)
            self.on_staged(scene, *self._made)
            self.staged.append(reading.scene.number)
        self._retire(deleted)

    def _users_set(self) -> bpy.types.Scene | None:
        source = film_scenes.set_of(self.home) or self.home
        is_a_scene = isinstance(source, bpy.types.Scene)
        self._has_a_set = is_a_scene and any(each != startup_cube(source) for each in set_pieces(source))
        return source if is_a_scene and (self._has_a_set or names_in(source).actors) else None

    def _keep_the_unchanged(self, scenes: Sequence[Scene]) -> list[tuple[bpy.types.Scene, Entry]]:
        """Returns the others."""
        earlier = film_scenes.film_scenes()
        for written in scenes:
            alike = sorted(
                (e for e in earlier if e[1].digest == written.digest), key=lambda e: e[1].number != written.number
            )
            if alike:
                earlier.remove(alike[0])
                scene, entry = alike[0]
                if (text := take_texts.current(scene)) and entry.lines != _lines_of(written):
                    moved = dict(zip(entry.lines, _lines_of(written), strict=False))
                    text.from_string(with_lines_moved(text.as_string(), moved))
                self._enter(scene, written)
                self.kept.append(written.number)
        return earlier

    def _retire(self, scenes: Sequence[bpy.types.Scene]) -> None:
        for scene in scenes:
            film_scenes.leave(scene)
            scene.name = f"Earlier {scene.name}"
            if text := take_texts.current(scene):
                text.name = f"Earlier {text.name}"
                take_texts.make_current(scene, text)
            self.note(f'"{scene.name}" is no longer in the film. It is kept, with your work on it.', None)

    def _enter(self, scene: bpy.types.Scene, written: Scene, is_its_draft: bool = True) -> None:
        """One that is of an earlier draft only takes its place in the film."""
        number, was = written.number, film_scenes.entry_of(scene)
        entry = Entry(self._title, self._order[number], number, written.heading, written.digest, _lines_of(written))
        film_scenes.enter(
            scene, entry._replace(digest=was.digest, lines=was.lines) if was and not is_its_draft else entry
        )
        if not (was and was.number == number) and (text := take_texts.current(scene)):
            scene.name, text.name = f"{number:0>2} {written.heading}"[:50], f"Scene {number}"
            take_texts.make_current(scene, text)

    def _stage(self, scene: bpy.types.Scene, reading: Reading) -> Generator[None, None, None]:
        if len(reading.present) + len(reading.voices) > limits.ACTORS:
            raise DirectorError(
                f"this scene has more than the limit of {limits.ACTORS} parts", self.path, reading.scene.line
            )
        casting = self._dress(scene, reading)
        unseen = reading.voices or ["Nobody"] * (not reading.present)
        parts = [Part(name, self._numbers.get(name, 1), name in unseen) for name in (*reading.present, *unseen)]
        take = Take(seed=self._order[reading.scene.number], casting=casting, parts=tuple(parts))
        scenery, directions = survey(scene), list[Direction]()
        try:
            for more in blocked(
                reading, Planner(scenery, self.library, take.seed, casting, parts), not self._has_a_set
            ):
                directions += more
                yield
            production = Production(scenery, self.library, take)
            dubbing = self.dubbing(production)
            for start in range(0, len(directions), 12):
                for direction in dubbing.voiced(directions[start : start + 12], lambda _: True):
                    for text in production.direct(owned(direction, self.lines)):
                        self.note(
                            text, production.about(text, direction).written_on or _line_near(production.take.directions)
                        )
                yield
        except DirectorError as error:
            raise DirectorError(error.cause, self.path, error.line or reading.scene.line) from None
        for _, text in dict.fromkeys(dubbing.notes):
            self.note(text, reading.scene.line)
        for direction in directions:
            if isinstance(direction.act, Note):
                self.note(f"not staged: {direction.act.text}", direction.written_on)
        plan = production.stage(scene)
        for text in production.staging_notes:
            self.note(text, None)
        production.store(scene)
        settle(scene, production, plan)
        self._made = production, plan

    def _dress(self, scene: bpy.types.Scene, reading: Reading) -> tuple[tuple[str, str], ...]:
        """Gives it its set, and the user's rigs that it needs. Returns who plays whom."""
        players = {
            part: rig for part in reading.present if (rig := _rig_for(part, [*self._scenery.roles], self._numbers))
        }
        rigs = {name: name in players.values() for name in (*self._scenery.roles, *self._scenery.unfit)}
        names = {}
        if self._model:
            rigs = {
                name: is_in
                for name, is_in in rigs.items()
                if name in self._scenery.roles or "metarig" in self._scenery.unfit[name]
            }
            names = shared_sets.furnish(scene, self._model.collection, shared_sets.movable_in(self._scenery), rigs)
            shared_sets.exclude_as_in(layers_of(self._model)[0].layer_collection, layers_of(scene)[0].layer_collection)
        if not self._has_a_set:
            place = _place_of(reading.scene)
            source = shared_sets.build_set(place, plain_set([e for e in self._readings if _place_of(e.scene) == place]))
            movable = [each.name for each in source.objects if re.match("Door|Chair", each.name)]
            shared_sets.furnish(scene, source, movable, {})
        film_scenes.remember_set(scene, self._model or source)
        return tuple((part, names[rig]) for part, rig in players.items())


def settle(scene: bpy.types.Scene, production: Production, plan: Plan) -> None:
    """Gives it its marks, and notes what it was made from, so that it follows a set that is moved in another scene."""
    stage_marks(scene, production.take.directions, plan)
    scene[STAGED] = fingerprint(scene)


def _numbered(parts: Sequence[str]) -> dict[str, int]:
    """A part keeps the number that it had in an earlier draft."""
    texts = filter(None, (take_texts.current(scene) for scene, _ in film_scenes.film_scenes()))
    numbers: dict[str, int] = {}
    for text in texts:
        header = [line for line in text.as_string().splitlines() if line.startswith("#! part:")]
        numbers |= {
            each.name.removesuffix(voice_over("")): each.number for each in read_header(header, text.name).parts
        }
    for name in parts:
        numbers.setdefault(name, max(numbers.values(), default=0) + 1)
    return numbers | {voice_over(name): number for name, number in numbers.items()}


def _rig_for(part: str, rigs: Sequence[str], parts: Sequence[str] | dict[str, int]) -> str | None:
    """`Mother`, `mother_rig` and `RIG-Mother.001` all play her, unless the name is another part's."""
    words, others = words_of(part), {words_of(each) for each in parts}
    fitting = [rig for rig in rigs if f" {words} " in f" {words_of(rig)} "]
    fitting = [
        rig for rig in fitting if not any(f" {o} " in f" {words_of(rig)} " and len(o) > len(words) for o in others)
    ]
    return min(fitting, key=len, default=None)


def _place_of(scene: Scene) -> str:
    return scene.location + " (outside)" * scene.is_outdoors


def _lines_of(scene: Scene) -> list[int]:
    return [scene.line, *(each.line for each in scene.passages)]


def _paired(
    earlier: Sequence[tuple[bpy.types.Scene, Entry]], scenes: Sequence[Scene], kept: Sequence[str]
) -> tuple[dict[str, bpy.types.Scene], list[bpy.types.Scene]]:
    """Each changed scene's earlier draft, by its new number; and those that have none."""
    left, pairs = list(earlier), dict[str, bpy.types.Scene]()
    for likeness in (attrgetter("heading", "number"), attrgetter("heading"), attrgetter("number")):
        for written in (each for each in scenes if each.number not in (*kept, *pairs)):
            if found := next((each for each in left if likeness(each[1]) == likeness(written)), None):
                left.remove(found)
                pairs[written.number] = found[0]
    return pairs, [scene for scene, _ in left]


def _line_near(directions: Sequence[Direction]) -> int | None:
    return next((each.written_on for each in reversed(directions) if each.written_on), None)


def _discard(scene: bpy.types.Scene) -> None:
    for thing in [each for each in scene.objects if len(each.users_collection) == 1 and len(each.users_scene) == 1]:
        remove_object(thing)
    bpy.data.scenes.remove(scene)
