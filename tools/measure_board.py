"""Prints what a script's board costs, as a multiple of the bare rendering of its panels.

python -m tools.measure_board SCRIPT
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from voice_director.app.production import Production
from voice_director.base.files import read_text
from voice_director.board.cards import slates_of
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.stage.data.blend_file import open_scene, quietly
from voice_director.stage.rendering.reels import Reel
from voice_director.stage.rendering.scene_footage import footage_of
from voice_director.stage.rendering.stills import Progress, aspect_of, stills
from voice_director.stage.rendering.storyboard import PANEL_PIXELS, board
from voice_director.stage.set.survey import survey


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    script = parser.parse_args().script
    scene = open_scene(None)
    production = Production(survey(scene), Library(capture=False), Take(()))
    production.play(parse_script(read_text(script), production.grammar, script).directions)
    plan, first = production.stage(scene), scene.frame_start
    with TemporaryDirectory() as name, quietly():
        out = Path(name)
        list(stills(scene, [first], out, PANEL_PIXELS))  # The first render compiles shaders: neither side pays that.
        outputs = {"pdf": out / "board.pdf", "panels": out / "panels", "shot_list": out / "shots.csv"}
        whole = _seconds(board([Reel(scene, plan, first)], script.stem, own_renderer=False, **outputs))
        with footage_of(scene, plan, first) as footage:
            frames = [first + card.frame for slate in slates_of(footage, aspect_of(scene)) for card in slate.cards]
        bare = _seconds(stills(scene, frames, out, PANEL_PIXELS))
    print(f"{len(frames)} panels")
    for clock, ours, theirs in zip(("Elapsed", "Processor"), whole, bare, strict=True):
        print(f"{clock}: board {ours:.2f} s, bare rendering {theirs:.2f} s, ratio {ours / theirs:.2f}")


def _seconds(steps: Iterator[Progress]) -> tuple[float, float]:
    """Elapsed, and of the processor, which other programs disturb less."""
    elapsed, processor = time.perf_counter(), time.process_time()
    list(steps)
    return time.perf_counter() - elapsed, time.process_time() - processor


if __name__ == "__main__":
    main()
