import pytest

from tests.takes import rehearsal
from voice_director.base.errors import DirectorError
from voice_director.direction import acts as a
from voice_director.direction.spoken_take import SpokenTake
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, write_lines

GRAMMAR = load_grammar()


def state_after(text):
    state = GRAMMAR.start
    for word in text.split():
        state = state and GRAMMAR.after(state, word)
    return state


def spoken(text, grammar=GRAMMAR):
    return [(p.act, p.link, p.marks) for p in grammar.parse_spoken(text.split()) or ()]


def stored(script, grammar=GRAMMAR):
    return write_lines(parse_script(script, grammar).directions, grammar).splitlines()


@pytest.mark.parametrize(
    ("said", "plain"),
    [
        ("okay now walk to uh here please", "walk to here"),
        ("all right stop", "stop"),
        ("all uh right turn right", "turn right"),
        ("character two could you please wave thank you", "character two wave"),
        ("wave please and um then sit down", "wave then sit down"),
        ("okay and now nod your head", "and nod"),
        ("stop right now", "stop"),
        ("turn right now", "turn right"),
        ("go over there", "walk to here"),
        ("come here", "walk to here"),
        ("run over here", "run to here"),
        ("walk over to the door please", "walk to the door"),
        ("walk up to him", "walk to him"),
        ("turn to your left a hundred and er twenty degrees", "left one twenty"),
        ("switch to the top camera", "top cam"),
        ("wide shot", "long shot"),
        ("put it over there", "put it down here"),
        ("have a seat", "sit down"),
        ("start running", "run"),
    ],
)
def test_people_talk_the_same_way_aloud_and_in_scripts(said, plain):
    assert GRAMMAR.is_complete(state_after(said))
    assert spoken(said) == spoken(plain) != []
    mark = " (1, 2)" * spoken(plain)[-1][2]
    assert stored(said + mark) == stored(plain + mark)


def test_fillers_in_a_script_may_be_punctuated():
    assert stored("Okay. @2 Now, uh, walk to here (1, 2), please. Thanks!") == ["@2 walk to here (1, 2)"]
    assert stored("pick up the rubber duck please") == ["pick up the rubber duck"]
    with pytest.raises(DirectorError, match='"all right" needs a direction'):
        stored("All right.")


def test_room_talk_is_no_direction():
    lone = ["go", "come", "move", "forward", "down", "up", "no", "on", "off", "happy", "okay", "uh", "please"]
    for text in (*lone, "all right", "right now", "just right", "okay now", "thank you", "over there"):
        state = state_after(text)
        assert not spoken(text) and not (state and GRAMMAR.is_complete(state)), text


def test_a_phrase_leaves_out_the_fillers_at_its_edges():
    phrases = GRAMMAR.parse_spoken(["uh", "okay", "turn", "um", "left", "please", "and", "now", "say", "uh"])
    assert [(p.first_word, p.last_word) for p in phrases] == [(2, 4), (8, 8)]


def test_only_a_direction_that_could_change_can_go_on():
    for text in ("stop", "walk", "walk to", "walk to uh", "left twenty", "pick up", "say", "cut and"):
        assert GRAMMAR.can_go_on(state_after(text)), text
    for text in ("action", "undo", "cover this", "turn around", "walk please", "stop now", "wave then stand up uh"):
        assert not GRAMMAR.can_go_on(state_after(text)), text


@pytest.mark.parametrize("act", a.TO_THE_LISTENER)
def test_words_to_the_listener_never_reach_a_take(act):
    assert spoken(GRAMMAR.wording(act)) == [(act, "", 0)]
    assert stored(f"wave. {act.command}. nod") == ["wave", "nod"]
    (take := SpokenTake(rehearsal())).hear(a.Direction(act), 1.0)
    assert take.directions == ()


def test_the_scenes_names_are_spoken_as_words():
    actors = {
        "R2D2": "r two d two",
        "OldKnight": "old knight",
        "Zoë": "zoe",
        "guard-02": "guard two",
        "Guard": "guard",
        "TVHost": "tv host",
        "철수": "철수",
        "Robot.001": "robot one",
        **dict.fromkeys(["Robot_1", "Stop", "Character 2", "★", "Um"], ""),
    }
    things = {"Door": "door", "Door.001": "door one", "Café": "cafe", "OldChair": "old chair", "old_chair": ""}
    grammar = load_grammar(actors, ["moonWalk"], things=things)
    assert {name: " ".join(words) for name, words in grammar.spoken_names.items()} == {
        **actors,
        **things,
        "moonWalk": "moon walk",
    }
    for name, words in actors.items():
        assert not words or spoken(words, grammar) == [(a.Select(name), "", 0)]
        assert parse_script(grammar.wording(a.Select(name)), grammar).directions[0].act == a.Select(name)
    assert spoken("guard oh two", grammar) == spoken("guard two", grammar)
    for name, words in things.items():
        assert not words or spoken(f"face the {words}", grammar)[0][0].thing == name
        assert grammar.parse_typed(grammar.wording(a.Attend("face", name)))[0].act.thing == name
    assert stored("Face the Café. Face the OldChair.", grammar) == stored("face the cafe. face the old chair", grammar)


def test_an_alias_is_spoken_and_the_real_name_is_stored():
    aliases = {"Xq7": "Captain", "Stop": "sergeant", "의자": "stool", "Knight": "wave", "Gate": "door", "Gone": "ghost"}
    grammar = load_grammar(["Xq7", "Stop", "Knight"], things=["의자", "Door", "Gate"], aliases=aliases)
    assert [grammar.spoken_names[name][0] for name in list(aliases)[:5]] == [
        "captain",
        "sergeant",
        "stool",
        "knight",
        "gate",
    ]
    assert spoken("captain follow sergeant", grammar) == [(a.Select("Xq7"), "", 0), (a.Follow("Stop"), "", 0)]
    assert stored("captain, sit on the stool", grammar) == ["xq 7", "sit on the 의자"]
