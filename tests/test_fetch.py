import hashlib
import io
import os
import re
import resource
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.downloads import fetch
from voice_director.downloads.fetch import fetch_capture, fetch_voices, fetch_vosk
from voice_director.motion.library.capture import entries_by_file, fetched_path
from voice_director.motion.library.catalogue import CAPTURE, read_catalogue
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN

ENTRIES = read_catalogue(CAPTURE)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.content:
            return self.send_error(404)
        body = self.server.content[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)
        self.server.may_hang_up.wait(5)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.asked, server.withheld = {}, [], 0
        server.may_hang_up = threading.Event()
        server.may_hang_up.set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_hang_up.set()
        server.shutdown()


def address(entry):
    return f"/{entry.folder}/{entry.file}" if entry.sha1 else f"/{int(entry.file.split('_')[0]):03}/{entry.file}"


@pytest.fixture
def stand_ins(server, monkeypatch):
    """A catalogue of a few files, and a valid BVH of the right length for each."""
    lines = (files.MOTION_LIBRARY / "built_in" / "idle.bvh").read_text().splitlines()
    at, few = lines.index("MOTION"), {e.file: e for e in ENTRIES.values() if e.since == "capture"}
    monkeypatch.setattr(fetch, "entries_by_file", lambda: few)
    for entry in few.values():
        motion = [f"Frames: {entry.total_frames}", "Frame Time: .0083333", *[lines[-1]] * entry.total_frames]
        server.content[address(entry)] = "\n".join(lines[: at + 1] + motion).encode()
    return server


def ignore(done, total):
    pass


def installed(downloads):
    return [path for path in downloads.rglob("*") if path.is_file()]


def test_both_collections_are_fetched_checked_and_played(shared, rocketbox, server):
    cmu = shared / "mocap" / "cmu"
    for entry in entries_by_file().values():
        server.content[address(entry)] = ((rocketbox if entry.sha1 else cmu) / entry.file).read_bytes()
    sound, server.content[wave] = server.content[wave := address(ENTRIES["wave"])], b"Kaydara FBX Binary"
    with pytest.raises(DirectorError, match="damaged: its hash"):
        fetch_capture(ignore, server.url, server.url)
    assert Library().clip_set == "cmu" and not Library().database.notes
    server.content[wave] = sound
    fetch_capture(ignore, server.url, server.url)
    assert sorted(server.asked) == sorted([*server.content, wave]) and fetch.has_capture()
    fetched, named = Library(), Library(cmu)
    assert fetched.clip_set == "cmu and rocketbox" and not fetched.database.notes
    assert {verb: fetched.clip(verb, MANNEQUIN).source for verb in ENTRIES} == {v: e.file for v, e in ENTRIES.items()}
    assert np.allclose(fetched.clip("walk", MANNEQUIN).rotations, named.clip("walk", MANNEQUIN).rotations)


def test_only_missing_or_damaged_capture_is_fetched_again(stand_ins):
    steps, total = [], len(stand_ins.content)
    fetch_capture(lambda *step: steps.append(step), stand_ins.url, stand_ins.url)
    assert steps == [(done, total) for done in range(total + 1)]
    stand_ins.asked.clear()
    fetched_path(ENTRIES["run"]).write_text("HIERARCHY")
    fetch_capture(ignore, stand_ins.url, stand_ins.url)
    assert stand_ins.asked == [address(ENTRIES["run"])]


@pytest.mark.parametrize("cause", ["404", "damaged", "frames", "stopped after"])
def test_a_failed_fetch_changes_no_animation_and_resumes(stand_ins, cause):
    whole, last = dict(stand_ins.content), address(ENTRIES["jump forward"])
    if cause == "404":
        del stand_ins.content[last]
    elif cause == "damaged":
        stand_ins.content[last] = b"<html>Sign in to this network</html>"
    elif cause == "frames":
        stand_ins.content[last] = stand_ins.content[address(ENTRIES["walk"])]
    else:
        stand_ins.withheld = 10
    with pytest.raises(DirectorError, match=f"http://.*{cause}"):
        fetch_capture(ignore, stand_ins.url, stand_ins.url)
    assert not Library().uses_capture
    stand_ins.content, stand_ins.withheld = whole, 0
    fetch_capture(ignore, stand_ins.url, stand_ins.url)
    assert Library().uses_capture and len(stand_ins.asked) == len(whole) + 1


def test_no_connection_is_one_message(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(DirectorError, match="check the connection"):
        fetch_capture(ignore, server.url, server.url)


def serve_archive(server, *names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, "weights")
    server.content["/model.zip"] = buffer.getvalue()
    return server.url + "/model.zip", hashlib.sha256(buffer.getvalue()).hexdigest()


def test_the_vosk_folder_is_the_model_and_is_fetched_once(server, downloads):
    steps, source = [], serve_archive(server, "small-en/am/final.mdl", "small-en/conf/model.conf")
    for _ in range(2):
        fetch_vosk(lambda *step: steps.append(step), *source)
    assert (downloads / "vosk" / "am" / "final.mdl").read_text() == "weights"
    assert [path.name for path in downloads.iterdir()] == ["vosk"]
    assert set(steps) == {(len(server.content["/model.zip"]),) * 2}


def test_a_wrong_model_installs_nothing(server, downloads):
    url, sha256 = serve_archive(server, "small-en/am/final.mdl", "../stray")
    with pytest.raises(DirectorError, match="SHA-256"):
        fetch_vosk(ignore, url, "0" * 64)
    with pytest.raises(DirectorError, match="not a Vosk model"):
        fetch_vosk(ignore, url, sha256)
    assert not installed(downloads.parent)


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o120777 << 16
    return member


@pytest.mark.parametrize("name", ["m/../../out", "{}/out", "m\\..\\..\\out", "C:/out", link("m/link")], ids=range(5))
def test_an_archive_cannot_lead_outside_its_folder(server, tmp_path, name):
    source = serve_archive(server, "m/final.mdl", name.format(tmp_path) if isinstance(name, str) else name)
    with pytest.raises(DirectorError, match="leads outside"):
        fetch_vosk(ignore, *source)
    assert not installed(tmp_path)


@pytest.mark.parametrize("limit", ["_LARGEST_UNPACKED", "_MOST_MEMBERS"])
def test_an_archive_cannot_expand_without_bound(server, downloads, monkeypatch, limit):
    monkeypatch.setattr(fetch, limit, 2)
    with pytest.raises(DirectorError, match="unpacks to over"):
        fetch_vosk(ignore, *serve_archive(server, "m/a", "m/b", "m/c"))
    assert not installed(downloads)


@pytest.mark.parametrize("mishap", ["timed out", "cancelled", "cannot be written"])
def test_fetching_again_keeps_the_old_model_until_the_new_is_whole(server, downloads, monkeypatch, mishap):
    def progress(done, total):
        if mishap == "cancelled":
            raise DirectorError(mishap)

    fetch_vosk(ignore, *serve_archive(server, "m/old"))
    source, before = serve_archive(server, "m/new"), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(DirectorError, match=mishap), monkeypatch.context() as patch:
        if mishap == "timed out":
            patch.setattr(fetch, "_PATIENCE", 0.1)
            patch.setattr(server, "withheld", 10)
            server.may_hang_up.clear()
        elif mishap == "cannot be written":
            resource.setrlimit(resource.RLIMIT_FSIZE, (3, before[1]))
        try:
            fetch_vosk(progress, *source, again=True)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
            server.may_hang_up.set()
    assert installed(downloads) == [downloads / "vosk" / "old"]
    fetch_vosk(ignore, *source, again=True)
    assert installed(downloads) == [downloads / "vosk" / "new"]


def test_what_a_killed_fetch_left_is_not_a_model_and_is_cleared(server, downloads):
    for name in (".writing-killed", ".writing-alive"):
        (downloads / name / "vosk" / "am").mkdir(parents=True)
    os.utime(downloads / ".writing-killed", (0, 0))
    assert not fetch.has_vosk()
    fetch_vosk(ignore, *serve_archive(server, "m/a"))
    assert sorted(path.name for path in downloads.iterdir()) == [".writing-alive", "vosk"]


def test_voices_arrive_whole_or_not_at_all_and_only_the_damaged_come_again(server, downloads):
    content = {"en_US-a-low.onnx.json": b"{}", "en_US-a-low.onnx": b"model"}
    pins = {name: hashlib.sha256(data).hexdigest() for name, data in content.items()}
    server.content = {f"/en/en_US/a/low/{name}": b"{}" for name in content}
    with pytest.raises(DirectorError, match="damaged"):
        fetch_voices(ignore, server.url, pins)
    assert installed(downloads) == []
    server.content = {f"/en/en_US/a/low/{name}": data for name, data in content.items()}
    folder = fetch_voices(ignore, server.url, pins)
    (folder / "en_US-a-low.onnx").write_bytes(b"mod")
    server.asked.clear()
    fetch_voices(ignore, server.url, pins)
    assert len(server.asked) == 1 and {path.name: path.read_bytes() for path in installed(downloads)} == content


def test_the_larger_speech_model_is_checked_as_it_arrives(server, downloads):
    pins = {"encoder.onnx": hashlib.sha256(b"model").hexdigest()}
    server.content = {"/encoder.onnx": b"mod"}
    with pytest.raises(DirectorError, match="damaged"):
        fetch.fetch_base(ignore, server.url, pins)
    server.content = {"/encoder.onnx": b"model"}
    assert (fetch.fetch_base(ignore, server.url, pins) / "encoder.onnx").read_bytes() == b"model"


@pytest.mark.parametrize("url", [fetch.CAPTURE_URL, fetch.VOICES_URL])
def test_what_comes_from_a_repository_comes_from_one_commit(url):
    assert re.search(r"/[0-9a-f]{40}(/|$)", url)
