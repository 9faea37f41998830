import random
import re
from itertools import pairwise

import pytest

from voice_director.base.errors import DirectorError
from voice_director.base.files import GRAMMARS
from voice_director.direction import acts as a
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.grammar.manners import adverbs_in, spoken_manners
from voice_director.language.grammar.word_pairs import covering_phrases
from voice_director.verbs.qualities import adverbs

ONE, TWO = "Character One", "Character Two"

# Each act, its standard wording, and other ways to say it.
PHRASES = [
    (a.Move("walk"), "walk"),
    (a.Move("walk", straight=True), "walk straight"),
    (a.Move("walk", "slow"), "walk slowly", "walk slow"),
    (a.Move("run", "fast"), "run fast"),
    (a.Move("jump", "slow"), "jump slowly"),
    (a.Move("backwards"), "backwards", "walk backwards"),
    (a.Move("backwards", "slow"), "slow backwards", "walk backwards slowly", "walk slowly backwards"),
    (a.Turn("left"), "turn left", "left", "left ninety"),
    (a.Turn("left", 20), "turn left by 20 degrees", "left twenty", "left by twenty", "turn left twenty degrees"),
    (a.Turn("right", 120), "turn right by 120 degrees", "right a hundred and twenty", "right one twenty"),
    (a.Turn("right", 105), "turn right by 105 degrees", "right one hundred five", "right one oh five"),
    (a.Turn("left", 180), "turn around", "left one eighty"),
    (a.Curve("left"), "left curve", "curve left"),
    (a.Curve("right", "sharp"), "right curve sharp", "sharp right curve"),
    (a.Curve("left", "shallow"), "left curve shallow", "shallow left curve"),
    (a.Wander(), "wander around here", "wander", "wander around"),
    (a.Follow(), "follow him", "follow her", "follow them"),
    (a.Follow(ONE), "follow character one"),
    (a.Stop(), "stop"),
    (a.Stop("follow"), "stop following", "don't follow"),
    (a.Stop("wave"), "stop waving", "put down your hand", "stop waving your hand"),
    (a.Perform("wave"), "wave", "wave your hand"),
    (a.Perform("jump"), "jump once"),
    (a.Perform("pick up"), "pick up", "pick it up"),
    (a.Perform("put down"), "put down"),
    (a.Perform("put down", prop=True), "put it down"),
    (a.Perform("throw"), "throw", "throw it"),
    (a.Perform("pass"), "pass", "pass it", "pass it to him"),
    (a.Perform("pass", TWO), "pass to character two"),
    (a.Perform("push"), "push", "push him"),
    (a.Perform("shake hands"), "shake hands", "shake hands with her"),
    (a.Perform("talk"), "talk to him"),
    *((a.Perform(verb), verb) for verb in ("sit down", "stand up", "applaud")),
    (a.View("front"), "front cam", "front"),
    (a.ShotSize("medium"), "medium shot"),
    (a.Zoom("out"), "zoom out"),
    (a.Zoom("in", "close"), "zoom in to close shot"),
    (a.MovingShot("shoulder"), "shoulder cam", "over shoulder shot", "over the shoulder cam"),
    (a.SharedShot("over", on=TWO), "over the shoulder on character two", "over the shoulder shot of character two"),
    (a.SharedShot("view"), "point of view", "pov shot"),
    (a.SharedShot("two"), "two shot", "cut to a two shot"),
    (a.ShotSize("extreme close"), "extreme close shot", "extreme close up"),
    (a.ShotSize("close", on=TWO), "close shot on character two", "close on character two"),
    (a.View("top"), "top cam", "overhead shot"),
    (a.CameraHeight("low"), "low angle", "low angle shot"),
    (a.Reverse(), "reverse shot", "reverse", "reverse angle"),
    (a.CameraMove("pan", "left", "slow"), "pan left slowly", "slow pan to the left"),
    (a.CameraMove("dolly", "in", "fast"), "dolly in fast", "push in quickly"),
    (a.MovingShot("tracking", on=TWO), "tracking shot on character two", "track character two"),
    (a.Lens(135), "135 mm lens", "one thirty five mil", "a hundred and thirty five millimetre lens"),
    (a.Cover(), "cover this", "cover the scene"),
    (a.MovingShot("panning", on=TWO), "panning shot on character two", "panning cam on character two"),
    (a.Select(TWO), "character two", "select character two"),
    (a.Select(None), "both", "both characters"),
    (a.PlaceActor(TWO), "place character two here"),
    (a.PlaceProp("ball"), "place a ball here"),
    (a.DrawBox(), "draw box", "draw obstacle", "draw block"),
    (a.Control("box finished"), "box finished", "obstacle finish", "block finished"),
    (a.Move("walk", seconds=5), "walk for 5 seconds", "walk for five seconds", "walk five seconds"),
    (a.Move("walk", steps=3), "walk 3 steps", "walk for three steps", "take three steps"),
    (a.Move("backwards", steps=3), "take 3 steps back", "take three steps back", "walk backwards three steps"),
    (a.Move("backwards", steps=1), "take 1 step back", "step back", "take a step back"),
    (a.Move("run", metres=1), "run 1 metre", "run a metre", "run for one meter"),
    (
        a.Move("run", "fast", manner="angrily", metres=2.5),
        "run angrily fast 2.5 metres",
        "angrily run fast for two and a half meters",
        "run two and a half metres quickly angrily",
    ),
    (a.Move("jump", until=a.HIM), "jump until he gets there", "jump until she gets there"),
    (a.Move("walk", manner="sneakily"), "sneak", "walk sneakily"),
    (a.Move("walk", "slow", manner="with a limp"), "limp slowly", "walk slowly with a limp"),
    (a.Move("run", manner="with a limp"), "run with a limp"),
    (a.Move("walk", thing="door"), "walk to the door", "go to the door"),
    (a.Move("run", whom=a.HIM), "run to him", "run to her"),
    (a.Move("walk", manner="sadly", whom=TWO), "walk sadly to character two", "go to character two sadly"),
    (a.Turn("right"), "turn right", "turn to the right"),
    (a.Curve("left", seconds=60), "left curve for 60 seconds", "curve left for sixty seconds"),
    (a.Wander(manner="sadly", until=TWO), "wander sadly around here until character two gets there"),
    (a.Follow(seconds=21), "follow him for 21 seconds", "follow for twenty one seconds"),
    (a.Wait(), "wait", "pause"),
    (a.Wait(seconds=0.5), "wait 0.5 seconds", "wait half a second", "pause for half a second"),
    (a.Wait(seconds=1), "wait 1 second", "wait a second", "wait for one second"),
    (a.Wait(until=a.HIM), "wait for him", "wait until he gets there"),
    (a.Wait("tiredly", until=TWO), "wait tiredly for character two"),
    (a.Retime(4), "make that 4 seconds", "make that four seconds"),
    (a.Mood("sadly"), "be sad", "look sad", "act sad", "stand sadly", "idle sadly"),
    (a.Mood(), "act normally", "be normal"),
    (a.Attend("face", whom=a.HIM), "face him", "turn to him", "turn to face her"),
    (a.Attend("look", thing="door"), "look at the door"),
    (a.Attend("look"), "look ahead", "stop looking"),
    (a.Attend("point", whom=TWO), "point at character two", "point to character two"),
    *((a.Perform(verb), verb) for verb in ("nod", "bow", "shrug", "laugh", "cry")),
    (a.Perform("shake head"), "shake your head"),
    (a.Perform("cry", until=a.HIM), "cry until he gets there"),
    (a.Perform("wave", seconds=3), "wave for 3 seconds", "wave your hand for three seconds"),
    (a.Stop("cry"), "stop crying"),
    (a.Perform("pick up", thing="cup"), "pick up the cup", "pick the cup up"),
    (a.Perform("sit down", thing="floor"), "sit on the floor", "sit down on the ground"),
    (a.Perform("sit down", thing="chair"), "sit on the chair", "sit down on the chair"),
    (a.Perform("put down", prop=True), "put it down"),
    (a.Perform("put down", prop=True, item="cup"), "put the cup down", "put down the cup"),
    (a.Perform("put down", prop=True, thing="floor"), "put it on the floor", "put it down on the ground"),
    (a.Perform("put down", prop=True, thing="table"), "put it on the table", "put it down on the table"),
    (a.Perform("throw", a.HIM), "throw it to him", "throw it to her"),
    (a.Perform("throw", a.HIM, item="ball"), "throw the ball to him", "throw the ball to her"),
    (a.Perform("throw", thing="door"), "throw it at the door", "throw it to the door"),
    (a.Retime(frame=120), "arrive by frame 120"),
    (a.Wait(frame=100), "wait until frame 100"),
    (a.Perform("pass", item="cup"), "pass the cup", "give the cup to him", "give him the cup", "pass the cup to her"),
    (a.Select(None, everyone=True), "everyone", "everybody"),
    (a.Select("Character Twenty"), "character twenty"),
    *((a.Control(word), word) for word in ("action", "block it out", "go live", "replay", "reset")),
    *((a.Control(word), word) for word in ("start recording", "end recording", "save file", "open file")),
]


def heard(text, grammar=None):
    phrases = (grammar or load_grammar()).parse_spoken(text.split())
    return phrases and [phrase.act for phrase in phrases]


def state_after(grammar, text):
    state = grammar.start
    for word in text.split():
        state = state and grammar.after(state, word)
    return state


def random_utterances(grammar, count):
    chance = random.Random(1)
    for _ in range(count):
        state, words = grammar.start, []
        while not (grammar.is_complete(state) and (chance.random() < 0.3 or not grammar.next_words(state))):
            words.append(chance.choice(list(grammar.next_words(state))))
            state = grammar.after(state, words[-1])
        yield words


@pytest.mark.parametrize("row", PHRASES, ids=lambda row: row[1])
def test_phrases_and_their_standard_wording(row):
    act, standard, *others = row
    assert load_grammar().wording(act) == standard
    for text in others if re.search(r"\d", standard) else [standard, *others]:
        assert heard(text) == [act], text


@pytest.mark.parametrize(
    ("act", "standard", "spoken"),
    [
        (a.Move("walk", seconds=4), "walk to here in 4 seconds", "walk to here and arrive in four seconds"),
        (a.Move("walk", frame=120), "walk to here by frame 120", "be here by frame one twenty"),
        (a.Move("run", frame=1001), "run to here by frame 1001", "run to there by frame a thousand and one"),
        (a.Move("walk", manner="happily"), "walk happily to here", "walk to here happily"),
        (a.Attend("look"), "look here", "look there"),
        (a.Attend("point"), "point here", "point there"),
        (a.Perform("throw"), "throw it here", "throw it there"),
        (a.Perform("put down", prop=True), "put it down here", "put it here"),
    ],
)
def test_phrases_that_take_a_mark(act, standard, spoken):
    (phrase,) = load_grammar().parse_spoken(spoken.split())
    assert (phrase.act, phrase.marks, load_grammar().wording(act, marked=True)) == (act, 1, standard)


def test_every_way_to_say_a_frame_adds_up():
    for frame in (*range(130), *range(130, 2000, 37), 1000, 1100, 2000):
        words = load_grammar().book.number_words(frame)[0]
        assert heard(f"be here by frame {' '.join(words)}") == [a.Move("walk", frame=frame)]
    for words, frame in (("ten oh one", 1001), ("fifteen hundred", 1500), ("a hundred and five", 105)):
        assert heard(f"be here by frame {words}") == [a.Move("walk", frame=frame)]


def test_the_scenes_objects_can_be_said():
    grammar = load_grammar(things=["Lamp.001", "Lamp.002", "old_chair", "Crate 2", "Salt and Pepper", "..."])
    for words, thing in (
        ("lamp",) * 2,
        ("old chair", "old_chair"),
        ("crate two", "Crate 2"),
        ("salt and pepper", "Salt and Pepper"),
    ):
        assert heard(f"walk to the {words}", grammar) == [a.Move("walk", thing=thing)]
        assert [phrase.act.thing for phrase in grammar.parse_typed(f"face the {words}")] == [thing]
    assert heard("walk to the lamp") is None


def test_a_chain_tells_its_links_marks_and_words():
    words = "and run fast to there when you get there left a hundred and ten and then wander around here wave and say"
    phrases = load_grammar().parse_spoken(words.split())
    assert [(p.act, p.link, p.marks, p.marks_optional, p.first_word, p.last_word) for p in phrases] == [
        (a.Move("run", "fast"), "and", 1, False, 1, 4),
        (a.Turn("left", 110), "then", 0, False, 9, 13),
        (a.Wander(), "then", 1, True, 16, 18),
        (a.Perform("wave"), "", 0, False, 19, 19),
        (a.Say(""), "and", 0, False, 21, 21),
    ]


def test_the_longest_phrase_gives_way_when_the_rest_would_mean_nothing():
    assert heard("left a hundred and wave") == [a.Turn("left", 100), a.Perform("wave")]
    assert heard("left curve right curve") == [a.Curve("left"), a.Curve("right")]


@pytest.mark.parametrize("text", ["", "turn", "walk to", "walk and", "left 20", "say walk", "place a lamp here"])
def test_what_is_not_an_utterance(text):
    grammar = load_grammar()
    state = state_after(grammar, text)
    assert heard(text) is None
    assert state is None or not grammar.is_complete(state)


def test_free_speech_follows_only_say_and_talk():
    grammar = load_grammar()
    opens = [grammar.opens_line(state_after(grammar, text)) for text in ("walk and say", "talk", "talk to him", "walk")]
    assert opens == [True, True, False, False]


def has_two_manners(words):
    """An engine may be led to a second, which is then no direction."""
    return len(adverbs_in(words)) + sum(word in ("limp", "sneak") for word in words) > 1


def test_whatever_an_engine_can_be_led_to_parses_and_has_wording():
    grammar = load_grammar(["Knight", "Guard.001"], ["moon_walk"])
    for words in random_utterances(grammar, 400):
        assert set(words) <= grammar.vocabulary
        phrases = grammar.parse_spoken(words)
        assert all(grammar.wording(phrase.act) for phrase in phrases) if phrases else has_two_manners(words)


def test_phrases_cover_the_word_pairs_of_directions_and_links():
    grammar = load_grammar()
    listed = [phrase.split() for phrase in covering_phrases(grammar)]
    pairs = {pair for words in listed for pair in pairwise(words)}
    manners = {words[0] for words in spoken_manners()} | set(adverbs())
    assert len(listed) < 7000
    assert all(grammar.is_complete(state_after(grammar, " ".join(words))) for words in listed)
    assert {word for words in listed for word in words} == grammar.vocabulary
    assert all(re.fullmatch("[a-z']+", word) for word in grammar.vocabulary)
    for words in random_utterances(grammar, 400):
        for phrase in grammar.parse_spoken(words) or ():
            own = [word for word in words[phrase.first_word : phrase.last_word + 1] if word not in grammar.hesitations]
            assert {pair for pair in pairwise(own) if pair[1] not in manners} <= pairs
    assert {("wave", "then"), ("and", "wave"), ("then", "turn")} <= pairs


def test_the_scene_adds_names_and_verbs_but_takes_no_phrase_away():
    grammar = load_grammar(["Knight", "Guard.001", "old_man", "Stop"], ["Moon_Walk", "walk", "wave"])
    assert heard("knight follow guard one", grammar) == [a.Select("Knight"), a.Follow("Guard.001")]
    assert heard("old man moon walk", grammar) == [a.Select("old_man"), a.Perform("Moon_Walk")]
    assert heard("walk stop", grammar) == [a.Move("walk"), a.Stop()]
    assert heard("knight") is None


def test_an_act_with_no_words_is_refused():
    with pytest.raises(DirectorError, match="no words"):
        load_grammar().wording(a.Perform("juggle"))


def with_rule(tmp_path, rule):
    file = tmp_path / "grammar.yaml"
    file.write_text((GRAMMARS / "en.yaml").read_text(encoding="utf-8") + f"  - {rule}\n", encoding="utf-8")
    return load_grammar(file=file)


def test_a_new_gesture_is_one_rule(tmp_path):
    grammar = with_rule(tmp_path, '{act: Perform, slots: {verb: salute}, say: "[give a] salute", wording: salute}')
    assert heard("give a salute", grammar) == [a.Perform("salute")]
    assert grammar.wording(a.Perform("salute")) == "salute"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("{act: Dance, say: dance}", "no act Dance"),
        ("{say: dance}", "lacks its 'act'"),
        ("{act: Stop, slots: {how: now}, say: halt}", "no slot how"),
        ("{act: Stop, say: <halt>}", 'no part or list called "halt"'),
        ("{act: Stop", r"line \d+"),
    ],
)
def test_a_broken_rule_is_named(tmp_path, rule, cause):
    with pytest.raises(DirectorError, match=cause):
        with_rule(tmp_path, rule)
