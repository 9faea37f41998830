"""Gives two scripts to a windowed Blender, by voice and by panel, and plots the time that each would take.

This is a model with synthetic speech, not a user study.
"""

import argparse
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from . import chart, model
from .microphone import TimedStudio
from .runs import Run, by_panel, by_voice
from .scripts import SCRIPTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.compare_interfaces", description=__doc__)
    parser.add_argument("rig", type=Path, metavar="RIG_FOLDER", help="with the scripts `blender` and `booth`")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.png")
    asked = parser.parse_args()
    if not all((asked.rig / name).is_file() for name in ("blender", "booth")):
        parser.error(f"{asked.rig} does not hold `blender` and `booth`")
    if asked.out.suffix != ".png" or not asked.out.parent.is_dir():
        parser.error("--out takes a .png in a folder that exists")

    charts = {}
    with TemporaryDirectory() as folder, closing(_studio(asked.rig.resolve(), Path(folder))) as studio:
        for title, script in SCRIPTS.items():
            voice, panel = by_voice(studio, script), by_panel(studio, script)
            if voice.directions != panel.directions:
                raise RuntimeError(f"Voice gave {voice.directions}, but the panel gave {panel.directions}.")
            steps = [step.words for step in script]
            _report(title, steps, voice, panel)
            charts[title] = steps, {"Voice": model.cumulative(voice.costs), "Panel": model.cumulative(panel.costs)}
    chart.draw(charts, asked.out)
    print(f"{chart.STATEMENT}.")


def _studio(rig: Path, folder: Path) -> TimedStudio:
    builder = Path(__file__).parents[1] / "build_extension.py"
    subprocess.run([sys.executable, builder, "--output", folder / "dist"], check=True, stdout=subprocess.DEVNULL)
    (extension,) = (folder / "dist").glob("*linux*.zip")
    return TimedStudio(rig, folder, extension)


def _report(title: str, steps: list[str], voice: Run, panel: Run) -> None:
    def row(name: str, *runs: list[model.Cost]) -> None:
        print(f"  {name:31}" + "".join(f"{cell(costs):46}" for costs in runs).rstrip(), flush=True)

    def cell(costs: list[model.Cost]) -> str:
        speaking = sum(cost.speaking for cost in costs)
        measured = f" + {speaking:.2f} s spoken" if speaking else ""
        return f"{model.cumulative(costs)[-1]:5.2f} s = {model.tally(costs)}{measured}"

    print(f"{title:33}{'Voice':46}Panel")
    for step, spoken, clicked in zip(steps, voice.costs, panel.costs, strict=True):
        row(step, [spoken], [clicked])
    row("In all", voice.costs, panel.costs)
    print(f"  Repeats, and answers of “yes”: {voice.retries}")


if __name__ == "__main__":
    main()
