"""Reading a feature, and staging ten times the scenes."""

import gc
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from voice_director.base import files
from voice_director.cli import main
from voice_director.language.grammar import grammar
from voice_director.stage.data.blend_file import quietly

from .rows import Row

_SCENE = """INT. ROOM {n} - DAY

ANN stands at the window. BO enters and crosses to the table.

{talk}
She turns away. He picks up the cup.

"""
_TALK = "BO\n(quietly)\nI came when I heard about {n}.\n\nANN\nYou need not have. It was all over by noon.\n\n"


def measure() -> Iterator[Row]:
    with files.scratch_folder() as folder:
        _run("run", _written(folder, 1, 1))
        short, feature = (_run("check", _written(folder, scenes, 7)) for scenes in (12, 120))
        yield Row("Checking 120 pages, against 12", feature / short, f"{feature:.1f} s", at_most=12)
        few, many = (_run("run", _written(folder, scenes, 1)) for scenes in (2, 20))
        yield Row("Staging ten times the scenes, time", many / few, f"{many:.0f} s for 20", at_most=12)
        few, many = (_peak(_written(folder, scenes, 1)) for scenes in (1, 10))
        yield Row("Staging ten times the scenes, memory", many / few, f"{many / 1e6:.0f} MB in Python", at_most=9)


def _written(folder: Path, scenes: int, exchanges: int) -> Path:
    """Seven exchanges fill a page."""
    text = "".join(
        _SCENE.format(n=n, talk="".join(_TALK.format(n=n + at) for at in range(exchanges))) for n in range(scenes)
    )
    (path := folder / "film.fountain").write_text(text, encoding="utf-8")
    return path


def _run(command: str, path: Path) -> float:
    for cached in (grammar._load, grammar._standard):  # Or the shorter film would find its grammars made already.
        cached.cache_clear()
    began = time.process_time()
    with quietly(), redirect_stdout(StringIO()):
        assert main([command, str(path)]) == 0
    return time.process_time() - began


def _peak(path: Path) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        _run("run", path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
