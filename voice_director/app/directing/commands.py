"""What a direction does in the viewport, however it was given: the rules of Live and Block, and the take's commands."""

import re
from collections.abc import Sequence
from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...direction.acts import (
    ActorAct,
    Called,
    CameraAct,
    CameraMove,
    Cast,
    Control,
    Cover,
    Direction,
    MovingShot,
    Retime,
    Select,
    SetAct,
    TakeNumber,
    Zoom,
)
from ...direction.take import Take, check_format, last_given, last_retimed, set_of, standing, with_casting
from ...direction.written_clip import WrittenClip
from ...language.script import write_script
from ...stage.data import take_texts
from ...stage.set.furnishing import hide_startup_cube
from .. import viewports
from ..output.baking import bake_scene
from ..output.rendering import renderer
from ..production import Production, portable
from ..state import companions
from ..state.scene_flags import is_recording, mode, set_mode
from ..state.status import status
from ..take.background_undo import background_undo
from ..take.open_take import open_take
from ..take.playback import playback
from .hand_edits import replant
from .recasting import recast

_BEFORE_RESET = "voice_director_before_reset"
_WHILE_RENDERING = ("cut", "replay", "save file", "open file", "render board", "render animatic", "cancel render")


def give(scene: bpy.types.Scene, direction: Direction) -> None:
    """One direction with no time of its own: it gets one from the mode."""
    act = direction.act
    if not (isinstance(act, Control) and act.command in _WHILE_RENDERING):
        renderer().require_idle()
    playback().settle(scene)
    if not isinstance(act, Called):
        background_undo().pay(scene)
    if isinstance(act, Called):
        companions.get().called(scene, direction)
    elif isinstance(act, TakeNumber):
        _go_to_take(scene, act.number)
    elif isinstance(act, Cast):
        _recast(scene, act)
    elif isinstance(act, Retime):
        _retime(scene, act)
    elif isinstance(act, Control):
        _COMMANDS[act.command](scene)
    else:
        with open_take().held(scene) as production:
            _perform(scene, production, direction)
    playback().keep_range(scene)


def give_script(scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
    """Directions that mean just what they would in a script file, whatever the mode."""
    renderer().require_idle()
    playback().cut(scene) if viewports.is_playing(scene) else playback().settle(scene)
    for act in (each.act for each in directions if isinstance(each.act, Cast)):
        _recast(scene, act)
    with open_take().held(scene) as production:
        planner, directions = production.planner, companions.get().played_out(scene, standing(directions))
        starts = [planner.seconds if each.at is None else each.at for each in directions if _plays(each)]
        add(scene, directions, scripted=True)
        blocked = open_take().production(scene).planner.awaits_action
    set_mode(scene, "Block" if blocked else "Live")
    viewports.push_undo(scene, "Script")
    if starts and not blocked:
        viewports.show_camera(scene)
        playback().roll(scene, playback().frame(scene, min(starts)))


def _plays(direction: Direction) -> bool:
    return direction.act == Control("action") or (direction.at is not None and not isinstance(direction.act, Control))


def _perform(scene: bpy.types.Scene, production: Production, direction: Direction) -> None:
    act, playing = direction.act, viewports.is_playing(scene)
    blocks = mode(scene) == "Block" or (bool(direction.marks) and not playing)
    first = not any(map(_plays, production.take.directions))
    timed = not blocks and isinstance(act, ActorAct | CameraAct | SetAct)
    direction = replace(direction, at=playback().seconds(scene) if timed else None)
    add(scene, [direction])
    companions.get().directed(direction)
    if blocks:
        _block(scene)
        _show_where_the_queue_starts(scene)
    elif isinstance(act, CameraAct) or (first and timed):
        viewports.show_camera(scene)
    viewports.push_undo(scene, re.sub(r"^@\S+ ", "", status().wordings[-1]).capitalize()[:60])
    if isinstance(act, Cover):
        status().tell("done", 'The take is cut into shots. Say "replay" to see them.')
    moves = isinstance(act, ActorAct | Zoom | CameraMove) or (isinstance(act, MovingShot) and act.kind == "panning")
    if timed and (moves or playing):
        playback().roll(scene)


def add(
    scene: bpy.types.Scene, directions: Sequence[Direction], scripted: bool = False, clips: Sequence[WrittenClip] = ()
) -> None:
    """To the take, with no undo step."""
    first = take_texts.current(scene) is None
    notes = open_take().add(
        scene, directions, lambda production: None if scripted else _action_time(scene, production), clips
    )
    if first and ready_for_takes(scene):
        notes = [note for note in notes if "goes through Cube;" not in note]
    for note in notes:
        status().tell("note", note)


def _recast(scene: bpy.types.Scene, cast: Cast) -> None:
    first = take_texts.current(scene) is None
    recast(scene, cast)
    if first:
        ready_for_takes(scene)
    viewports.push_undo(scene, f"Cast {cast.actor}"[:60])


def ready_for_takes(scene: bpy.types.Scene) -> bool:
    """Returns whether the default cube had to be hidden."""
    if scene.sync_mode == "NONE":
        scene.sync_mode = "AUDIO_SYNC"  # or a slow viewport would slow the actors, but not their lines
    if hidden := hide_startup_cube(scene):
        status().tell("note", "The default cube was in the way, and is hidden.")
    return hidden


def _action_time(scene: bpy.types.Scene, production: Production) -> float | None:
    """After all that there is; or at the playhead, if it has been taken back to where those in the queue are free."""
    planner, playhead = production.planner, playback().seconds(scene)
    if playhead < planner.seconds - 0.1 and planner.queue_is_free_from(playhead):
        return playhead
    latest = max((direction.at or 0 for direction in production.take.directions), default=0)
    return latest if latest > planner.seconds else None


def _queue_starts(scene: bpy.types.Scene) -> int:
    production = open_take().production(scene)
    at = _action_time(scene, production)
    return playback().frame(scene, production.planner.seconds if at is None else at)


def _show_where_the_queue_starts(scene: bpy.types.Scene) -> None:
    if scene.frame_current > (start := _queue_starts(scene)):
        scene.frame_set(start)


def _block(scene: bpy.types.Scene) -> None:
    if mode(scene) == "Live":
        playback().cut(scene)
        set_mode(scene, "Block")
        paths = [actor.root.samples for actor in plan.actors.values()] if (plan := status().plan) else []
        viewports.show_from_above(scene, [(x, y) for path in paths for x, y, _ in path[::12].tolist()])


def _block_it_out(scene: bpy.types.Scene) -> None:
    open_take().production(scene)
    _block(scene)
    viewports.push_undo(scene, "Block it out")


def _go_live(scene: bpy.types.Scene) -> None:
    if open_take().production(scene).planner.awaits_action:
        status().tell("note", 'What is blocked waits for "action".')
    set_mode(scene, "Live")
    viewports.show_camera(scene)


def _action(scene: bpy.types.Scene) -> None:
    production, companion = open_take().production(scene), companions.present()
    if companion.awaits_action and not viewports.window_of(scene):
        give_script(scene, [Direction(Control("action"))])
        return scene.frame_set(playback().frame(scene, open_take().production(scene).planner.seconds))
    if not production.planner.awaits_action and not companion.awaits_action:
        set_mode(scene, "Live")
        if status().plan and scene.frame_current < scene.frame_end and production.planner.seconds:
            viewports.show_camera(scene)
            return playback().roll(scene)
        return status().tell("note", 'Nothing is blocked yet. Give directions, or say "replay".')
    if production.planner.goes_on or companion.keeps_rolling:
        playback().cut(scene)
    start = _queue_starts(scene)
    add(scene, [Direction(Control("action"), at=_action_time(scene, open_take().production(scene)))])
    set_mode(scene, "Live")
    viewports.push_undo(scene, "Action")
    if viewports.window_of(scene):
        playback().roll(scene, start)
        companion.action(scene)
        if not companion.watches_pointer:  # A camera that follows the actor would move the floor under the pointer.
            viewports.show_camera(scene)
    else:
        scene.frame_set(playback().frame(scene, open_take().production(scene).planner.seconds))  # as if it had played


def _undo(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    text, directions = take_texts.current(scene), open_take().production(scene).take.directions
    if text and not directions and _BEFORE_RESET in text:
        open_take().rewrite(scene, text[_BEFORE_RESET], text)
        del text[_BEFORE_RESET]
        status().tell("done", "The take is back as it was.")
    elif not directions:
        raise DirectorError("there is nothing to take back")
    else:
        first = last_given(directions)
        wording, undone = status().wordings[first], directions[first]
        if isinstance(undone.act, Select):  # It stands for the phrase that set a companion going.
            undone = next((each for each in directions[first:] if each.source and each.at is not None), undone)
            wording = undone.source or wording
        open_take().edit(scene, dict.fromkeys(range(first, len(directions)), ()))
        status().tell("done", f"Took back: {wording}")
        if undone.at is not None:
            scene.frame_set(playback().frame(scene, undone.at))
        if open_take().production(scene).planner.awaits_action:
            _block(scene)
            _show_where_the_queue_starts(scene)
    viewports.push_undo(scene, "Scratch that")


def _retime(scene: bpy.types.Scene, to: Retime) -> None:
    playback().cut(scene)
    index, changed = last_retimed(open_take().production(scene).take.directions, to)
    open_take().edit(scene, {index: [changed]})
    status().tell("done", f"Now: {status().wordings[index]}")
    viewports.push_undo(scene, "Retime")


def _replay(scene: bpy.types.Scene) -> None:
    """The last recorded stretch, or else the whole take."""
    playback().cut(scene)
    start, end = 0.0, None
    for direction in open_take().production(scene).take.directions:
        if direction.act == Control("start recording"):
            start, end = direction.at or 0, None
        elif direction.act == Control("end recording"):
            end = direction.at
    if not status().plan:
        raise DirectorError("there is nothing to replay yet")
    viewports.show_camera(scene)
    scene.frame_set(playback().frame(scene, start))
    playback().roll(scene, stop_at=None if end is None else playback().frame(scene, end))


def _start_recording(scene: bpy.types.Scene) -> None:
    open_take().production(scene)
    add(scene, [Direction(Control("start recording"), at=playback().seconds(scene))])
    viewports.push_undo(scene, "Start recording")


def _end_recording(scene: bpy.types.Scene) -> None:
    if not is_recording(scene):
        raise DirectorError('nothing is being recorded; say "start recording" first')
    playback().cut(scene)
    add(scene, [Direction(Control("end recording"), at=playback().seconds(scene))])
    viewports.push_undo(scene, "End recording")


def _reset(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    if text := take_texts.current(scene):
        check_format(script := text.as_string(), text.name)
        open_take().rewrite(scene, with_casting("", status().casting.items()), text)
        text[_BEFORE_RESET] = script or text.get(_BEFORE_RESET, "")
        status().tell("done", 'The take is empty. "Undo" brings it back.')
    begin(scene, "Reset")


def _go_to_take(scene: bpy.types.Scene, number: int) -> None:
    """A new take keeps the set: its boxes, its props and where the actors start."""
    playback().cut(scene)
    if text := bpy.data.texts.get(take_texts.name_of(number)):
        open_take().rewrite(scene, text.as_string(), text)
    else:
        production = open_take().production(scene)
        the_set = tuple(map(portable, set_of(production.take.directions)))
        take = Take(the_set, seed=number - 1, first_frame=production.take.first_frame)
        take = replace(take, clips=production.take.clips if the_set else None, casting=production.take.casting)
        open_take().rewrite(scene, write_script(take, production.grammar), None, number)
    begin(scene, take_texts.name_of(number))


def begin(scene: bpy.types.Scene, message: str) -> None:
    """Goes to the start of a take that has just been made the scene's."""
    set_mode(scene, "Live")
    if open_take().production(scene).planner.awaits_action:
        _block(scene)
    scene.frame_set(scene.frame_start)
    viewports.push_undo(scene, message)


def _save_file(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    if bpy.data.filepath:
        viewports.call(scene, bpy.ops.wm.save_mainfile, "EXEC_DEFAULT")
        status().tell("done", f"Saved {bpy.path.basename(bpy.data.filepath)}.")
    else:
        viewports.call(scene, bpy.ops.wm.save_as_mainfile, "INVOKE_DEFAULT")


def _open_file(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    viewports.call(scene, bpy.ops.wm.open_mainfile, "INVOKE_DEFAULT")


_COMMANDS = {
    "action": _action,
    "cut": lambda scene: playback().cut(scene),
    "undo": _undo,
    "box finished": lambda scene: None,  # The pointer stops drawing boxes at any phrase.
    "block it out": _block_it_out,
    "go live": _go_live,
    "start recording": _start_recording,
    "end recording": _end_recording,
    "replay": _replay,
    "reset": _reset,
    "replant": replant,
    "save file": _save_file,
    "open file": _open_file,
    "bake": bake_scene,
    "render board": lambda scene: renderer().render(scene, "board"),
    "render animatic": lambda scene: renderer().render(scene, "animatic"),
    "cancel render": lambda scene: (
        renderer().cancel() if status().rendering else status().tell("note", "Nothing is rendering.")
    ),
}
