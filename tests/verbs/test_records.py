"""The shipped records reach the grammar, and a mistake in a record is named."""

import tomllib
from pathlib import Path

import pytest

from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Perform
from voice_director.language.button_forms import forms
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.grammar.rules import sentences
from voice_director.language.phrasebook import phrasebook
from voice_director.motion.library.catalogue import BUILT_IN, read_catalogue
from voice_director.motion.library.record_checks import check_records
from voice_director.stage.faces import controls
from voice_director.verbs.qualities import adverbs
from voice_director.verbs.records import RECORDS, all_verbs, read_records

SAID = [verb for verb in all_verbs().values() if verb.words.say]


@pytest.mark.parametrize("verb", SAID, ids=lambda verb: verb.name)
def test_a_verb_s_words_are_typed_spoken_stored_listed_and_on_a_button(verb):
    grammar, act, standard = load_grammar(), Perform(verb.name), verb.words.say[0]
    for words in (words for text in (*verb.words.say, *verb.words.added) for words in sentences(text)):
        assert [phrase.act for phrase in grammar.parse_typed(" ".join(words))] == [act]
        assert [phrase.act for phrase in grammar.parse_spoken(words)] == [act]
    assert grammar.wording(act) == standard
    assert standard in {button.phrase for form in forms(grammar) for button in form.buttons}
    assert any(standard in phrases for phrases in phrasebook(grammar).values())


def test_every_face_is_a_known_pose():
    faces = {each.face for each in (*all_verbs().values(), *adverbs().values())} - {None}
    poses = tomllib.loads(Path(controls.__file__).with_suffix(".toml").read_text(encoding="utf-8"))["poses"]
    assert faces <= set(poses)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('[verbs.odd]\ncolour = "red"', "“colour” is not one of kind, words"),
        ('[verbs.odd]\nwords.shout = "odd"', "“shout” is not one of say"),
        ('[verbs.odd]\nkind = "dance"', "kind must be one of travel"),
        ('[verbs.odd]\nown_pace = "no"', "own_pace must be true or false"),
        ('[verbs.odd]\nkind = "posture"', "“ends_in” is missing"),
        ('[verbs.odd]\nkind = "posture"\nends_in = ["lying"]', "there is no posture “lying”"),
        ('[verbs.odd]\ninterrupts = ["sulk"]', "there is no verb “sulk”"),
        ('[verbs.odd]\ncaption = "eye|s {him}"', "the caption can have only"),
        ("[verbs.odd]", "there is no clip “odd”"),
        ('[verbs.odd]\nclips = ["bow"]\ncontact = { event = "low" }', "the clip “bow” has no event “low”"),
        ('[verbs.odd]\nclips = ["bow"]\ncontact = { at = "palm" }', "“event” is missing"),
        ('[postures.odd]\nclip = "bow"', "no `from` leads to standing"),
        ('[postures.odd]\nfrom.lying = { there = "bow" }', "there is no posture “lying”"),
        ('[postures.odd]\nfrom.standing = { there = "flop" }', "there is no clip “flop”"),
        ('[postures.odd]\nfrom.standing = { there = "sit down" }', "the clip “sit down” is used twice"),
    ],
)
def test_a_mistake_names_the_file_and_the_record(tmp_path, record, cause):
    (file := tmp_path / "verbs.toml").write_text(f"{RECORDS.read_text(encoding='utf-8')}\n{record}\n", encoding="utf-8")
    with pytest.raises(DirectorError, match=f"in the (verb|posture) “odd”, {cause}") as raised:
        check_records(read_records(file), read_catalogue(BUILT_IN))
    assert raised.value.file == file
