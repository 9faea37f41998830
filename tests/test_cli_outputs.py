import pytest

from voice_director.cli import main
from voice_director.stage.rendering import animatic, storyboard


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_PIXELS", 32)
    monkeypatch.setattr(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.05)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Nod. Render the board. Render the animatic. Cancel render.")
    return lambda options: main(["run", "a.txt", *options.split()])


def test_only_what_the_options_ask_for_is_written(run, tmp_path, capfd):
    assert run("--panels panels --shots a.csv --edit a.otio") == 0
    assert {path.name for path in tmp_path.iterdir()} - {"downloads"} == {
        "a-media",
        "a.csv",
        "a.otio",
        "a.txt",
        "panels",
    }
    assert capfd.readouterr().err == ""


def test_ctrl_c_leaves_nothing_half_written(run, tmp_path, monkeypatch):
    def interrupted(*arguments, encode=animatic.encode):
        encode(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(animatic, "encode", interrupted)
    assert run("--video a.mp4 --edit a.otio") == 130
    assert [path.name for path in tmp_path.iterdir() if path.name != "downloads"] == ["a.txt"]


@pytest.mark.parametrize("option", ["--video", "--edit", "--shots", "--panels"])
def test_an_output_of_the_wrong_kind_is_refused(run, capfd, option):
    assert run(f"{option} a.txt") == 1
    assert "a.txt: " in capfd.readouterr().err


@pytest.mark.parametrize("option", ["--shots {}.csv", "--panels {}"])
def test_a_name_too_long_for_the_disk_is_refused(run, capfd, option):
    assert run(option.format("x" * 300)) == 1
    assert "cannot be written" in capfd.readouterr().err
