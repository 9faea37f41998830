"""The paper's receptionist, answered through the microphone of a real Blender."""

import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.viewport.studio import Studio

pytestmark = pytest.mark.viewport
ROOT = Path(__file__).parents[2]
RECEPTIONIST = "Path(__import__(ADD_ON + '.base.files', fromlist=['x']).EXAMPLES, 'receptionist/receptionist.xaml')"
ASKS = "__import__(ADD_ON + '.app.reacting.shown', fromlist=['x']).shown().answers"
QUIET = "bpy.context.scene.frame_current - status().first_frame > status().plan.lines[-1].end"
RIGS = "(bpy.data.objects[name] for name in ('Character One', 'Character Two'))"
PLACES = f"[(rig.matrix_world @ rig.pose.bones['Hips'].head)[:2] for rig in {RIGS}]"  # as they are on the screen
CAFE = (3, -2.5)


@pytest.fixture
def studio(shared, tmp_path):
    subprocess.run([sys.executable, ROOT / "tools/build_extension.py", "--output", tmp_path / "dist"], check=True)
    studio = Studio(shared / "rig", tmp_path, *(tmp_path / "dist").glob("*.zip"))
    yield studio
    if folder := os.environ.get("SCREENSHOTS"):
        studio.screenshot(Path(folder) / "receptionist.png")
    studio.close()


def told(words):
    return f"any({words!r} in line for line in take())"


def test_the_receptionist_asks_again_after_a_silence_and_leads_the_way(studio):
    studio.ask("bpy.data.objects.remove(bpy.data.objects['Cube'])")
    studio.ask("setattr(preferences(), 'headphones', True)")  # An answer then counts over the next prompt, too.
    studio.ask(f"press(lambda _: bpy.ops.voice_director.import_xaml(filepath=str({RECEPTIONIST})), {{}})")
    studio.until(told("Good morning"))
    assert math.dist(*studio.ask(PLACES)) < 1.5
    studio.until(told("Please say café"))
    assert studio.ask(told("I didn't hear anything"))
    studio.until(f"{ASKS} and {QUIET} and status().microphone == 'listening'")
    studio.play_words("the cafe, please")
    studio.until(told("The café is this way"))
    start = studio.ask(PLACES)[0]
    studio.until(f"__import__('math').dist({PLACES}[0], {start}) > 0.5")
    assert math.dist(studio.ask("status().plan.actors['Character One'].root.final[:2].tolist()"), CAFE) < 1.5
    assert "Traceback" not in studio.log, studio.log
