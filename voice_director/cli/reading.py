"""The commands that only read: `check` and `hear`."""

import json
from pathlib import Path

from ..app.batch.sources import blamed_on, engine_for, is_xaml, mention, troupe_for
from ..app.converting import convert_clips
from ..base.sound_files import cut_short
from ..direction.acts import Direction
from ..language.dialect import Names
from ..language.grammar.grammar import Grammar, load_grammar
from ..language.listing import records_of
from ..language.reading.context import Context
from ..language.script import parse_script, read_script, write_direction
from ..motion.library.library import Library
from ..screenplay.files.opening import is_screenplay, read_screenplay
from .notes import note


def check(
    script: Path,
    scene: Path | None,
    library: Path | None,
    phrases: Path | None,
    language: str | None,
    as_json: bool = False,
    scenes: str = "",
) -> None:
    """Print each direction of a script or a screenplay in standard wording, or find the mistakes in XAML."""
    if is_screenplay(script):
        return _check_screenplay(script, _names(scene, library), scenes, as_json)
    grammar = _names(scene, library).spoken_grammar(language, phrases)
    if is_xaml(script):
        return _check_xaml(script, grammar, library)
    grammar = grammar.extended(troupe_for(grammar, library, note, script).calls)
    take = parse_script(read_script(script), grammar, script)
    standard = grammar.standard.for_take(take)
    listed = (json.dumps(each, ensure_ascii=False) for each in records_of(take.directions, standard))
    for text in listed if as_json else (write_direction(each, standard) for each in take.directions):
        print(text)


def _check_screenplay(path: Path, names: Names, numbers: str, as_json: bool) -> None:
    from ..screenplay.cast_list import parts_in
    from ..screenplay.files.document import chosen
    from ..screenplay.steps import read_scenes, voice_over

    play = read_screenplay(path)
    wanted, parts = {each.number for each in chosen(play, numbers)}, parts_in(play, path)
    grammar = load_grammar(parts, names.clips, things=names.things)
    with_voices = grammar.extended(actors=[*map(voice_over, parts)])
    for reading in (each for each in read_scenes(play.scenes, grammar) if each.scene.number in wanted):
        if not as_json:
            print(f"# {reading.scene.number} {reading.scene.heading}")
        for record in records_of(reading.directions(), with_voices):
            words = f"not staged: {record['unstaged']}" if "unstaged" in record else record["text"]
            who = f"{' and '.join(record['actors'])}, " if record.get("actors") and record["verb"] != "camera" else ""
            print(json.dumps(record, ensure_ascii=False) if as_json else f"{record['line']:5}  {who}{words}")


def _check_xaml(path: Path, grammar: Grammar, library: Path | None) -> None:
    from ..planning.planner import FIRST_ACTOR
    from ..reactions.xaml.player import load_xaml

    with blamed_on(path):
        for text in load_xaml(path, grammar, Library(library), FIRST_ACTOR).notes:
            note(text)
    print(f"{path}: no mistakes found.")


def hear(
    audio: list[str],
    scene: Path | None,
    library: Path | None,
    model: Path | None,
    phrases: Path | None,
    language: str | None,
) -> None:
    """Print the directions heard in recordings, as one JSON line a file."""
    from ..speech.heard import meant_by
    from ..speech.hearing import Guess, hear_file

    grammar = _names(scene, library).spoken_grammar(language, phrases)
    grammar = grammar.extended(troupe_for(grammar, library, note).calls)
    engine = engine_for(grammar, model, note)
    for file in audio:
        heard, context = [], Context(grammar)
        if damage := cut_short(Path(file)):
            note(damage)
        for result in hear_file(Path(file), engine, grammar):
            if isinstance(result, Guess):
                mention(file, result, note)
            else:
                for each in meant_by(result, context, lambda error: note(f"{file}: {error.cause}")):  # noqa: B023
                    context = context.after(Direction(each.act, ((0, 0),) * each.marks))
                    heard.append({"text": each.text, "start": round(each.start, 2), "end": round(each.end, 2)})
        print(json.dumps({"file": file, "directions": heard}), flush=True)


def _names(scene: Path | None, library: Path | None) -> Names:
    for text in convert_clips([library] if library else []):
        note(text)
    clips = tuple(Library(library).taught)
    if scene is None:
        return Names(clips=clips)
    from ..stage.data.blend_file import open_scene
    from ..stage.set.scene_names import names_in

    return names_in(open_scene(scene), clips)
