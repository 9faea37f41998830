import csv
from dataclasses import replace

import bpy
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from tests import rooms
from voice_director.app.production import Production
from voice_director.base.errors import DirectorError
from voice_director.board.cards import BoardScene, slates_of
from voice_director.board.narration import action_of
from voice_director.board.panels import Panel
from voice_director.board.shot_list import write_shot_list
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.plan.plan import Line
from voice_director.stage.cameras.markers import camera_at
from voice_director.stage.rendering import storyboard
from voice_director.stage.rendering.reels import Reel
from voice_director.stage.rendering.scene_footage import footage_of
from voice_director.stage.rendering.stills import aspect_of
from voice_director.stage.set.survey import survey

ERRAND = """
Place character two here (2, 0). Place a ball here (0, -3). Cover this.
Pick up the ball. Then pass. Action.
Character one. Say "Yours?" Character two. Say "Mine." Action.
"""
WAVE = 'Front cam. Wave for one second and say "Hello."'


def staged(scene, script):
    production = Production(survey(scene), Library(capture=False), Take(()))
    production.play(parse_script(script, production.grammar).directions)
    return production.stage(scene)


def slates(scene, plan):
    with footage_of(scene, plan, scene.frame_start) as footage:
        return slates_of(footage, aspect_of(scene))


def listed(path, scene, plan, shots):
    with footage_of(scene, plan, scene.frame_start) as footage:
        write_shot_list(path, [BoardScene("", "", 0, footage, shots, [])])


def cards(scene, plan):
    return [card for slate in slates(scene, plan) for card in slate.cards]


@pytest.fixture
def steps(scene, monkeypatch):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 64)
    return lambda plan, title="Meeting", **outputs: storyboard.board(
        [Reel(scene, plan, scene.frame_start)], title, **outputs
    )


def test_every_shot_beat_and_line_has_its_panel_in_a_board_artists_words(scene):
    plan = staged(scene, ERRAND)
    shots = slates(scene, plan)
    shown = [card for slate in shots for card in slate.cards]
    assert [slate.cut.start for slate in shots] == [shot.start for shot in plan.shots]
    assert all(slate.cut.start <= card.frame <= slate.cut.end for slate in shots for card in slate.cards)
    assert [card.action for card in shown if card.is_beat] == [
        "ONE picks up the ball.",
        "ONE hands the ball to TWO.",
    ]
    assert shown[0].action == "ONE crosses to the ball." and shown[0].arrows
    spoken = [(card, who, said) for card in shown for who, _, said in card.lines]
    assert [(who, said) for _, who, said in spoken] == [("ONE", "Yours?"), ("TWO", "Mine.")]
    assert all(line.start <= card.frame <= line.end for (card, _, _), line in zip(spoken, plan.lines, strict=True))


def test_a_line_is_not_put_after_what_its_speaker_does_next(scene):
    script = """
    Place character two here (2, 0). Close shot on character one.
    Character one, sit down.
    Character two, say "Why?" then nod.
    """
    shown = cards(scene, staged(scene, script))
    [asked] = [card.frame for card in shown if card.lines]
    assert asked < [card.frame for card in shown if "TWO (off screen) nods" in card.action][-1]


def test_the_board_follows_the_animators_camera_and_actor(scene):
    plan = staged(scene, "Front cam. Walk to here (2, 0).")
    camera = camera_at(scene, 1)
    camera.animation_data_clear()
    camera.data.animation_data_clear()
    camera.location, camera.rotation_euler, camera.data.lens = (1, -8, 1), (np.pi / 2, 0, 0), 28
    (card,) = cards(scene, plan)
    ((_, arrow),) = card.arrows
    assert (card.size, card.lens, card.letter, card.action) == ("LS", "28 mm", "", "ONE walks screen right.")
    assert arrow[-1, 0] == pytest.approx(0.5 + 1 / 8 * 28 / 36, abs=0.01) and arrow[0, 0] < arrow[-1, 0]

    for frame, lens in ((15, 28), (40, 100)):
        camera.data.lens = lens
        camera.data.keyframe_insert("lens", frame=frame)
    first, last = (card for card in cards(scene, plan) if card.letter)
    assert (first.letter, first.lens, last.letter, last.lens, last.size) == ("A", "28 mm", "B", "100 mm", "MLS")
    assert first.move.startswith("Zoom in") and abs(first.frame - 14) <= 1 and abs(last.frame - 39) <= 2

    bpy.ops.object.empty_add(location=(30, 0, 0))
    scene.objects["Character One"].parent = bpy.context.object
    assert any(card.action.startswith("ONE (off screen) walks") for card in cards(scene, plan))


def test_any_script_prints_and_no_line_is_too_long(scene, steps, tmp_path):
    speech = " ".join(f"word{n}" for n in range(400))
    plan = staged(scene, WAVE)
    said = ("Zoë, привет, **{nb}** こんにちは 你好", speech)
    plan = replace(plan, lines=tuple(Line("Character One", text, 0, 20) for text in said))
    list(steps(plan, "Сцена", pdf=tmp_path / "board.pdf"))
    pages = PdfReader(tmp_path / "board.pdf").pages
    text = " ".join(page.extract_text() for page in pages)
    for words in ("Сцена", "ONE waves.", "mm", "Zoë", "привет", "**{nb}**", *speech.split()):
        assert words in text
    assert "FLOOR PLAN" in pages[-1].extract_text() and np.asarray(pages[0].images[0].image).std() > 10
    # pypdf cannot extract text in the CJK font, but the font lists the letters that it was embedded for.
    embedded = b"".join(font["/ToUnicode"].get_data() for font in pages[0]["/Resources"]["/Font"].values())
    assert all(b"<%04X>" % ord(letter) in embedded for letter in "こんにちは你好")


def test_panels_replace_only_our_own_and_a_cancelled_or_failed_board_changes_nothing(scene, steps, tmp_path):
    def held():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != "downloads"}

    plan, outputs = staged(scene, "Front cam. Nod. Then shrug. Then bow."), {"panels": tmp_path}
    list(steps(plan, **outputs, pdf=tmp_path / "board.pdf"))
    drawn_on, renamed, stale = sorted(tmp_path.glob("*.png"))[:3]
    assert "ONE shrugs." in PdfReader(tmp_path / "board.pdf").pages[0].extract_text()
    Image.new("RGB", (4, 4)).save(drawn_on)
    renamed.rename(tmp_path / "panel-best.png")
    before = held()

    running = steps(plan, **outputs, pdf=tmp_path / "board.pdf", shot_list=tmp_path / "shots.csv")
    next(running)
    running.close()
    assert held() == before

    list(steps(replace(plan, beats=plan.beats[:1]), **outputs))
    del before[stale.name]
    assert before.items() < held().items() and held().keys() - before.keys() == {f"{drawn_on.stem}_2.png"}

    scene.timeline_markers.clear()
    scene.camera, before = None, held()
    with pytest.raises(DirectorError, match="no camera"):
        list(steps(plan, **outputs, pdf=tmp_path / "board.pdf"))
    assert held() == before


def test_no_cell_of_the_shot_list_is_a_formula(scene, tmp_path):
    (slate,) = slates(scene, plan := staged(scene, WAVE))
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "Zoë"]
    listed(tmp_path / "a.csv", scene, plan, [replace(slate, cast=[name]) for name in names])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["Cast"] for row in rows] == [*(f"'{name}" for name in names[:-1]), "Zoë"]
    assert (rows[0]["In"], rows[0]["Action"], rows[0]["Dialogue"]) == ("00:00:00:00", "ONE waves.", "ONE: Hello.")


def test_a_line_under_a_camera_move_is_no_hold(scene, tmp_path):
    shots = slates(scene, plan := staged(scene, 'Close-up. Dolly in fast. Say "Where have you been?" Action.'))
    assert shots[0].move != "Static" and not any("Hold" in card.action for card in shots[0].cards)
    listed(tmp_path / "shots.csv", scene, plan, shots)
    assert next(csv.DictReader((tmp_path / "shots.csv").read_text("utf-8-sig").splitlines()))["Action"] == "ONE speaks."


def test_a_panel_folder_with_too_long_a_name_is_refused(scene, steps, tmp_path):
    with pytest.raises(DirectorError, match="cannot be written"):
        list(steps(staged(scene, "Nod."), panels=tmp_path / ("x" * 300)))


def test_chalk_is_not_labelled_on_the_floor_plan_nor_named_before_it_is_drawn(scene, steps, tmp_path):
    plan = staged(scene, "Place a ball here (2, 0). @0 walk to here (0, -2). @3 place a chalk cross here (0, -2)")
    list(steps(plan, pdf=tmp_path / "board.pdf"))
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "board.pdf").pages).lower()
    assert "ball" in text and "chalk" not in text


@pytest.mark.parametrize(
    ("script", "caption"),
    [
        ("Walk to the sofa and sit down.", "ONE sits down on the sofa."),
        ("Walk to the sofa and sit on the floor.", "ONE sits down on the floor."),
        ("Sit down.", "ONE sits down on the floor."),
    ],
)
def test_a_caption_says_what_is_sat_on(scene, script, caption):
    plan = staged(rooms.build(scene), f"Place character one here (3, 1.5). {script}")
    assert [card.action for card in cards(scene, plan) if card.is_beat][-1] == caption


def test_someone_who_is_half_seated_is_no_longer_stepping_up_to_the_seat(scene):
    plan = staged(rooms.build(scene), "Place character one here (3, 1.5). Sit on the sofa.")
    lowering = next(strip for strip in plan.actors["Character One"].strips if strip.posture == "sitting")
    with footage_of(scene, plan, scene.frame_start) as footage:
        panels = [Panel(lowering.start + late, footage.cuts[0], ongoing=[plan.beats[-1]]) for late in (-6, 12)]
        told = [action_of(footage, panel) for panel in panels]
    assert told == ["ONE steps up to the sofa.", "ONE sits down on the sofa."]


def test_rising_from_a_seat_to_kneel_is_not_told_as_going_to_something(scene):
    plan = staged(rooms.build(scene), "Place character one here (3, 1.5). Sit on the sofa. Then kneel.")
    with footage_of(scene, plan, scene.frame_start) as footage:
        panel = Panel(plan.beats[-1].start + 30, footage.cuts[0], ongoing=[plan.beats[-1]])
        assert action_of(footage, panel) == "ONE kneels."
