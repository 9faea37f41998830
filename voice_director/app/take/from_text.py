"""From a take's text to a production. Nothing here writes to the scene."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Say
from ...direction.take import Take, casting_of, is_saved, standing
from ...language.script import parse_script, with_recordings
from ...plan.plan import Plan
from ...stage.data import take_texts
from ...stage.data.recordings import located, owned
from ...stage.set.survey import survey
from ..production import Production, grammar_for
from ..state import preferences
from ..voicing import dubbing_for


def begun(
    scene: bpy.types.Scene, script: str, text: bpy.types.Text | None, earlier: Production | None = None
) -> tuple[Production, Take]:
    """A production that has been given none of the take's directions yet, or those that it shares with an `earlier`.

    That was made in the same set.
    """
    library, name = preferences.library(), text.name if text else None
    if earlier:
        take = parse_script(script, earlier.set_grammar, name, stored=True)
        if production := earlier.rewound(_standing(take), library.up_to(take.clips)):
            return production, take
    scenery = survey(scene)
    take = parse_script(script, grammar_for(scenery, library), name, stored=True)
    if take.first_frame not in (None, scenery.first_frame):
        scenery = survey(scene, take.first_frame)
    return Production(scenery, library.up_to(take.clips) if take.directions else library, take), take


def _standing(take: Take) -> Take:
    return replace(take, directions=tuple(standing(take.directions)), casting=casting_of(take))


def played(production: Production, take: Take, text: bpy.types.Text | None) -> tuple[Plan, list[str]]:
    """Gives the production the take's directions that it has not had. Also returns the notes on any that are new."""
    try:
        directions, notes = standing(take.directions), []
        for direction in directions[len(production.take.directions) :]:
            told = production.direct(located(direction, preferences.lines_folder()))
            notes += [each for each in told if not production.about(each, direction).stored]
        return production.preview().plan(), notes
    except DirectorError as error:
        raise DirectorError(error.cause, error.file or (text.name if text else None), error.line) from None


def with_voices(
    production: Production, take: Take, script: str, text: bpy.types.Text | None, retyped: Container[int]
) -> tuple[str, list[str]]:
    """The script with sound for the lines that are new or changed, and the notes."""
    typed = standing(take.directions)
    given = len(production.take.directions)
    old = [owned(each, preferences.lines_folder()) for each in typed[given:]]
    said = {index: each.act.text for index, each in enumerate(old) if isinstance(each.act, Say)}
    if (captions := take_texts.captions(text) if text else None) is None:
        captions = set(said.values() if is_saved(take) else ())
    dubbing = dubbing_for(production)
    new = dubbing.voiced(old, lambda index: given + index in retyped or said[index] not in captions)
    names = {
        given + index: each.act.recording and Path(each.act.recording).name
        for index, each in enumerate(new)
        if isinstance(each.act, Say) and (each is not old[index] or Path(each.act.recording or "").is_file())
    }
    changed = {index: name for index, name in names.items() if name != getattr(typed[index].act, "recording", None)}
    return with_recordings(script, take.directions, changed), [note for _, note in dubbing.notes]
