from types import SimpleNamespace

import bpy
import pytest

from voice_director.app import viewports
from voice_director.app.input import microphone
from voice_director.app.take.playback import playback


@pytest.fixture
def screen(scene, monkeypatch):
    """Stands in for a window: `play` lets time pass, a quarter of a second at a time."""

    def play(seconds):
        for _ in range(round(seconds * 4)):
            if screen.playing:
                bpy.context.scene.frame_set(bpy.context.scene.frame_current + 6)
                playback().tick()

    screen = SimpleNamespace(playing=False, steps=[], play=play, wakes=[])
    monkeypatch.setattr(viewports, "window_of", lambda scene: True)
    monkeypatch.setattr(viewports, "show_camera", lambda scene: None)
    monkeypatch.setattr(viewports, "show_from_above", lambda scene, points: None)
    monkeypatch.setattr(viewports, "is_playing", lambda scene: screen.playing)
    monkeypatch.setattr(viewports, "set_playing", lambda scene, playing: setattr(screen, "playing", playing))
    monkeypatch.setattr(viewports, "push_undo", lambda scene, message: screen.steps.append(message))
    monkeypatch.setattr(microphone, "wake", screen.wakes.append)
    return screen
