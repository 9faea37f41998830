"""A take being directed in a scene: the planner, the stage and the script, kept in step."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import bpy

from ..base.errors import DirectorError
from ..direction.acts import Control, Direction, Say, Select
from ..direction.revising.identity import Known, identified, keys_of
from ..direction.revising.sheet import Sheet
from ..direction.take import CLIP_SETS, Part, Take, casting_of, standing
from ..direction.written_clip import WrittenClip, check_amount, check_clip
from ..language.grammar.grammar import Grammar, load_grammar
from ..language.renaming import THING_FIELDS, names_used
from ..language.script import check_verb, write_script
from ..motion.library.library import Library
from ..plan.plan import Plan
from ..plan.sheets import places_of, sheet_of
from ..planning.planner import FIRST_ACTOR, SECOND_ACTOR, Planner
from ..planning.rehearsal import previewed
from ..stage.beats.following import Following
from ..stage.beats.ledger import Ledger, ledger_of
from ..stage.data import take_texts
from ..stage.data.recordings import pack_line, tidy_sounds
from ..stage.edits.identity import stamp
from ..stage.keying.fix_layer import tend_fixes
from ..stage.staging import check_plan, stage_plan
from ..world.scenery import Scenery
from .checkpoints import still_good, with_checkpoint

_ACTION = Direction(Control("action"))


def grammar_for(scenery: Scenery, library: Library, parts: Iterable[Part] = ()) -> Grammar:
    things = [name for thing in scenery.things for name in (thing.name, *thing.inner)]
    things += [prop.name for prop in scenery.props]
    actors = [*scenery.roles, *scenery.unfit, *(each.name for each in parts)]
    return load_grammar(actors, library.taught, things=list(dict.fromkeys(things)))


def portable(direction: Direction) -> Direction:
    """Recordings are packed into the file, so a stored take names them without their folders."""
    if isinstance(direction.act, Say) and direction.act.recording:
        return replace(direction, act=replace(direction.act, recording=Path(direction.act.recording).name))
    return direction


class Production:
    """Holds no Blender data, which an undo or a file load would make stale."""

    def __init__(self, scenery: Scenery, library: Library, take: Take) -> None:
        """Of `take`, only the header and the casting count here: its directions are given through `direct`."""
        self.take = replace(take, directions=(), written=(), set_aside=(), clips=library.clip_set)
        self._clip_notes = [*library.database.notes]
        if take.clips and CLIP_SETS.index(take.clips) > CLIP_SETS.index(library.clip_set):
            self._clip_notes.append("This take was made with downloaded clips. Others play until you fetch those.")
        self.grammar = self.set_grammar = grammar_for(scenery, library, take.parts)  # before any written clip
        first_frame = scenery.first_frame if take.first_frame is None else take.first_frame
        self.planner = Planner(
            replace(scenery, first_frame=first_frame), library, take.seed, casting_of(take), take.parts
        )
        casting = self.planner.casting
        self.take = replace(self.take, casting=tuple(casting.players.items()))
        self.cast = [*map(casting.player, (FIRST_ACTOR, SECOND_ACTOR)), *scenery.roles]
        self.staging_notes: list[str] = []  # from the last `stage`
        self._staged: Plan | None = None
        self._stamped = 0  # how many directions have had the things that they name stamped
        self._taught, self._library = library.taught, library
        self.known: Known = ()  # the lasting numbers of the first directions; the others are new
        self.learn(take.written)
        self._checkpoints, self._played = with_checkpoint((), 0, self.planner), 0

    def rewound(self, take: Take, library: Library) -> "Production | None":
        """A twin that has been given as many of `take`'s first directions as are unchanged. None, if that is no use."""
        own = self.take
        is_alike = (take.seed, take.first_frame, take.parts, take.written) == (
            own.seed,
            own.first_frame,
            own.parts,
            own.written,
        )
        if not (is_alike and library is self._library and casting_of(take) == own.casting and take.directions):
            return None
        if not (checkpoints := still_good(self._checkpoints, own.directions, take.directions)):
            return None
        twin, played = copy(self), checkpoints[-1].played
        given = take.directions[: [*places_of(take.directions), len(take.directions)][played]]
        twin.planner, twin.take = checkpoints[-1].planner.resumed(given, self.planner), replace(own, directions=given)
        twin._checkpoints, twin._played, twin._stamped = checkpoints, played, min(self._stamped, len(given))
        return twin

    def forget_staging(self) -> None:
        self._staged, self._stamped = None, 0

    def learn(self, clips: Iterable[WrittenClip]) -> None:
        """Adds written clips to the take's header, all or none. One that it has already is passed over."""
        written = {clip.verb: clip for clip in self.take.written}
        for clip in clips:
            if written.setdefault(clip.verb, clip) != clip:
                raise DirectorError(f'the take already has another clip "{clip.verb}"; give this one another name')
        if not (new := list(written.values())[len(self.take.written) :]):
            return
        check_amount(len(written), sum(clip.key_count for clip in written.values()))
        for clip in new:
            check_clip(clip)
        grammar = self.grammar.extended(verbs=[clip.verb for clip in new])
        for verb in (clip.verb for clip in new):
            check_verb(verb, grammar)
            if verb in self._taught and any(getattr(each.act, "verb", None) == verb for each in self.take.directions):
                raise DirectorError(f'the take already plays "{verb}" from the library; give this clip another name')
        self.planner.learn(new)
        self._checkpoints = ()
        self.take, self.grammar = replace(self.take, written=tuple(written.values())), grammar

    def direct(self, direction: Direction) -> tuple[str, ...]:
        """Returns what was done instead, wherever it could not be obeyed to the letter."""
        self.planner.direct(direction)
        self.take = replace(self.take, directions=(*self.take.directions, direction))
        self._played += not direction.is_a_note
        if not (self.planner.awaits_action or direction.is_a_note or isinstance(direction.act, Select)):
            self._checkpoints = with_checkpoint(self._checkpoints, self._played, self.planner)
        return self.planner.notes

    def play(self, script: Iterable[Direction]) -> list[tuple[int | None, str]]:
        """Directs a whole script, whose end implies "action". Returns the notes, each with its line."""
        notes = [(self.about(note, each).line, note) for each in standing(script) for note in self.direct(each)]
        if self.planner.awaits_action:
            notes += [(self.about(note, _ACTION).line, note) for note in self.direct(_ACTION)]
        return notes

    def about(self, note: str, given: Direction) -> Direction:
        return self.planner.about(note) or given

    def following(self, scene: bpy.types.Scene, plan: Plan) -> Following:
        """Changes nothing in the scene."""
        directions, ledger = self.take.directions, ledger_of(scene)
        if len(self.known) != len(directions):
            settled = [*(number for number, _ in self.known), *[None] * len(directions)][: len(directions)]
            self.identify(directions, ledger, settled if self.known else None)
        return Following(scene, plan, self.first_frame(scene), directions, self.known)

    def identify(self, directions: Sequence[Direction], ledger: Ledger, settled: Sequence[int | None] | None) -> None:
        numbers = identified(directions, ledger.known or self.known, ledger.gone, settled)
        self.known = tuple(zip(numbers, keys_of(directions), strict=True))

    def sheet(self, plan: Plan) -> Sheet:
        return sheet_of(plan, self.take.directions, self.planner.casting.players)

    def fork(self) -> "Production":
        """A twin to try directions on, leaving this one as it is."""
        twin = copy(self)
        twin.planner = copy(self.planner)
        return twin

    def preview(self, action_at: float | None = None) -> Planner:
        """With whatever is still blocked played, as "action" would play it."""
        return previewed(self.planner, action_at)

    def first_frame(self, scene: bpy.types.Scene) -> int:
        """The scene's frame for the plan's frame 0."""
        return scene.frame_start if self.take.first_frame is None else self.take.first_frame

    def check(self, scene: bpy.types.Scene, plan: Plan) -> None:
        """Raises what `stage` is known to, but before anything has changed."""
        check_plan(scene, plan, self._staged)

    def stage(self, scene: bpy.types.Scene, plan: Plan | None = None, afresh: bool = False) -> Plan:
        """`afresh` is for when the scene may not hold the plan that was staged last."""
        first_frame = self.first_frame(scene)
        self.take = replace(self.take, first_frame=first_frame)
        following = self.following(scene, plan or self.preview().plan())
        following.apply()
        self.staging_notes = stage_plan(scene, plan := following.plan, first_frame, None if afresh else self._staged)
        tend_fixes(scene)
        if self._staged is None:
            self.staging_notes = [*self._clip_notes, *self.planner.casting.notes, *self.staging_notes]
        used = (
            name for each in self.take.directions[self._stamped :] for name in names_used(each, THING_FIELDS).values()
        )
        stamp(map(scene.objects.get, used))
        self._staged, self._stamped = plan, len(self.take.directions)
        return plan

    def script(self) -> str:
        return write_script(replace(self.take, directions=tuple(map(portable, self.take.directions))), self.grammar)

    def store_other(self, directions: Sequence[Direction], grammar: Grammar) -> str:
        """A take that does not play, under this one's header and with its recordings. Returns its name."""
        for direction in directions:
            pack_line(direction)
        take = replace(self.take, directions=tuple(map(portable, directions)))
        (text := take_texts.new()).from_string(write_script(take, grammar))
        return text.name

    def store(self, scene: bpy.types.Scene) -> None:
        """As a new take, beside any that the file has."""
        take_texts.make_current(scene, text := take_texts.new())
        text.from_string(self.script())
        take_texts.note_captions(text, self.take.directions)
        tidy_sounds()
