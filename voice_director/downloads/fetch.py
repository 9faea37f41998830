"""Downloads what the add-on may use but does not ship: motion clips, speech models and Piper voices."""

import hashlib
import io
import stat
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from http.client import HTTPException
from itertools import count
from pathlib import Path, PureWindowsPath
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from ..base import files
from ..base.errors import DirectorError
from ..motion.entry import Entry
from ..motion.library.capture import check_capture, entries_by_file, fetched_path
from ..motion.library.library import Library
from ..speech.engines.moonshine import base_folder
from ..speech.voices import STOCK, fetched_folder

CAPTURE_URL = "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/5d98bb6b62b4735d89ff5f53e96899de2b92d8b4/data"
ROCKETBOX_URL = "https://raw.githubusercontent.com/microsoft/Microsoft-Rocketbox/0943055db6ec570bcef9f2c8b41c9e5467c808f9/Assets/Animations"
VOSK_URL = "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip"
VOSK_SHA256 = "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
VOICES_URL = "https://huggingface.co/rhasspy/piper-voices/resolve/c10ece1aade47bb51c153c893d14e5bf8e5b7117"
VOICE_SHA256 = {
    "en_US-john-medium.onnx.json": "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    "en_US-john-medium.onnx": "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
    "en_US-ljspeech-medium.onnx.json": "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    "en_US-ljspeech-medium.onnx": "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
    "en_GB-cori-high.onnx.json": "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
    "en_GB-cori-high.onnx": "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
}
BASE_URL = "https://huggingface.co/onnx-community/moonshine-base-ONNX/resolve/main/onnx"
BASE_SHA256 = {
    "encoder_model_quantized.onnx": "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
    "decoder_model_merged_quantized.onnx": "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
}

Progress = Callable[[int, int], object]  # done, total. It may raise, to cancel; nothing is then installed.

_PATIENCE = 30  # seconds of silence from a server
_LARGEST = 200_000_000  # bytes
_LARGEST_UNPACKED, _MOST_MEMBERS = 500_000_000, 1000


def has_capture() -> bool:
    return all(fetched_path(entry).is_file() for entry in entries_by_file().values())


def has_base() -> bool:
    return all((base_folder() / name).is_file() for name in BASE_SHA256)


def has_vosk() -> bool:
    return any(_vosk_folder().glob("*"))


def has_voices() -> bool:
    return all((fetched_folder() / f"{name}{ending}").is_file() for name in STOCK for ending in (".onnx", ".onnx.json"))


def fetch_capture(progress: Progress, base_url: str = CAPTURE_URL, rocketbox_url: str = ROCKETBOX_URL) -> None:
    """Gets each catalogued file that is missing or damaged. Progress counts files.

    What has arrived waits for the rest of its collection, so a fetch that fails changes no animation, and resumes.
    """
    entries, waiting = entries_by_file().values(), files.downloads_folder() / "arriving"
    wanted = [entry for entry in entries if not _is_sound(fetched_path(entry), entry)]
    done = count(len(entries) - len(wanted))
    for collection in ([e for e in wanted if not e.sha1], [e for e in wanted if e.sha1]):
        for entry in collection:
            progress(next(done), len(entries))
            if not _is_sound(waiting / entry.file, entry):
                folder = (
                    f"{rocketbox_url}/{entry.folder}" if entry.sha1 else f"{base_url}/{entry.file.split('_')[0]:0>3}"
                )
                _keep(f"{folder}/{entry.file}", waiting / entry.file, entry)
        for entry in collection:
            with files.writing(path := fetched_path(entry)):
                path.parent.mkdir(exist_ok=True)
                (waiting / entry.file).replace(path)
    Library().database  # noqa: B018 (It is built now, so that the first direction does not wait for it.)
    progress(len(entries), len(entries))


def _keep(url: str, path: Path, entry: Entry) -> None:
    content = _download(url)
    with files.written_whole(path) as draft:
        draft.write_bytes(content)
        try:
            check_capture(draft, entry)
        except DirectorError as error:
            raise DirectorError(f"the download is damaged: {error.cause}", url, error.line) from None


def fetch_vosk(progress: Progress, url: str = VOSK_URL, sha256: str = VOSK_SHA256, again: bool = False) -> Path:
    """Gets the model, and returns its folder. Progress counts bytes; a total of 0 is unknown.

    A model that is there is kept, unless `again` asks to replace it.
    """
    folder = _vosk_folder()
    if has_vosk() and not again:
        return folder
    content = _download(url, progress)
    if hashlib.sha256(content).hexdigest() != sha256.lower():
        raise DirectorError("the download is damaged: its SHA-256 is not the expected one", url)
    files.remove_abandoned_drafts(folder.parent)
    with files.written_whole(folder) as draft:
        _unpack(content, unpacked := draft.with_name("archive"), url)
        inside = list(unpacked.glob("*"))
        if len(inside) != 1 or not inside[0].is_dir():
            raise DirectorError("the download is not a Vosk model: it should hold one folder", url)
        inside[0].rename(draft)
        progress(len(content), len(content))  # the last chance to cancel
    return folder


def fetch_voices(progress: Progress, base_url: str = VOICES_URL, sha256: Mapping[str, str] = VOICE_SHA256) -> Path:
    def url_of(name: str) -> str:
        locale, speaker, quality = name.partition(".")[0].split("-")
        return f"{base_url.rstrip('/')}/{locale.partition('_')[0]}/{locale}/{speaker}/{quality}/{name}"

    return _fetch_models(progress, fetched_folder(), url_of, sha256)


def fetch_base(progress: Progress, base_url: str = BASE_URL, sha256: Mapping[str, str] = BASE_SHA256) -> Path:
    return _fetch_models(progress, base_folder(), lambda name: f"{base_url}/{name}", sha256)


def _fetch_models(progress: Progress, folder: Path, url_of: Callable[[str], str], sha256: Mapping[str, str]) -> Path:
    """Gets each file that is missing or damaged, and returns their folder. Progress counts hundredths of a model."""
    total, done = 100 * sum(name.endswith(".onnx") for name in sha256), 0

    def within_a_model(received: int, size: int) -> None:
        progress(done + (100 * received // size if size else 0), total)

    with _installing(folder) as drafts:
        for name, expected in sha256.items():
            progress(done, total)
            is_model = name.endswith(".onnx")
            if _sha256_of(folder / name) != expected:
                content = _download(url_of(name), within_a_model) if is_model else _download(url_of(name))
                if hashlib.sha256(content).hexdigest() != expected:
                    raise DirectorError("the download is damaged: its SHA-256 is not the expected one", url_of(name))
                (drafts / name).write_bytes(content)
            done += 100 * is_model
        progress(total, total)
    return folder


def _installing(folder: Path) -> AbstractContextManager[Path]:
    files.remove_abandoned_drafts(folder.parent)
    files.remove_abandoned_drafts(folder)
    return files.written_into(folder)


def _unpack(content: bytes, folder: Path, url: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            # zipfile never yields more of a member than it declares.
            if len(members) > _MOST_MEMBERS or sum(each.file_size for each in members) > _LARGEST_UNPACKED:
                most = f"{_MOST_MEMBERS} files or {_LARGEST_UNPACKED // 10**6} MB"
                raise DirectorError(f"the download is not a Vosk model: it unpacks to over {most}", url)
            for member in members:
                name = PureWindowsPath(member.filename)  # which knows drives, and both slashes
                if name.anchor or ".." in name.parts or stat.S_ISLNK(member.external_attr >> 16):
                    raise DirectorError(f"the download is not a Vosk model: “{member.filename}” leads outside it", url)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise DirectorError(f"the download cannot be unpacked: {error}", url) from None


def _sha256_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _vosk_folder() -> Path:
    return files.downloads_folder() / "vosk"


def _is_sound(path: Path, entry: Entry) -> bool:
    try:
        check_capture(path, entry)
    except DirectorError:
        return False
    return True


def _download(url: str, progress: Progress = lambda done, total: None) -> bytes:
    content = bytearray()
    try:
        with urlopen(url, timeout=_PATIENCE) as response:
            total = response.length or 0
            while chunk := response.read1(1 << 16):
                content += chunk
                if max(total, len(content)) > _LARGEST:
                    raise DirectorError(f"cannot be downloaded: it is over {_LARGEST // 10**6} MB", url)
                progress(len(content), total)
    except HTTPError as error:
        raise DirectorError(f"cannot be downloaded: the server answered {error.code} {error.reason}", url) from None
    except (OSError, HTTPException) as error:
        reason = error.reason if isinstance(error, URLError) else error
        raise DirectorError(f"cannot be downloaded: {reason}; check the connection and try again", url) from None
    if len(content) < total:
        raise DirectorError(f"the download stopped after {len(content)} of {total} bytes; try again", url)
    return bytes(content)
