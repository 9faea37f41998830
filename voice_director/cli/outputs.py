"""What the command line writes for a staged take."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import DirectorError
from ..base.files import writable_target, writing

if TYPE_CHECKING:
    from ..app.batch.staging import Staged
    from ..stage.rendering.reels import Reel

_SUFFIXES = {"blend": ".blend", "board": ".pdf", "shots": ".csv", "video": ".mp4", "edit": ".otio", "xaml": ".xaml"}


@dataclass(frozen=True)
class Outputs:
    """Named as the options are."""

    blend: Path | None = None
    board: Path | None = None
    panels: Path | None = None
    shots: Path | None = None
    video: Path | None = None
    edit: Path | None = None
    xaml: Path | None = None
    renderer: str = "workbench"
    quality: str = "draft"
    release: bool = False
    burn_in: bool = False

    def __post_init__(self) -> None:
        for name, suffix in _SUFFIXES.items():
            if (path := getattr(self, name)) and (path.suffix.lower() != suffix or _is(Path.is_dir, path)):
                raise DirectorError(f"give the name of a file that ends in {suffix}", path)
            if path:
                writable_target(path)
        if self.panels and _is(Path.is_file, self.panels):
            raise DirectorError("this is a file; give a folder for the panels", self.panels)

    def refuse_writing_over(self, needed: Iterable[Path], what: str) -> None:
        """Even if that file were kept under another name, the same command would not work again."""
        for file in filter(os.path.exists, needed):
            for name in _SUFFIXES:
                if (path := getattr(self, name)) and path.exists() and path.samefile(file):
                    raise DirectorError(f"--{name} would write over {what}; give another name", path)

    def write(self, reels: Sequence["Reel"], title: str, staged: "Staged | None" = None) -> None:
        """The quickest first, so that giving up on a long render keeps what was finished."""
        from ..app.output.renders import Renders
        from ..app.reacting.xaml_files import write_as_xaml
        from ..stage.baking.release import release

        renders = Renders(reels, own_renderer=self.renderer == "scene")
        if not (self.blend or self.board or self.panels or self.shots or self.video or self.edit or self.xaml):
            print("Nothing was saved: add --blend, --board or --video.")
        if not self.release:
            _save(self.blend)
        if self.xaml and staged:
            write_as_xaml(self.xaml, staged.scene, staged.production)
            _report(self.xaml)
        if self.board or self.panels or self.shots:
            follow("Board", renders.board(title, self.board, self.panels, self.shots))
            _report(self.board, self.panels, self.shots)
        if self.video or self.edit:
            follow("Animatic", renders.animatic(self.video, self.edit, self.quality == "draft", self.burn_in))
            _report(self.video, self.edit)
        if self.release:  # Last, as a board tells our shots by what this removes.
            for reel in reels:
                release(reel.scene)
            _save(self.blend)


def _save(path: Path | None) -> None:
    from ..stage.data.blend_file import quietly, save_scene

    if path:
        with quietly():
            save_scene(path)
        _report(path)


def _is(kind: Callable[[Path], bool], path: Path) -> bool:
    with writing(path):
        return kind(path)


def progress_bar(name: str) -> Any:
    """It shows only on a terminal."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    return tqdm(desc=name, total=1, bar_format=layout, disable=None, leave=False)


def follow(name: str, steps: Any) -> None:
    with closing(steps), progress_bar(name) as bar:
        for done, total, what in _quiet(steps):
            bar.n = done / max(total, 1)
            bar.set_description_str(f"{name}: {what.lower()}")


def _quiet(steps: Iterator[Any]) -> Iterator[Any]:
    from ..stage.data.blend_file import quietly

    return iter(quietly()(lambda: next(steps, None)), None)


def _report(*paths: Path | None) -> None:
    for path in filter(None, paths):
        print("Wrote", path)
