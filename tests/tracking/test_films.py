"""`run --visitor`."""

import re
import subprocess
import sys

import bpy
import numpy as np
import pytest

from tests.audience import BLUE, RED, painted, pair, walking, write_film
from tests.playback import watch
from voice_director.cli import main
from voice_director.stage.data import take_texts
from voice_director.tracking import films
from voice_director.tracking.camera_file import Camera


def run(tmp_path, script, *options):
    (path := tmp_path / "script.txt").write_text(script)
    return main(["run", str(path), *map(str, options)])


def stored():
    return take_texts.current(bpy.context.scene).as_string()


def greetings():
    return [float(at) for at in re.findall(r'@([\d.]+) and say "Hello there!"', stored())]


def test_each_of_six_real_people_is_greeted_once_and_nobody_in_between(shared, tmp_path):
    assert (
        run(tmp_path, "Greet whoever comes near.", "--visitor", shared / "video" / "one-by-one-person-detection.mp4")
        == 0
    )
    assert greetings() == pytest.approx([7, 24, 51, 75, 93, 124], abs=1.5)
    assert bpy.context.scene.frame_end / 24 == pytest.approx(139.4, abs=1.5)


def test_near_is_five_metres_from_where_the_actor_stands_and_the_take_replays_without_the_film(tmp_path):
    far = walking(BLUE, (0.5, -6, 7), (5, 6, 7))
    near = walking(RED, (5, 5, 6.5), (7, 1, 6), (9, 1, 4.5), (10, 1, 5.3), (11, 1, 4.5), (14, 1, 4.5))
    film = write_film(tmp_path / "café film.mp4", 14, lambda t: painted(far(t) + near(t), height=1.5, tilt=5))
    assert (
        run(tmp_path, "Place character one turned 90 degrees here (2, 3). Greet whoever comes near.", "--visitor", film)
        == 0
    )
    assert greetings() == pytest.approx([9], abs=1)
    faced = re.search(r"face here \((.*), (.*)\)", stored()).groups()
    assert [*map(float, faced)] == pytest.approx([2 + 4.9, 3 - 1], abs=0.25)  # Facing +X, its right is -Y.
    take, seen = stored(), watch(bpy.context.scene, range(1, 330, 24))
    film.unlink()
    assert run(tmp_path, take) == 0 and "café" not in take
    assert all(
        np.array_equal(places, seen[name]) for name, places in watch(bpy.context.scene, range(1, 330, 24)).items()
    )


def test_a_game_is_played_to_its_end_from_a_stereo_film(tmp_path):
    squares = (0, 3), (-1, 4), (1, 3), (0, 2), (-1, 2)
    stops = [(3 + 4.5 * turn + stay, *square) for turn, square in enumerate(squares) for stay in (0, 3)]
    player = walking(RED, (0.5, -3.5, 3), *stops, (27, -1, 2))
    film = write_film(tmp_path / "game.mp4", 27, lambda t: pair(player(t)), rate=5)
    (tmp_path / "Game.Camera.JSON").write_text('\ufeff{"Baseline": 0.12}', encoding="utf-8")
    assert run(tmp_path, "Play tic tac toe.", "--visitor", film) == 0
    assert stored().count("chalk cross") == 5 and "A draw." in stored()


def test_somebody_in_the_first_frame_is_seen_before_they_move(tmp_path):
    leaving = walking(RED, (0, 0, 4), (3, 0, 4), (6, 4, 4))
    seen = films.watch(write_film(tmp_path / "a.mp4", 9, lambda t: painted(leaving(t))), Camera())
    assert [len(seen.at(at)) for at in (1, 2.9, 5, 8)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot be read"), (b"", "not a film"), (b"words, words" * 99, "not a film")]
)
def test_a_film_that_cannot_be_read_is_named_and_nothing_is_written(tmp_path, capfd, content, cause):
    film, blend = tmp_path / "a.mp4", tmp_path / "a.blend"
    blend.write_bytes(b"mine")
    if content is not None:
        film.write_bytes(content)
    assert run(tmp_path, "Greet whoever comes near.", "--visitor", film, "--blend", blend) == 1
    assert re.fullmatch(rf"voice-director: .*a\.mp4: .*{cause}.*", capfd.readouterr().err.strip().splitlines()[-1])
    assert blend.read_bytes() == b"mine"


def test_a_film_that_nobody_reacts_to_is_refused(tmp_path, capsys):
    assert run(tmp_path, "Wave.", "--visitor", write_film(tmp_path / "a.mp4", 1, lambda t: painted([]))) == 1
    assert "nobody reacts to the film" in capsys.readouterr().err


def test_only_seeing_needs_opencv(tmp_path):
    (script := tmp_path / "a.txt").write_text("Greet whoever comes near. @1 cut")
    code = (
        "import os, sys; sys.modules['cv2'] = None; import bpy, voice_director; from voice_director.cli import main;"
        f"run = ['run', {str(script)!r}]; print(main(run), main([*run, '--visitor', 'a.mp4']), flush=True);"
        "voice_director.register(); os._exit(0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "0 1" in done.stdout and "[vision]" in done.stderr


def test_text_is_no_film(tmp_path, capsys):
    (text := tmp_path / "notes.txt").write_text("Some words.\n" * 900)
    assert run(tmp_path, "Greet whoever comes near.", "--visitor", text) == 1
    assert "not a film" in capsys.readouterr().err


def test_somebody_who_is_cut_in_standing_is_seen_and_a_screen_that_changes_is_not(tmp_path):
    def paint(t):
        picture = painted([(1, 4, RED)] * (2 < t < 5))
        picture[10:60, 40:130] = [(0, 0, 255), (0, 255, 0), (30, 30, 30)][int(t / 2.5) % 3]
        return picture

    seen = films.watch(write_film(tmp_path / "a.mp4", 10, paint), Camera())
    assert [len(seen.at(at)) for at in (1.5, 3.2, 4.9, 9)] == [0, 1, 1, 0]
