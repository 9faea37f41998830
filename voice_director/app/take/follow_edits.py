"""Keeps the animation following the animator's edits to the take's text, its marks and the set."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...base.errors import DirectorError
from ...direction.take import standing
from ...language.script import parse_script
from ...stage.data import take_texts
from ...stage.data.recordings import part_namesakes
from ...stage.edits.handles import dragged, fingerprint
from ...stage.keying.fix_layer import tend_fixes
from ..journal.keeping import journal
from ..state.scene_flags import STAGED
from ..state.session import Part, part
from ..state.status import status
from .apply_renames import mend
from .background_undo import background_undo
from .open_take import open_take
from .playback import playback


class _Seen(Part):
    """Fingerprints of the take and the set."""

    last = failed = ""

    def drop_stale(self) -> None:
        self.last = self.failed = ""


_seen = part(_Seen)


def catch_up_once_still(scene: bpy.types.Scene) -> None:
    """Only if nothing has changed since the last call, so as not to chase a slider or half a word."""
    before, _seen().last = _seen().last, fingerprint(scene)
    if _seen().last == before and bpy.context.mode != "EDIT_MESH":
        catch_up(scene)


def catch_up(scene: bpy.types.Scene) -> None:
    """Plays the take again if its text, its marks or the set have changed. A mistake in them is reported once."""
    take_texts.part_copied_scenes()
    part_namesakes(scene)
    if (text := take_texts.current(scene)) is None or (now := fingerprint(scene)) == _seen().failed:
        return
    tend_fixes(scene)
    try:
        # A file from the command line has no fingerprint yet, and is taken to be as it was made.
        if (staged := scene.get(STAGED, now)) != now:
            follow_edits(scene, text_changed=staged.split()[0] != now.split()[0])
            if _seen().failed:
                _seen().failed = ""
                status().messages.clear()
        else:
            open_take().meet(scene)
    except DirectorError as error:
        _seen().failed = now
        journal().keep(scene, text)  # What was typed is worth keeping, mistake and all.
        status().messages.clear()
        status().tell("error", error)


def follow_edits(scene: bpy.types.Scene, text_changed: bool) -> None:
    """Brings the animation into line with the take's text and the set, as they now are."""
    if (text := take_texts.current(scene)) is None:
        return
    playback().abandon()
    with background_undo().step(scene, "Follow edit"), _selection_kept(scene.view_layers[0]):
        for note in mend(scene):
            status().tell("note", note)
        take = parse_script(text.as_string(), open_take().grammar(scene), text.name, stored=True)
        if moved := {} if text_changed else dragged(scene, standing(take.directions)):
            open_take().edit(scene, moved)
        else:
            open_take().rewrite(scene, open_take().as_typed(scene, text), text, is_an_edit=True)


@contextmanager
def _selection_kept(layer: bpy.types.ViewLayer) -> Iterator[None]:
    """By name, because a box that has been moved is made anew."""
    selected, active = layer.objects.selected.keys(), layer.objects.active and layer.objects.active.name
    yield
    layer.update()
    for thing in filter(None, map(layer.objects.get, selected)):
        thing.select_set(True, view_layer=layer)
    if active and layer.objects.active is None:
        layer.objects.active = layer.objects.get(active)
