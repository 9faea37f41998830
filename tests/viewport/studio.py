"""A real Blender with the built extension in a clean profile, a screen to click on and a microphone to speak into."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

SET_UP = """
import bpy
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.system.viewport_aa = "OFF"
bpy.ops.wm.save_userpref()
"""


class Studio:
    def __init__(self, rig, folder, extension):
        self.folder, self._rig = folder, rig
        keep_open = 'echo "$DISPLAY $PULSE_SERVER"; cat'
        self._booth = subprocess.Popen([rig / "booth", "sh", "-c", keep_open], stdin=-1, stdout=-1, text=True)
        display, pulse = self._booth.stdout.readline().split()
        profile = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder / "config"), "STUDIO": str(folder)}
        cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        self._env = os.environ | profile | {"DISPLAY": display, "PULSE_SERVER": pulse, "XDG_CACHE_HOME": cache}
        self._env |= {"RIG_BIND": f"{extension.parent}:{Path(__file__).parent}", "LP_NUM_THREADS": "1"}
        self._env.pop("VOICE_DIRECTOR_HOME", None)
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
        self.ask("1", seconds=90)
        self.xdotool("mousemove", 600, 450)

    @property
    def log(self):
        return self._log.read_text()

    def kill(self):
        if self._blender.poll() is None:
            os.killpg(self._blender.pid, signal.SIGKILL)
        self._blender.wait()

    def close(self):
        self.kill()
        self._booth.communicate()

    def quit(self):
        """As a user would. Returns Blender's exit code."""
        (self.folder / "question").write_text("bpy.ops.wm.quit_blender()")
        return self._blender.wait(30)

    def run(self, *command):
        subprocess.run([str(part) for part in command], env=self._env, cwd=self.folder, check=True, capture_output=True)

    def ask(self, code, seconds=30):
        """The value of an expression, in the names of probe.py."""
        (self.folder / "asking").write_text(code)
        (self.folder / "asking").rename(self.folder / "question")
        answer, deadline = self.folder / "answer", time.monotonic() + seconds
        while not answer.exists():
            assert self._blender.poll() is None and time.monotonic() < deadline, f"Blender is gone:\n{self.log}"
            time.sleep(0.02)
        reply = json.loads(answer.read_text())
        answer.unlink()
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def until(self, code, seconds=40):
        deadline = time.monotonic() + seconds
        while not self.ask(f"bool({code})"):
            assert time.monotonic() < deadline, (code, self.ask("take(), status().heard, status().messages"), self.log)
            time.sleep(0.05)

    def operate(self, operator, **properties):
        """Presses one of the panel's buttons."""
        return self.ask(f"press(bpy.ops.{operator}, {properties!r})")

    def xdotool(self, *words):
        self.run("xdotool", *words)

    def point(self, *place):
        self.xdotool("mousemove", *self.ask(f"pixel{place}"), "sleep", 0.15)

    def click(self, *place):
        self.point(*place)
        self.xdotool("click", 1)

    def drag(self, corner, opposite):
        (x0, y0), (x1, y1) = self.ask(f"pixel{corner}, pixel{opposite}")
        steps = [("mousemove", x0 + (x1 - x0) * n // 20, y0 + (y1 - y0) * n // 20, "sleep", 0.02) for n in range(21)]
        self.xdotool(*steps[0], "sleep", 0.15, "mousedown", 1, *sum(steps, ()), "sleep", 0.1, "mouseup", 1)

    def start_saying(self, words, voice="rms"):
        """In a synthetic voice. Returns the process that is playing it."""
        sound = self.folder / f"{voice}-{abs(hash(words))}.wav"
        self.run("flite", "-voice", voice, "-t", words, "-o", sound)
        return subprocess.Popen(["paplay", "--latency-msec=120", "-d", "mic", sound], env=self._env)

    def say(self, words, adds=1, click=None):
        """Waits until the take has that many more directions. What goes unheard is said again, in another voice."""
        count, heard = self.ask("len(take()), status().heard and status().heard.moment")
        for voice in ("rms", "slt", "awb"):
            speaking = self.start_saying(words, voice)
            if click:
                self.click(*click)
            speaking.wait()
            deadline = time.monotonic() + 4
            while time.monotonic() < deadline:
                if self.ask(f"status().heard and status().heard.moment != {heard}"):
                    return self.until(f"len(take()) >= {count + adds}") if adds else None
            print(f"Not heard: {words} ({voice})")
        raise AssertionError(f"never heard: {words}")

    def screenshot(self, path):
        self.run("import", "-window", "root", path)
