"""A real Blender with the built extension in a clean profile, a screen to click on and a microphone to speak into."""

import json
import os
import signal
import subprocess
import wave
from pathlib import Path

from tests.waiting import PATIENCE, wait_for

LISTENING = "status().microphone == 'listening'"
SET_UP = """
import bpy
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.system.viewport_aa = "OFF"
bpy.ops.wm.save_userpref()
"""


class Studio:
    def __init__(self, rig, folder, *extensions):
        self.folder, self._rig = folder, rig
        keep_open = 'echo "$DISPLAY $PULSE_SERVER"; cat'
        self._booth = subprocess.Popen([rig / "booth", "sh", "-c", keep_open], stdin=-1, stdout=-1, text=True)
        display, pulse = self._booth.stdout.readline().split()
        profile = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder / "config"), "STUDIO": str(folder)}
        cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        self._env = os.environ | profile | {"DISPLAY": display, "PULSE_SERVER": pulse, "XDG_CACHE_HOME": cache}
        self._env |= {"RIG_BIND": f"{extensions[0].parent}:{Path(__file__).parent}", "LP_NUM_THREADS": "1"}
        for name in ("VOICE_DIRECTOR_HOME", "XDG_DATA_HOME"):
            self._env.pop(name, None)
        for extension in extensions:
            self.run(rig / "blender", "--command", "extension", "install-file", "-r", "user_default", "-e", extension)
        self.run(rig / "blender", "--background", "--python-expr", SET_UP)
        self._log = folder / "blender.log"
        self.start()

    def start(self):
        rig, folder = self._rig, self.folder
        window = ["--window-geometry", "0", "0", "1600", "900", "--python", Path(__file__).with_name("probe.py")]
        with self._log.open("w") as log:
            self._blender = subprocess.Popen(
                [rig / "blender", *window], env=self._env, cwd=folder, stdout=log, stderr=log, start_new_session=True
            )
        self.settle()
        self.xdotool("mousemove", 600, 450)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def is_running(self):
        return self._blender.poll() is None

    def kill(self):
        if self.is_running:
            os.killpg(self._blender.pid, signal.SIGKILL)
        self._blender.wait()

    def close(self):
        self.kill()
        self._booth.communicate()

    def quit(self):
        """As a user would. Returns Blender's exit code."""
        self._send("bpy.ops.wm.quit_blender()")
        return self._blender.wait(PATIENCE)

    def run(self, *command):
        subprocess.run([str(part) for part in command], env=self._env, cwd=self.folder, check=True, capture_output=True)

    def _send(self, code):
        (self.folder / "answer").unlink(missing_ok=True)
        (self.folder / "asking").write_text(code)
        (self.folder / "asking").rename(self.folder / "question")

    def ask(self, code):
        """The value of an expression, in the names of probe.py."""
        self._send(code)
        answer = self.folder / "answer"
        wait_for(lambda: answer.exists() or not self.is_running, lambda: self.log)
        assert answer.exists(), f"Blender is gone:\n{self.log}"
        reply = json.loads(answer.read_text())
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def until(self, code):
        shown = "take(), status().microphone, status().heard, status().messages"
        wait_for(lambda: self.ask(f"bool({code})"), lambda: f"{code}\n{self.ask(shown)}\n{self.log}")

    def settle(self):
        """Between two answers Blender goes once round its loop, and so deals with every event that was waiting."""
        self.ask("None")
        self.ask("None")

    def play_on(self, frames):
        goal = self.ask("bpy.context.scene.frame_current") + frames
        self.until(f"bpy.context.scene.frame_current >= {goal} or not playing()")

    def operate(self, operator, **properties):
        """Presses one of the panel's buttons."""
        return self.ask(f"press(bpy.ops.{operator}, {properties!r})")

    def xdotool(self, *words):
        self.run("xdotool", *words)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.xdotool("key", key)

    def point(self, *place):
        self.xdotool("mousemove", *self.ask(f"pixel{place}"))

    def click(self, *place):
        self.point(*place)
        self.xdotool("click", 1)

    def drag(self, corner, opposite):
        (x0, y0), (x1, y1) = self.ask(f"pixel{corner}, pixel{opposite}")
        self.xdotool("mousemove", x0, y0)
        self.xdotool("mousedown", 1)
        for step in range(1, 5):
            self.xdotool("mousemove", x0 + (x1 - x0) * step // 4, y0 + (y1 - y0) * step // 4)
        self.xdotool("mouseup", 1)

    def play_words(self, words, quiet=0):
        """Into the microphone in a synthetic voice, with `quiet` seconds of silence after them."""
        spoken, sound = self.folder / "spoken.wav", self.folder / "sound.wav"
        self.run("flite", "-voice", "rms", "-t", words, "-o", spoken)
        with wave.open(str(spoken)) as source, wave.open(str(sound), "wb") as padded:
            padded.setparams(source.getparams())
            silence = bytes(quiet * source.getframerate() * source.getsampwidth())
            padded.writeframes(source.readframes(source.getnframes()) + silence)
        # The sound server is given all of it at once, so that a stall cannot put a gap in a word.
        self.run("paplay", "--latency-msec=20000", "-d", "mic", sound)

    def say(self, words, adds=1, click=None):
        """Once, when the add-on is listening. Waits until the take has that many more directions.

        The pointer stays where it clicked, so "here" is the same place however long the words take to follow.
        """
        if click:
            self.click(*click)
        self.until(LISTENING)
        count, heard = self.ask("len(take()), status().heard and status().heard.moment")
        self.play_words(words)
        self.until(f"status().guess or (status().heard and status().heard.moment != {heard})")
        # Whether a phrase is sure or only offered can turn on where the detector's steps happen to fall in it.
        if self.ask("status().guess"):
            self.operate("voice_director.answer", yes=True)
        if adds:
            self.until(f"len(take()) >= {count + adds}")

    def screenshot(self, path):
        self.run("import", "-window", "root", path)
