"""Teaching, correcting and forgetting the clips of the user's library, with the open take kept in step."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Perform
from ...language.grammar.grammar import load_grammar
from ...language.grammar.spoken_names import said
from ...motion.clip import Clip
from ...motion.importing.bvh import bvh_text
from ...motion.library import teaching
from ...motion.library.clip_settings import Settings
from ...motion.library.library import Library
from ...motion.library.own_files import FOR_BLENDER, files_of, word_of
from ...stage.data import take_texts
from ...stage.rigs.action_reading import action_as_bvh
from ...stage.rigs.clip_files import clips_in
from ...stage.set.scene_names import names_in
from ...verbs.records import all_verbs, gives_way
from ..converting import word_for
from ..state import preferences
from ..state.status import status
from ..take.follow_edits import follow_edits
from ..take.open_take import open_take

_PLAYS = {"gait": "a travelling stride", "loop": "a loop", "once": "played once", "layer": "a layer"}


def teach_file(scene: bpy.types.Scene, path: Path, typed: str, settings: Settings, replace: bool) -> str:
    word = _free_word(scene, typed.strip() or word_of(path), replace)
    text, *others = clips_in(path).values() if path.suffix.lower() in FOR_BLENDER else [bvh_text(path)]
    if others:
        raise DirectorError("it has several clips: import it and teach each Action, or put it in a Clip Folder", path)
    return _taught(scene, teaching.teach(preferences.taught_folder(), word, text, path, settings))


def teach_action(
    scene: bpy.types.Scene, action: str, armature: str, typed: str, settings: Settings, replace: bool
) -> str:
    if (chosen := bpy.data.actions.get(action)) is None:
        raise DirectorError(f"there is no action “{action}”" if action else "choose an action")
    rig = bpy.data.objects.get(armature)
    if armature and (rig is None or rig.type != "ARMATURE"):
        raise DirectorError(f"there is no armature “{armature}”")
    word = _free_word(scene, typed.strip() or word_for(action), replace)
    text = action_as_bvh(chosen, rig, scene.render.fps / scene.render.fps_base)
    return _taught(scene, teaching.teach(preferences.taught_folder(), word, text, Path(action), settings))


def clip_paths(folder: Path, names: Sequence[str]) -> list[Path]:
    """Those named, or else all in the folder."""
    if names:
        return [folder / name for name in names]
    if not (found := files_of(folder, (".bvh", *FOR_BLENDER))):
        raise DirectorError("there is no BVH, FBX or glTF file in this folder", folder)
    return found


def adjust(scene: bpy.types.Scene, word: str, settings: Settings) -> str:
    return _taught(scene, teaching.adjust(preferences.taught_folder(), word, settings))


def forget(scene: bpy.types.Scene, word: str) -> str:
    others = Library(preferences.clip_folders())
    if _is_played(word) and not others.has(word):
        raise DirectorError(f"the take plays “{word}”; remove that direction before forgetting the clip")
    kept = teaching.forget(preferences.taught_folder(), word)
    _follow(scene, word)
    return f"“{word}” is forgotten. Its file is now {kept}"


def _free_word(scene: bpy.types.Scene, typed: str, replace: bool) -> str:
    word, library = teaching.plain_word(typed), preferences.library()
    is_built_in = not gives_way(word) and (Library(capture=False).has(word) or word in all_verbs())
    if is_built_in or word in library.taught:
        if not replace:
            has = "has a clip already" if word in library.taught else "is a direction already, with a clip of its own"
            raise DirectorError(f"“{word}” {has}; choose another word, or tick Replace")
        return word
    # Building a grammar for every file of a folder would be slow, so the last one built serves.
    grammar = status().spoken or load_grammar()
    rules = grammar.spoken_book
    words = said(rules, word)
    phrases = grammar.parse_typed(word) or grammar.parse_spoken(words) or ()
    meant = [phrase.act for phrase in phrases if not phrase.gives_way]
    selects = words in (said(rules, name) for name in names_in(scene).actors)
    opening = grammar.after(grammar.start, words[0]) if words else None
    if meant not in ([], [Perform(word)]) or selects or (opening and grammar.opens_line(opening)):
        raise DirectorError(f"“{word}” is a direction already; choose another word")
    fillers = (*rules.openers, *rules.closers, *(each for links in rules.links.values() for each in links))
    if not words or words in fillers or not grammar.hesitations.isdisjoint(words):
        raise DirectorError(f"“{word}” cannot be said as a direction; choose another word")
    return word


def _taught(scene: bpy.types.Scene, clip: Clip) -> str:
    _follow(scene, clip.verb)
    pace = f" at {clip.speed:.1f} m/s" if clip.kind == "gait" else ""
    return f"“{clip.verb}” is taught: {clip.duration:.1f} s, {_PLAYS[clip.kind]}{pace}"


def _is_played(word: str) -> bool:
    performances = plan.actors.values() if (plan := status().plan) else ()
    directions = cached.take.directions if (cached := open_take().cached) else ()
    return any(strip.clip.verb == word for each in performances for strip in (*each.strips, *each.layers)) or any(
        isinstance(each.act, Perform) and each.act.verb == word for each in directions
    )


def _follow(scene: bpy.types.Scene, word: str) -> None:
    """A take that plays the word is staged again. Any other scene is left exactly as it is."""
    status().names_wanted = True
    if take_texts.current(scene) and _is_played(word):
        follow_edits(scene, text_changed=True)
    else:
        open_take().forget()
