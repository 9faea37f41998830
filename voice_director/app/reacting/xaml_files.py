"""File > Import > XAML and File > Export > XAML."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Say
from ...language.script import write_script
from ...reactions.cueing import selecting
from ...reactions.lookout import role_of
from ...reactions.xaml.export import write_xaml
from ...reactions.xaml.player import load_xaml
from ...stage.data import take_texts
from ...stage.data.recordings import taken_in
from ...stage.set.survey import survey
from .. import viewports
from ..directing.scene_recorder import ready_for_takes
from ..directing.switching_takes import begin
from ..output.export import write_with_recordings
from ..output.rendering import renderer
from ..production import Production, portable
from ..state import preferences
from ..state.scene_flags import mode
from ..state.status import announced, status
from ..take.open_take import open_take
from ..take.playback import playback
from .at_once import performed
from .driver import Driver


def import_xaml(scene: bpy.types.Scene, path: Path, driver: Driver) -> None:
    """As a new take, for the selected actor. A file with a mistake in it changes nothing."""
    renderer().require_idle()
    playback().cut(scene)
    before, library = open_take().production(scene), preferences.library()
    actor = role_of(before.planner.selected[0], before.planner.casting)
    reactor = load_xaml(path, open_take().grammar(scene), library, actor)
    header = reactor.header
    if not header.directions:  # An exported take has its own.
        header = replace(header, casting=header.casting or before.take.casting)
    production = Production(survey(scene), library.up_to(header.clips), header)
    live = reactor.interactive and viewports.window_of(scene)
    first = take_texts.current(scene) is None
    with announced(f"Imported {path.name}"):
        for note in reactor.notes:
            status().tell("note", note)
        if header.directions:
            given = [taken_in(each, path.parent, preferences.lines_folder()) for each in header.directions]
        else:
            given = [selecting([actor], production.planner)] if live else [*performed(reactor, production).directions]
        take = replace(production.take, directions=tuple(map(portable, given)), written=reactor.clips)
        open_take().rewrite(scene, write_script(take, production.grammar.for_take(take)), None)
        if first:
            ready_for_takes(scene)
    begin(scene, "Import XAML")
    if live:
        driver.start(scene, reactor)
    elif mode(scene) == "Live":
        viewports.show_camera(scene)
        playback().roll(scene)


def export_xaml(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    production = open_take().production(scene)
    if take_texts.current(scene) is None:
        raise DirectorError("there is no take yet")
    write_as_xaml(path, scene, production)
    status().begin(f"Exported {path.name}")


def write_as_xaml(path: Path, scene: bpy.types.Scene, production: Production) -> None:
    take = replace(production.take, first_frame=production.first_frame(scene))

    def written(names: Mapping[str, str]) -> str:
        directions = (
            replace(each, act=replace(each.act, recording=names[each.act.recording]))
            if isinstance(each.act, Say) and each.act.recording
            else each
            for each in map(portable, take.directions)
        )
        return write_xaml(replace(take, directions=tuple(directions)), production.grammar)

    write_with_recordings(path, written, take.directions)
