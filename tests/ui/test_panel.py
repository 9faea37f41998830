"""The wheel has no window, so panels are drawn on a layout that checks each call against Blender's own API."""

import random
from types import SimpleNamespace

import bpy
import numpy as np
import pytest

import voice_director
from voice_director.app.state.status import Message, status
from voice_director.app.take.listed import entries
from voice_director.base.files import GRAMMARS
from voice_director.language.button_forms import forms
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.phrasebook import phrasebook
from voice_director.language.reading.context import Context
from voice_director.language.reading.sentence import read_sentence
from voice_director.language.script import parse_script
from voice_director.stage.data import take_texts
from voice_director.ui.directing import beat_sheet, panel, takes
from voice_director.ui.viewport import heads_up, overlay
from voice_director.ui.widgets import buttons, text_fitting

GRAMMAR = load_grammar(["Knight", "Door.001", "Walk"], ["salute", "bow low"])
FORMS = forms(GRAMMAR)
PANELS = [value for module in (panel, beat_sheet) for name, value in vars(module).items() if "_PT_" in name]
MENUS = [panel.VOICE_DIRECTOR_MT_actors, takes.VOICE_DIRECTOR_MT_takes]


class Layout:
    def __init__(self, calls):
        vars(self)["calls"] = calls

    def __setattr__(self, name, value):
        assert name in bpy.types.UILayout.bl_rna.properties

    def __getattr__(self, name):
        parameters = bpy.types.UILayout.bl_rna.functions[name].parameters

        def call(*args, **options):
            assert options.keys() <= set(parameters.keys())
            if "icon" in options:
                assert options["icon"] in parameters["icon"].enum_items
            self.calls.append(made := SimpleNamespace(call=name, args=args, options=options))
            if name == "operator":
                getattr(bpy.ops.voice_director, args[0].removeprefix("voice_director.")).get_rna_type()
                return made
            if name == "prop":
                assert args[1] in args[0].bl_rna.properties
            return (self, self) if name == "panel" else self

        return call


def drawn(*kinds, width=280):
    calls = []
    region = SimpleNamespace(width=width)
    context = SimpleNamespace(scene=bpy.context.scene, window_manager=bpy.context.window_manager, region=region)
    context.view_layer = bpy.context.view_layer
    for kind in kinds:
        kind.draw(SimpleNamespace(layout=Layout(calls)), context)
    return calls


def labels(calls):
    return [call.options["text"] for call in calls if call.call == "label" and "text" in call.options]


@pytest.fixture
def manager(scene):
    voice_director.register()
    yield bpy.context.window_manager
    voice_director.unregister()
    vars(status()).update(vars(type(status())()))


def read(phrase, marks):
    (direction,) = parse_script(" ".join([phrase, *["(1, 2)", "(3, 4)"][:marks]]), GRAMMAR).directions
    return direction.act


def values_of(parameter):
    extra = {"noun": ["old sword", "umbrella", "salt and pepper"], "line": ['He said "no". Then (1, 2) # left']}
    extra |= {
        "amount": [*np.clip([1, 2.5], *(parameter.limits or (1, 3))).tolist(), *(parameter.limits or ())],
        "number": list(parameter.limits or ()),
    }
    return [value for value, _ in parameter.options] + extra.get(parameter.kind, [])


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.label)
def test_every_value_of_every_parameter_reads_back(form):
    chance = random.Random(1)
    for parameter in form.parameters:
        for value in values_of(parameter):
            others = {each.slot: chance.choice(values_of(each)) for each in form.parameters if not each.exclusive}
            chosen = others | {parameter.slot: value}
            assert read(form.phrase(chosen), form.rule.marks) == form.rule.act(**{**form.rule.slots, **chosen})


@pytest.mark.parametrize("width", [160, 280, 600])
def test_every_rule_has_a_button_of_its_own(manager, width):
    status().grammar = GRAMMAR
    calls = drawn(panel.VOICE_DIRECTOR_PT_directions, width=width)
    phrases = [call.phrase for call in calls if hasattr(call, "phrase")]
    dialogs = {call.rule for call in calls if hasattr(call, "rule")}
    assert [form.rule for form in FORMS] == [rule for rule in GRAMMAR.book.rules if rule.wordings and rule.spoken]
    assert sorted(phrases) == sorted({button.phrase for form in FORMS for button in form.buttons})
    assert {"walk to here", "wander", "wander around here", "salute", "bow low"} <= set(phrases)
    for form in FORMS:
        number = GRAMMAR.book.rules.index(form.rule)
        assert form.buttons or number in dialogs
        assert number in dialogs or all(parameter is form.shown for parameter in form.parameters)
    for number in dialogs:
        tip = buttons.VOICE_DIRECTOR_OT_compose.description(None, SimpleNamespace(rule=number))
        assert "“" in tip


def test_a_new_rule_gets_a_button_and_an_example_with_no_python(tmp_path):
    rule = "  - {group: Manners, act: Perform, slots: {verb: hop}, say: '[take a] hop', wording: hop}\n"
    (file := tmp_path / "en.yaml").write_text((GRAMMARS / "en.yaml").read_text() + rule)
    grammar = load_grammar(file=file)
    form = forms(grammar)[-1]
    assert (form.rule.group, form.label, form.buttons[0].phrase) == ("Manners", "Hop", "hop")
    assert phrasebook(grammar, "hop") == {"Manners": ["hop", "take a hop"]}


def test_the_phrasebook_finds_other_ways_to_say_things():
    assert phrasebook(GRAMMAR, " SCRAT ") == {"Take": ["scratch that"]}
    assert "follow knight" in phrasebook(GRAMMAR, "knight")["Travel"]
    assert "zoom in" in phrasebook(GRAMMAR, "camera")["Camera Moves"]
    assert phrasebook(GRAMMAR, "somersault") == {}
    assert "scratch that" not in phrasebook(GRAMMAR)["Take"]


@pytest.mark.parametrize("microphone", ["off", "starting", "listening", "held", "asleep", "line", "deaf"])
def test_drawing_changes_nothing_and_offers_only_real_phrases(manager, microphone):
    status().microphone = microphone
    calls = drawn(*PANELS, *MENUS)
    grammar, phrases = load_grammar(), [call.phrase for call in calls if hasattr(call, "phrase")]
    assert all(grammar.parse_spoken(each.split()) or read_sentence(each.split(), Context(grammar)) for each in phrases)
    assert any(call.args == ("voice_director.end_line",) for call in calls) == (microphone == "line")
    assert not (bpy.data.objects or bpy.data.texts or bpy.context.scene.keys() or status().plan)


def test_a_long_message_is_wrapped_whole(manager):
    message = "No model in /" + "José/" * 30 + " so fetch one in the preferences"
    status().tell("error", message)
    lines = labels(drawn(panel.VOICE_DIRECTOR_PT_director))
    assert "".join(message.split()) in "".join("".join(lines).split())
    assert 100 < max(map(text_fitting.label_width, lines)) < 220


def test_a_typed_direction_is_cleared_unless_it_fails(manager):
    manager.voice_director_typed = "wave"
    assert manager.voice_director_typed == ""
    assert status().wordings[-1].endswith("wave")
    manager.voice_director_typed = "wlak"
    assert manager.voice_director_typed == "wlak"
    assert [message.tone for message in status().messages] == ["error"]


def rule_labelled(label):
    return next(GRAMMAR.book.rules.index(form.rule) for form in FORMS if form.label == label)


@pytest.mark.parametrize(("timing", "wording"), [("0", "walk"), ("1", "walk for 2.3 seconds"), ("3", "walk 4 steps")])
def test_a_dialog_gives_only_the_timing_that_is_chosen(manager, timing, wording):
    rule = rule_labelled("Walk / Run / Stagger / Crawl / Jump")
    shared = {"rule": rule, "choice": "0", "flag": False, "number": 4, "amount": 2.3, "noun": "", "line": ""}
    settings = [{"name": "", "slot": slot, **shared} for slot in ("seconds", "steps")]
    bpy.ops.voice_director.phrase(phrase="block it out")
    bpy.ops.voice_director.compose(rule=rule, settings=settings, timing=timing)
    assert status().wordings[-1] == wording


def test_a_button_and_a_dialog_give_their_directions(manager):
    bpy.ops.voice_director.phrase(phrase="block it out")
    rule = rule_labelled("Turn Left / Turn Right")
    shared = {"rule": rule, "choice": "1", "flag": False, "number": 45, "amount": 0, "noun": "", "line": ""}
    settings = [{"name": "", "slot": slot, **shared} for slot in ("side", "degrees")]
    bpy.ops.voice_director.compose(rule=rule, settings=settings)
    assert status().wordings[-1] == "turn right by 45 degrees"


def test_the_list_edits_the_take(manager):
    bpy.ops.voice_director.direct(text='turn left. wave. say "Hello."')
    beat_sheet.match_rows()
    assert [(each.who, each.words) for each in entries()] == [
        ("One", "turn left"),
        ("One", "wave"),
        ("One", '"Hello."'),
    ]
    assert len(manager.voice_director_beats) == 3 and len(manager.voice_director_shots) == 1
    assert sum(call.call == "template_list" for call in drawn(*PANELS, *MENUS)) == 2
    bpy.ops.voice_director.edit_direction(index=0, text="Turn Right")
    bpy.ops.voice_director.remove_direction(index=1)
    assert status().wordings == ["turn right", 'say "Hello."']
    assert take_texts.current(bpy.context.scene).as_string().endswith('turn right\nsay "Hello."\n')


def test_a_renamed_take_can_be_chosen(manager):
    bpy.ops.voice_director.direct(text="turn left. wave")
    bpy.ops.voice_director.choose_take()
    assert (take_texts.current(bpy.context.scene).name, status().wordings) == ("Take 2", [])
    bpy.data.texts["Take 1"].name = "Best"
    bpy.ops.voice_director.choose_take(take="Best")
    assert (take_texts.current(bpy.context.scene).name, status().wordings) == ("Best", ["turn left", "wave"])


def test_routes_and_captions_follow_the_plan(manager):
    bpy.context.scene.frame_start = 101
    bpy.ops.voice_director.direct(text='walk to here (3, -2). say "Hello." action')
    points, frames = overlay.routes().of(status().plan)["Character One"]
    assert points[[0, -1], :2].ravel() == pytest.approx([0, 0, 3, -2], abs=0.05)
    assert points[:, :2] == pytest.approx(status().plan.actors["Character One"].root.at(frames)[:, :2], abs=1e-4)
    assert overlay.routes().of(status().plan)["Character One"][0] is points
    (line,) = status().plan.lines
    assert heads_up.captions(101 + line.start) == ["Character One: Hello."]
    assert heads_up.captions(100 + line.start) == heads_up.captions(101 + line.end) == []


def test_words_fade_and_then_ask_for_no_more_drawing(manager):
    status().heard, error = Message("done", "walk", 0), Message("error", "no", 0)
    status().messages.append(error)
    assert (heads_up.opacity(status().heard, 10), heads_up.opacity(error, 10)) == (0, 1)
    assert heads_up.next_change(10) > 0
    assert heads_up.next_change(60) is None
