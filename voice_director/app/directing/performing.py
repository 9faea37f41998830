"""The rules of Live and Block in a scene, with what the viewport adds: views, messages, undo steps and playback."""

import re
from collections.abc import Sequence

import bpy

from ...base.sequences import shared_start
from ...direction import live_and_block as rules
from ...direction import notes
from ...direction.acts import (
    Amend,
    CameraAct,
    Cast,
    Control,
    Cover,
    Direction,
    Retime,
    Revise,
    TakeNumber,
)
from ...direction.take import split_at_takes, standing
from .. import viewports
from ..output.rendering import renderer
from ..state import companions
from ..state.scene_flags import mode, set_mode
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback
from .recasting import recast
from .scene_recorder import SceneRecorder, add
from .switching_takes import go_to_take, undo_reset


def perform(scene: bpy.types.Scene, direction: Direction) -> None:
    act = direction.act
    with open_take().held(scene) as production:
        earlier = production.take.directions
        play = rules.perform(SceneRecorder(scene), direction)
        now = open_take().production(scene).take.directions
    given = now[index := shared_start(earlier, now)]
    if mode(scene) == "Live" and (isinstance(act, CameraAct) or (_plays(given) and not any(map(_plays, earlier)))):
        viewports.show_camera(scene)
    viewports.push_undo(scene, re.sub(r"^@\S+ ", "", status().wordings[index]).capitalize()[:60])
    if given.hung and (shot := open_take().sheet().shot_at(playback().seconds(scene))):
        for stale in [each.text for each in status().messages if each.tone == "done"]:
            status().forget(stale)
        status().tell("done", f"Shot {shot.number} is now: {shot.description}.")
    if isinstance(act, Cover):
        status().tell("done", 'The take is cut into shots. Say "replay" to see them.')
    if play:
        _roll(scene, play)


def give_script(scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
    """Directions that mean just what they would in a script file, whatever the mode."""
    renderer().require_idle()
    for part in filter(None, split_at_takes(directions)):
        if isinstance(first := part[0].act, TakeNumber):
            go_to_take(scene, first.number)
            del part[0]
        if part:
            _give_to_take(scene, part)


def _give_to_take(scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
    playback().cut(scene) if viewports.is_playing(scene) else playback().settle(scene)
    for act in (each.act for each in directions if isinstance(each.act, Cast)):
        recast(scene, act)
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


def block_it_out(scene: bpy.types.Scene) -> None:
    open_take().production(scene)
    rules.block(SceneRecorder(scene))
    viewports.push_undo(scene, "Block it out")


def go_live(scene: bpy.types.Scene) -> None:
    if open_take().production(scene).planner.awaits_action:
        status().tell("note", 'What is blocked waits for "action".')
    set_mode(scene, "Live")
    viewports.show_camera(scene)


def action(scene: bpy.types.Scene) -> None:
    recorder, companion = SceneRecorder(scene), companions.present()
    if companion.awaits_action and not viewports.window_of(scene):
        give_script(scene, [Direction(Control("action"))])
        return recorder.go_to(recorder.planner.seconds)
    if (play := rules.action(recorder)) is None:
        return status().tell("note", 'Nothing is blocked yet. Give directions, or say "replay".')
    if play.start is None:
        viewports.show_camera(scene)
        return _roll(scene, play)
    viewports.push_undo(scene, "Action")
    if not viewports.window_of(scene):
        return recorder.go_to(recorder.planner.seconds)  # as if it had played
    _roll(scene, play)
    companion.action(scene)
    if not companion.watches_pointer:  # A camera that follows the actor would move the floor under the pointer.
        viewports.show_camera(scene)


def undo(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    if not undo_reset(scene):
        open_take().production(scene)
        wordings = status().wordings
        undone = rules.undo(SceneRecorder(scene))
        status().tell(
            "done", f"Took back: {undone[1].source or wordings[undone[0]]}" if undone else "Took back the last note."
        )
    viewports.push_undo(scene, "Scratch that")


def retime(scene: bpy.types.Scene, to: Retime) -> None:
    index = rules.retime(SceneRecorder(scene), to)
    status().tell("done", f"Now: {status().wordings[index]}")
    viewports.push_undo(scene, "Retime")


def amend(scene: bpy.types.Scene, to: Amend) -> None:
    play, grammar = rules.amend(SceneRecorder(scene), to), open_take().grammar(scene)
    wording = grammar.wording(to.act or to.was.act, len(to.was.marks))
    status().tell("done", f"{'Now' if to.act else 'Took back'}: {wording}")
    viewports.push_undo(scene, "Correction")
    if play:
        _roll(scene, play)


def revise(scene: bpy.types.Scene, note: Revise) -> None:
    status().tell("done", notes.revise(SceneRecorder(scene), note))
    viewports.show_camera(scene)
    if note.how != "go to":
        viewports.push_undo(scene, "Note")


def back_to_one(scene: bpy.types.Scene) -> None:
    rules.back_to_one(SceneRecorder(scene))


def replay(scene: bpy.types.Scene) -> None:
    play = rules.replay(recorder := SceneRecorder(scene))
    viewports.show_camera(scene)
    recorder.go_to(play.start or 0)  # even with no window to play in
    _roll(scene, play._replace(start=None))


def start_recording(scene: bpy.types.Scene) -> None:
    rules.start_recording(SceneRecorder(scene))
    viewports.push_undo(scene, "Start recording")


def end_recording(scene: bpy.types.Scene) -> None:
    rules.end_recording(SceneRecorder(scene))
    viewports.push_undo(scene, "End recording")


def _roll(scene: bpy.types.Scene, play: rules.Play) -> None:
    start, stop = (None if seconds is None else playback().frame(scene, seconds) for seconds in play)
    playback().roll(scene, start, stop)
