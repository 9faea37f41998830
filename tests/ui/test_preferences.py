import hashlib
import io
import shutil
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest

import voice_director
from voice_director.app.fetching import fetches
from voice_director.app.state import preferences
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.downloads import fetch
from voice_director.motion.library.capture import fetched_path
from voice_director.motion.library.catalogue import CAPTURE, read_catalogue
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.ui.preferences import page
from voice_director.ui.viewport.modal_operators import is_talk_key

CLIPS = files.MOTION_LIBRARY / "built_in"
ops = bpy.ops.voice_director


@pytest.fixture
def settings(scene):
    add_ons = bpy.context.preferences.addons
    add_ons.new().module = preferences.ADD_ON
    voice_director.register()
    yield preferences.get()
    voice_director.unregister()
    add_ons.remove(add_ons[preferences.ADD_ON])


def clip_folder(path, **sources):
    path.mkdir()
    for verb, source in sources.items():
        shutil.copy(CLIPS / f"{source}.bvh", path / f"{verb}.bvh")
    ops.add_clip_folder(directory=str(path))
    return path


def test_the_stand_in_has_the_real_defaults(settings):
    assert isinstance(settings, bpy.types.AddonPreferences)
    real = {name: getattr(settings, name) for name in type(settings).__annotations__}
    assert real | {"clip_folders": tuple(settings.clip_folders)} == vars(preferences.DEFAULTS)


def test_every_talk_key_is_an_event(settings):
    keys = settings.bl_rna.properties["talk_key"].enum_items.keys()
    assert set(keys) <= set(bpy.types.Event.bl_rna.properties["type"].enum_items.keys())


def test_no_talk_key_on_offer_is_one_of_blenders(settings):
    (file,) = Path(bpy.utils.system_resource("SCRIPTS")).glob("presets/keyconfig/keymap_data/blender_default.py")
    default = bpy.utils.execfile(str(file))
    taken = {
        event["type"]
        for name, _, content in default.generate_keymaps(default.Params())
        if name in ("Window", "Screen", "Frames", "3D View", "3D View Generic", "Object Mode", "Pose")
        for _, event, _ in content["items"]
        if not event.keys() & {"shift", "ctrl", "alt", "oskey"}
    }
    assert "G" in taken and settings.talk_key in page.OFFERED_TALK_KEYS
    assert not taken & set(page.OFFERED_TALK_KEYS)
    assert settings.bl_rna.properties["talk_key"].enum_items["BUTTON4MOUSE"].value == 10  # as it was stored


@pytest.mark.parametrize(("shift", "down", "ours"), [(False, False, True), (True, False, False), (True, True, True)])
def test_the_talk_key_with_a_modifier_is_left_to_blender(settings, shift, down, ours):
    event = SimpleNamespace(type="F8", value="PRESS", shift=shift, ctrl=False, alt=False, oskey=False)
    assert is_talk_key(event, down) == ours


def test_a_chosen_microphone_is_kept_by_name_and_saved(settings):
    bpy.context.preferences.is_dirty = False
    ops.choose_microphone(name="Micrófono (USB)")
    assert settings.microphone == "Micrófono (USB)"
    assert bpy.context.preferences.is_dirty


@pytest.mark.parametrize("typed", ["{}", " {}/ ", '"{}"'])
def test_a_folder_may_be_typed_loosely(settings, tmp_path, typed):
    assert preferences.model_folder() is None
    settings.model_folder = typed.format(tmp_path / "José")
    assert preferences.model_folder() == tmp_path / "José"


def test_the_higher_clip_folder_wins(settings, tmp_path):
    def source():
        return preferences.library().clip("wave", MANNEQUIN).source

    clip_folder(tmp_path / "mine", Wave="wave")
    clip_folder(tmp_path / "studio", wave="wave", stroll="walk")
    settings.clip_folders.add()  # A row left empty is passed over.
    assert (source(), sorted(preferences.library().taught)) == ("Wave.bvh", ["stroll", "wave"])
    ops.raise_clip_folder(index=1)
    assert source() == "wave.bvh"
    ops.remove_clip_folder(index=0)
    assert preferences.library().taught == ("wave",)


def test_the_library_is_kept_until_its_files_change(settings, tmp_path):
    folder = clip_folder(tmp_path / "clips", stroll="walk")
    first = preferences.library()
    assert preferences.library() is first
    shutil.copy(CLIPS / "run.bvh", folder / "stroll.bvh")
    assert preferences.library() is not first
    assert not preferences.library().uses_capture
    (walk := fetched_path(read_catalogue(CAPTURE)["walk"])).parent.mkdir(parents=True)
    walk.touch()
    assert preferences.library().uses_capture


def test_a_missing_clip_folder_is_named(settings, tmp_path):
    ops.add_clip_folder(directory=str(tmp_path / "gone"))
    with pytest.raises(DirectorError, match="gone: the library folder cannot be read"):
        preferences.library()


class Handler(BaseHTTPRequestHandler):
    """Sends half of the model, and the rest once the test lets it."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path != "/model.zip":
            return self.send_error(404)
        body = self.server.body
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        self.server.go_on.wait(30)
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(settings, monkeypatch):
    """Both buttons fetch from here. It has a model and no capture."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(bpy.context.preferences.system, "use_online_access", True)
    model = io.BytesIO()
    with zipfile.ZipFile(model, "w") as archive:
        archive.writestr("small-en/am/final.mdl", "weights")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.asked = model.getvalue(), []
        server.go_on, server.begun = threading.Event(), threading.Event()
        url, fetch_vosk = f"http://127.0.0.1:{server.server_port}", fetch.fetch_vosk

        def fetch_model(progress, **options):
            def watched(*step):
                progress(*step)
                server.begun.set()

            return fetch_vosk(watched, f"{url}/model.zip", hashlib.sha256(server.body).hexdigest(), **options)

        monkeypatch.setattr(fetch, "fetch_vosk", fetch_model)
        monkeypatch.setattr(fetch, "fetch_capture", partial(fetch.fetch_capture, base_url=url, rocketbox_url=url))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.go_on.set()
        server.shutdown()


def half_fetched(server):
    assert ops.fetch(kind="VOSK") == {"FINISHED"}
    assert server.begun.wait(30)
    return fetches().latest("VOSK")


def finish(server, job):
    server.go_on.set()
    job.join(30)
    assert not job.is_alive()


def test_a_fetch_goes_on_behind_blender_and_replaces_a_damaged_model(server, downloads, timers):
    weights = downloads / "vosk" / "am" / "final.mdl"
    weights.parent.mkdir(parents=True)
    weights.write_text("wei")
    job = half_fetched(server)
    assert job.busy and job.fraction == pytest.approx(0.5, abs=0.01)
    assert ops.fetch(kind="VOSK") == {"CANCELLED"}
    assert timers()
    finish(server, job)
    assert (job.failure, weights.read_text(), server.asked) == ("", "weights", ["/model.zip"])
    assert [path.name for path in downloads.iterdir()] == ["vosk"]
    assert not timers()


@pytest.mark.parametrize("how", ["button", "offline"])
def test_a_stopped_fetch_installs_nothing(server, how, timers):
    job = half_fetched(server)
    if how == "button":
        ops.cancel_fetch(kind="VOSK")
    else:
        bpy.context.preferences.system.use_online_access = False
        timers()
    assert not job.busy
    finish(server, job)
    assert not job.failure and not fetch.has_vosk()


def test_disabling_ends_a_fetch(server, monkeypatch, timers):
    job = half_fetched(server)
    join = job.join
    monkeypatch.setattr(job, "join", lambda _: (server.go_on.set(), join(30)))
    voice_director.unregister()
    assert not job.is_alive() and not fetch.has_vosk()
    assert not timers()


def test_a_failed_fetch_says_why(server):
    ops.fetch(kind="CAPTURE")
    finish(server, job := fetches().latest("CAPTURE"))
    assert "the server answered 404" in job.failure
    assert not fetch.has_capture()


def test_nothing_is_fetched_while_online_access_is_off(server):
    bpy.context.preferences.system.use_online_access = False
    with pytest.raises(RuntimeError, match="Online access is off"):
        ops.fetch(kind="VOSK")
    assert fetches().latest("VOSK") is None and server.asked == []
