"""The command that downloads."""

from functools import partial
from typing import Any

from ..base import files


def fetch(only: str | None) -> None:
    """Download CMU and Rocketbox clips and Piper voices, used from then on, and an English Vosk model for --model."""
    from tqdm import tqdm

    from ..downloads.fetch import fetch_capture, fetch_voices, fetch_vosk

    for name, download in (("capture", fetch_capture), ("vosk", fetch_vosk), ("voices", fetch_voices)):
        if only in (None, name):
            with tqdm(desc=name, bar_format="{desc:8}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}", total=1) as bar:
                download(partial(_show_progress, bar))
    print("Kept in", files.downloads_folder())


def _show_progress(bar: Any, done: int, total: int) -> None:
    bar.update(done / max(total, done, 1) - bar.n)
