"""Conversations, through the real player and planner. Silence and timing are stepped by hand."""

import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tests.takes import built_in, planner_for
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Move, Perform, Say, Stop
from voice_director.language.grammar.grammar import load_grammar
from voice_director.reactions.conversation.answers import Answered, recorded_answers, written_answers
from voice_director.reactions.conversation.expressions import read_expression
from voice_director.reactions.elements import Element
from voice_director.reactions.offline import perform
from voice_director.reactions.world import Presence, Remark, World
from voice_director.reactions.xaml.player import load_xaml
from voice_director.speech.engines.choosing import open_engine

ONE = "Character One"
RECEPTIONIST = files.EXAMPLES / "receptionist/receptionist.xaml"
UNHEARD, UNCLEAR = "Sorry, I didn't hear anything.", "Sorry, I didn't understand that."
GIVEN_UP = "I'm sorry I couldn't help. Goodbye."
PLACES = '<option value="cafe">the café</option><option>library</option><option>no thanks</option>'


def field(inside=PLACES, attributes=""):
    return f'<field name="a" {attributes}><prompt>Where?</prompt>{inside}</field><block><value expr="a"/></block>'


def in_turn(direction, plugin):
    return f'<AnimItem playMode="seq"><AnimHigh>{direction}</AnimHigh><AnimPlugin>{plugin}</AnimPlugin></AnimItem>'


def load(path):
    return load_xaml(path, load_grammar(), built_in(), ONE)


def play(reactor, seconds=300, said=None, hearing=lambda now: False):
    """Every line takes a second, and nothing else any time. Returns each act with its time."""
    acts, speaks = [], 0
    for now in (tick / 10 for tick in range(seconds * 10)):
        remarks = (said or {}).get(now, ())
        while True:
            me = Presence((0, 0), (0, 0), 0, speaks, speaks)
            if not (cues := reactor.step(World(now, {ONE: me}, said=remarks, hearing=hearing(now)))):
                break
            acts, remarks = acts + [(now, cue.direction.act) for cue in cues], ()
            speaks = round(now + 1, 1) if any(isinstance(cue.direction.act, Say) for cue in cues) else speaks
        if reactor.done:
            return acts
    raise AssertionError(f"it never ended: {acts[-5:]}")


@pytest.fixture
def written(tmp_path):
    def write(content, **others):
        for name, text in others.items():
            (tmp_path / f"{name}.xaml").write_text(text, encoding="utf-8")
        path = tmp_path / "talk.xaml"
        path.write_text(f"<AnimItem><AnimPlugin><xaml-v>\n{content}</xaml-v></AnimPlugin></AnimItem>", encoding="utf-8")
        return path

    return write


@pytest.fixture
def talk(written, tmp_path):
    def lines(content, *answers, **others):
        (tmp_path / "answers.txt").write_text("\n".join(answers), encoding="utf-8")
        reactor = Answered(load(written(content, **others)), written_answers(tmp_path / "answers.txt"))
        return [act.text for _, act in play(reactor) if isinstance(act, Say)]

    return lines


@pytest.mark.parametrize(
    ("answers", "ending", "near"),
    [
        ("-\nThe café, please", "Here we are. Enjoy your visit.", (3, -2.5)),
        ("the roof\nlibrary", "Here we are. Enjoy your visit.", (-3, -3)),
        ("um, no thanks", "Very well. Goodbye!", (0, 2)),
        ("", GIVEN_UP, (0, 2)),
    ],
)
def test_the_receptionist_leads_the_way_or_says_goodbye(tmp_path, answers, ending, near):
    (tmp_path / "answers.txt").write_text(answers, encoding="utf-8")
    reactor, planner = load(RECEPTIONIST), planner_for("")
    take = perform(reactor, planner, load_grammar(), answers=written_answers(tmp_path / "answers.txt"))
    planner.learn(take.written)
    for direction in take.directions:
        planner.direct(direction)
    plan = planner.plan()
    host, visitor = (each.root for each in plan.actors.values())
    greeting = plan.lines[0].start
    assert plan.lines[-1].text == ending and math.dist(host.at(greeting)[:2], visitor.at(greeting)[:2]) < 1.5
    assert math.dist(host.final[:2], near) < 1.5 and math.dist(host.final[:2], visitor.final[:2]) < 2
    assert all(line.end <= following.start for line, following in zip(plan.lines, plan.lines[1:], strict=False))
    assert {line.text for line in plan.lines} <= {cue.direction.act.text for cue in reactor.lines}


def test_the_frozen_sample_plays(tmp_path):
    folder = Path(__file__).parents[1] / "formats/conversation-1"
    reactor = Answered(load(folder / "door.xaml"), written_answers(folder / "answers.txt"))
    lines = [act.text for _, act in play(reactor) if isinstance(act, Say)]
    assert lines == ["Have you booked?", "Hello?", "Yes or no?", "Inside or on the terrace?", "A table outside, then."]


@pytest.mark.parametrize(
    ("inside", "answer", "value"),
    [
        (PLACES, "Oh, I would love to see the CAFE, please!", "cafe"),
        (PLACES, "um, no thank you", "no thanks"),
        (PLACES, "No, I don't need anything", "no thanks"),
        (PLACES, "not the café", None),
        (PLACES, "the library or the café", None),
        ("<option>tea</option><option>green tea</option>", "green tea", "green tea"),
        ("<option>Room 12</option>", "room twelve", "Room 12"),
        ("<grammar>bar | [reading] (room | hall) {books}</grammar>", "reading hall", "books"),
        ("<grammar>#JSGF V1.0; grammar g; public &lt;g&gt; = up | down;</grammar>", "down", "down"),
        ("<GRAMMAR><One-Of><Item>up</Item><item tag='d'>down</item></One-Of></GRAMMAR>", "down", "d"),
        (
            '<grammar root="r"><rule id="w"><one-of><item>up<tag>out="u";</tag></item><item>down</item></one-of></rule>'
            '<rule id="r"><item repeat="0-1">go</item><ruleref uri="#w"/></rule></grammar>',
            "go up",
            "u",
        ),
        ('<grammar src="builtin:grammar/boolean"/>', "I do not", "no"),
        ('<grammar src="builtin:grammar/boolean"/>', "I'm not sure", None),
        ("<prompt>Say “Café,” or “no thanks”.</prompt>", "cafe", "Café"),
        ("<prompt>It's 'left' or 'I don't mind'.</prompt>", "I don’t mind", "I don't mind"),
    ],
)
def test_what_is_an_answer(talk, inside, answer, value):
    lines = talk(field(inside), answer)
    assert lines[-1] == (value or GIVEN_UP) and (UNCLEAR in lines) == (value is None)


def test_it_asks_again_and_gives_up_at_the_third_miss(talk):
    assert talk(field(), "(silence)", "eh", "library") == ["Where?", UNHEARD, "Where?", UNCLEAR, "Where?", "library"]
    assert talk(field()) == ["Where?", UNHEARD, "Where?", UNHEARD, "Where?", GIVEN_UP]


def test_own_handlers_go_by_count_and_scope_and_still_end(talk):
    inside = PLACES + '<noinput>One.</noinput><noinput count="2">Two: <enumerate/>.<reprompt/></noinput>'
    content = f'<catch event="nomatch noinput">Eh?</catch><form>{field(inside)}</form>'
    two = "Two: the café, library or no thanks."
    assert talk(content, "-", "what", "-", "library") == ["Where?", "One.", "Eh?", two, "Where?", "library"]
    assert talk(content)[-1] == GIVEN_UP
    assert talk(f'<form id="f">{field(PLACES)}<noinput><goto next="#f"/></noinput></form>')[-1] == GIVEN_UP


def test_the_silence_is_timed_from_the_prompts_end_and_not_through_speech(written):
    def apology(**options):
        return next(now for now, act in play(load(written(field())), **options) if act == Say(UNHEARD))

    assert apology() == pytest.approx(6.1, abs=0.11)
    assert apology(hearing=lambda now: 4 <= now < 7) == pytest.approx(9.1, abs=0.11)
    assert play(load(written(field())), hearing=lambda now: True)[-1][1] == Say(GIVEN_UP)


def test_only_a_real_answer_counts_during_the_prompt(written):
    def second_line(content, text):
        return play(load(written(content)), said={0.5: [Remark(text)]})[1][1].text

    assert second_line(field(), "library") == "library"
    assert second_line(field(), "where") == UNHEARD
    assert second_line('<property name="bargein" value="false"/>' + field(), "library") == UNHEARD


def test_a_fields_animation_plays_while_it_listens(written):
    content = field(PLACES + "<animation><AnimHigh>Wave for ten seconds</AnimHigh></animation>")
    acts = play(load(written(content)), said={2.0: [Remark("library")]})
    assert acts == [(0, Say("Where?")), (1, Perform("wave", seconds=10)), (2, Stop()), (2.1, Say("library"))]


def test_listening_ends_with_the_answer(written):
    content = field(PLACES + '<animation><AnimImport src="listen"/></animation>')
    _, (began, listens), *rest = play(load(written(content)), said={2.0: [Remark("library")]})
    assert began == 1 and rest == [(2, Stop(listens.verb)), (2.1, Say("library"))]


def test_a_block_waits_for_its_animation_and_a_form_talks_over_its_own(written):
    wave = "<animation>Wave for three seconds</animation>"
    for content, at in ((f"<block>{wave}Hello</block>", 3), (f"<form>{wave}<block>Hello</block></form>", 0)):
        assert play(load(written(content)))[-1] == (pytest.approx(at, abs=0.11), Say("Hello"))


def test_values_branches_and_clearing(talk):
    content = """<var name="N" expr="0"/><form>
      <field name="more" type="boolean">More?<filled><assign name="n" expr="n + 1"/>
        <if cond="!more">Done.<elseif cond="n &lt; 2"/>Again.<clear namelist="more"/>
        <else/>Enough.<exit/></if></filled></field>
      <field name="never" type="number" cond="false"/><block>That was <value expr="n"/>.</block></form>"""
    assert talk(content, "yeah", "nope") == ["More?", "Again.", "More?", "Done.", "That was 2."]
    assert talk(content, "yes", "okay") == ["More?", "Again.", "More?", "Enough."]


def test_a_menu_and_a_forms_filled(talk):
    content = """<menu>Which?<choice next="#b">sums</choice><choice next="#c">bye</choice></menu>
      <form id="b"><field name="x" type="number"/><field name="y" type="number"/>
      <filled><value expr="x + y"/></filled></form><form id="c"><block>Bye.</block></form>"""
    assert talk(content, "sums", "twenty one", "4") == ["Which?", "25"]
    assert talk(content, "bye") == ["Which?", "Bye."]


def test_submit_passes_only_what_it_lists_to_either_kind_of_file(written, talk):
    content = f'<var name="b" expr="7"/>{field()}<block><submit next="next.xaml" namelist="a"/></block>'
    inner = '<xaml-v><block>[<value expr="a"/>, <value expr="b"/>]</block></xaml-v>'
    xaml = in_turn('Walk to <value expr="a"/>', inner)
    assert talk(content, "café", next=inner)[-1] == talk(content, "café", next=xaml)[-1] == "[cafe, ]"
    assert Move("walk", thing="cafe") in [act for _, act in play(load(written(content)), said={2: [Remark("café")]})]


def test_files_may_loop_for_as_long_as_they_are_answered(talk):
    ask = """<field name="more" type="boolean">More?<filled>
      <if cond="more"><submit next="again.xaml"/></if></filled></field><block>Bye.</block>"""
    again = in_turn("Look ahead", f"<xaml-v>{ask}</xaml-v>")
    assert talk(ask, *["yes"] * 70, "no", again=again) == ["More?"] * 71 + ["Bye."]


@pytest.mark.parametrize("jump", ['<goto next="talk.xaml"/>', "<clear/>", '<goto nextitem="b"/>'])
def test_a_loop_that_does_nothing_is_stopped(talk, jump):
    with pytest.raises(DirectorError, match=r"talk\.xaml, line 2: this has gone round 100 times"):
        talk(f'<block name="b">{jump}</block>')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<form><feild/></form>", "did you mean <field>"),
        ("<block><script>1</script></block>", "cannot run code"),
        ('<field name="a">Where?</field>', "has no answers"),
        ('<field name="a" type="date"/>', 'type "date" is not known'),
        (field("<grammar>(a | b</grammar>"), "has no partner"),
        (field('<grammar><rule id="r">a <ruleref uri="#r"/></rule></grammar>'), "refer to themselves"),
        (field(f"<grammar>{'(a|b)' * 30}</grammar>"), "limit of 500 ways"),
        (field(attributes='cond="a == cafe"'), "write 'cafe' in quotes"),
        (field(attributes="cond=\"a.length() or open('x')\""), "no code is run"),
        ('<block><prompt timeout="soon">Hi</prompt></block>', "is not a time"),
        ('<block><goto next="#gone"/></block>', 'no form with the id "gone"'),
        ('<block><submit next="gone.jsp"/></block>', 'no file "gone.jsp"'),
        ('<block><submit next="../talk.xaml"/></block>', "outside the script's folder"),
        ('<block><submit next="http://localhost/a.jsp"/></block>', "network address"),
        ("<block><animation><AnimHigh>Fly a kite</AnimHigh></animation></block>", "[Ff]ly"),
    ],
)
def test_a_fault_in_a_file_that_might_be_reached_is_found_at_load(written, content, cause):
    jump = '<block cond="false"><submit next="next.xaml"/></block>'
    with pytest.raises(DirectorError, match=f"next.xaml, line 3: .*{cause}"):
        load(written(jump, next=f"<xaml-v>\n\n{content}</xaml-v>"))


def test_a_newer_version_is_refused(written):
    with pytest.raises(DirectorError, match="version 2, newer than version 1"):
        load(written('<block><goto next="next.xaml"/></block>', next='<xaml-v version="2.0"/>'))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Place == ‘CAFE’ && n >= 2", True),
        ("not place == 'bar' and (n - 3 < 0 or false)", True),
        ("place === 'bar' || unset != undefined", False),
        ("sure == 'yes' and n == '2' and dialog.sure", True),
        ("'Room ' + (n + 1)", "Room 3"),
        ("5 - n - -1", 4),
    ],
)
def test_expressions(text, value):
    expression = read_expression(text, Element("if", {}, (), Path("a"), 1))
    assert expression.worked({"place": "Café", "n": 2.0, "sure": True}) == value


@pytest.mark.skipif(not shutil.which("flite"), reason="needs the flite synthesiser")
def test_answers_are_heard_from_a_recording(written, tmp_path):
    sounds = []
    for words, pause in (("the swimming pool", 7), ("I'd like the cafe, please", 0)):
        subprocess.run(["flite", "-voice", "rms", "-t", words, "-o", tmp_path / "a.wav"], check=True)
        sound, rate = soundfile.read(tmp_path / "a.wav")
        sounds += [sound, np.zeros(pause * rate)]
    soundfile.write(tmp_path / "a.wav", np.concatenate(sounds), rate)
    reactor = Answered(load(written(field())), recorded_answers(tmp_path / "a.wav", load_grammar(), open_engine))
    assert [act.text for _, act in play(reactor)] == ["Where?", UNCLEAR, "Where?", UNHEARD, "Where?", "cafe"]
