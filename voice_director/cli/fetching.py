"""The command that downloads."""

from functools import partial
from typing import Any

from ..base import files


def fetch(only: str | None) -> None:
    """Download clips and Piper voices, used from then on, and speech models for --model: Vosk, or Moonshine base."""
    from tqdm import tqdm

    from ..downloads.fetch import fetch_base, fetch_capture, fetch_voices, fetch_vosk

    kinds: dict[str, Any] = {
        "capture": fetch_capture,
        "moonshine": fetch_base,
        "vosk": fetch_vosk,
        "voices": fetch_voices,
    }
    for name, download in kinds.items():
        if only == name or (only is None and name != "moonshine"):
            with tqdm(desc=name, bar_format="{desc:10}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}", total=1) as bar:
                download(partial(_show_progress, bar))
    print("Kept in", files.downloads_folder())


def _show_progress(bar: Any, done: int, total: int) -> None:
    bar.update(done / max(total, done, 1) - bar.n)
