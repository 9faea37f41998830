"""Builds the Blender extension: a zip for each platform, with the wheels of pyproject.toml's dependencies."""

import argparse
import hashlib
import json
import os
import platform
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pefile

ROOT = Path(__file__).resolve().parents[1]
VISION = ROOT / "vision"
LARGEST = 150_000_000  # bytes; Blender's extensions site allows 200 MB

# Each Python that Blender has used, with the oldest numpy that came with it. The wheels must work with that.
PYTHONS = {"3.11": "numpy==1.24.*", "3.13": "numpy==2.2.*"}
# Blender has these. A second copy would take their place for every add-on.
IN_BLENDER = {"bpy", "numpy", "requests", "certifi", "charset-normalizer", "idna", "urllib3"}
# Required by our libraries, but only for tools of theirs that the add-on never imports.
UNUSED = {"sympy", "mpmath", "websockets", "filelock"}
# Their compiled wheels are several times larger, are needed for each Python, and add only speed.
PURE = {"fonttools"}
# Only this folder of this wheel is read. It goes in the zip as data, and the wheel's own libraries stay out.
WEIGHTS_WHEEL, WEIGHTS, WEIGHTS_IN_ZIP = "moonshine_voice-", "moonshine_voice/assets/tiny-en/", "models/moonshine/"
# Later releases need a newer C++ runtime than Blender 4 carries on Windows. Every platform gets the same one.
LIMITS = ["onnxruntime<1.21"]
DATA = ("behaviours", "examples", "grammars", "motion_library")
# Pure Python, but published only as source.
SOURCE_ONLY = {"srt"}


@dataclass(frozen=True)
class Target:
    triple: str  # as uv names it
    tags: tuple[str, ...]  # as wheels name it; pip takes the first that it can, so the oldest system leads


# The newest tags are for moonshine-voice. Only its weights are read, so they do not raise what users need.
TARGETS = {
    "linux-x64": Target(
        "x86_64-manylinux_2_34",
        ("manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(5, 35))),
    ),
    "windows-x64": Target("x86_64-pc-windows-msvc", ("win_amd64",)),
    "macos-arm64": Target("aarch64-apple-darwin", tuple(f"macosx_{release}_0_arm64" for release in range(11, 16))),
}
_MACOS = {"MACOSX_DEPLOYMENT_TARGET": "15.0"}
_HOSTS = {("Linux", "x86_64"): "linux-x64", ("Windows", "AMD64"): "windows-x64", ("Darwin", "arm64"): "macos-arm64"}


class BuildError(Exception):
    pass


def build(name: str, folder: Path, cache: Path) -> Path:
    wheels: dict[str, Path] = {}
    for python, numpy in PYTHONS.items():
        # One version for every Python: of two pure wheels Blender takes the newer, whatever Python that needs.
        same = sorted({"==".join(file.split("-")[:2]) for file in wheels})
        found = cached_wheels([*requirements(), *LIMITS, numpy, *same], TARGETS[name], python, cache)
        wheels |= {wheel.name: wheel for wheel in found}
    return pack(name, sorted(wheels.values(), key=lambda wheel: wheel.name), folder)


def build_vision(name: str, folder: Path, cache: Path) -> Path:
    """A second extension that only brings OpenCV, since Blender shares each one's wheels with the others.

    The wheel for the oldest Python and numpy serves the later ones too.
    """
    python, numpy = next(iter(PYTHONS.items()))
    wheels = cached_wheels([*_project()["optional-dependencies"]["vision"], numpy], TARGETS[name], python, cache)
    return pack(name, wheels, folder, VISION)


def _project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def requirements() -> list[str]:
    # bpy is Blender itself, and Blender 4.2's numpy is older than the one that the bpy module asks for.
    return [line for line in _project()["dependencies"] if not line.startswith(("bpy", "numpy"))]


def cached_wheels(wanted: list[str], target: Target, python: str, cache: Path) -> list[Path]:
    """Downloads them only when something that decides them has changed."""
    key = hashlib.sha256(repr((target, wanted, sorted(IN_BLENDER | UNUSED), sorted(PURE))).encode()).hexdigest()[:12]
    folder = cache / f"{target.triple}-{python}-{key}"
    if not folder.is_dir():
        print(f"Downloading wheels for {target.triple}, Python {python}", flush=True)
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch) / "wheels"
            _download(_resolve(wanted, target, python), target, python, draft)
            if not folder.is_dir():  # Another build may have got there meanwhile.
                draft.rename(folder)
    return list(folder.glob("*.whl"))


def _resolve(wanted: list[str], target: Target, python: str) -> dict[str, str]:
    """A pinned requirement for each package, by name. This needs uv: pip would apply this machine's markers."""
    options = ["--python-version", python, "--python-platform", target.triple, "--only-binary", ":all:"]
    options += [f"--no-binary={name}" for name in SOURCE_ONLY]
    pins = _run("uv", "pip", "compile", "-", "--no-header", "--no-annotate", *options, text="\n".join(wanted))
    return {name: pin for pin in pins.split() if (name := pin.partition("==")[0]) not in IN_BLENDER | UNUSED}


def _download(pins: dict[str, str], target: Target, python: str, folder: Path) -> None:
    options = ["--no-deps", "--dest", str(folder), "--python-version", python, "--only-binary", ":all:"]
    for names, tags in (pins.keys() - PURE - SOURCE_ONLY, target.tags), (pins.keys() & PURE, ("any",)):
        if names:
            _run("pip", "download", *options, *(f"--platform={tag}" for tag in tags), *(pins[name] for name in names))
    for name in SOURCE_ONLY & pins.keys():
        _run("pip", "wheel", "--no-deps", "--use-pep517", "--wheel-dir", str(folder), pins[name])


def _run(*command: str, text: str = "") -> str:
    done = subprocess.run(
        [sys.executable, "-m", *command], input=text, capture_output=True, text=True, env=os.environ | _MACOS
    )
    if done.returncode:
        raise BuildError(f"{' '.join(command[:2])} failed:\n{done.stderr.strip()}")
    return done.stdout


def pack(name: str, wheels: list[Path], folder: Path, source: Path = ROOT) -> Path:
    weights = [wheel for wheel in wheels if wheel.name.startswith(WEIGHTS_WHEEL)]
    wheels = [wheel for wheel in wheels if wheel not in weights]
    if crashing := [f"{file} in {wheel.name}" for wheel in wheels for file in crashes_on_windows(wheel)]:
        raise BuildError(f"these would crash Blender 4.2 to 5.0 on Windows: {', '.join(crashing)}")
    manifest = (source / "blender_manifest.toml").read_text(encoding="utf-8")
    about = tomllib.loads(manifest)
    listed = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels], indent=4)
    manifest = manifest.replace("\nid = ", f'\nplatforms = ["{name}"]\nwheels = {listed}\nid = ')
    code, data = (ROOT / "voice_director", DATA) if source == ROOT else (source, ())
    path = folder / f"{about['id']}-{about['version']}-{name}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch) / path.name
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr("blender_manifest.toml", manifest)
            for file in (each for each in _files([code]) if each.name != "blender_manifest.toml"):
                archive.write(file, file.relative_to(code))
            for file in (ROOT / "LICENSE", *_files([ROOT / name for name in data])):
                archive.write(file, file.relative_to(ROOT))
            for wheel in wheels:
                archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
            for wheel in weights:
                for file_name, content in _weights_in(wheel):
                    archive.writestr(WEIGHTS_IN_ZIP + file_name, content)
        if (size := draft.stat().st_size) >= LARGEST:
            raise BuildError(f"{path.name} would be {size / 1e6:.0f} MB, and must be under {LARGEST / 1e6:.0f}")
        draft.replace(path)
    return path


def crashes_on_windows(wheel: Path) -> Iterator[str]:
    """The binaries that lock a mutex through Blender's MSVCP140 14.29, without having it set the mutex up.

    Those built with 14.40 or later do (microsoft/STL#4730). One that brings a renamed runtime of its own is safe.
    """
    tables = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{kind}"] for kind in ("IMPORT", "DELAY_IMPORT")]
    with zipfile.ZipFile(wheel) as archive:
        for name in (name for name in archive.namelist() if name.lower().endswith((".dll", ".pyd"))):
            binary = pefile.PE(data=archive.read(name), fast_load=True)
            binary.parse_data_directories(tables)
            libraries = [
                *vars(binary).get("DIRECTORY_ENTRY_IMPORT", ()),
                *vars(binary).get("DIRECTORY_ENTRY_DELAY_IMPORT", ()),
            ]
            used = {each.name for dll in libraries if dll.dll.lower() == b"msvcp140.dll" for each in dll.imports}
            if used & {b"_Mtx_lock", b"_Mtx_trylock"} and b"_Mtx_init_in_situ" not in used:
                yield name


def _weights_in(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            if not member.is_dir() and (member.filename.startswith(WEIGHTS) or member.filename.endswith("/LICENSE")):
                yield Path(member.filename).name, archive.read(member)


def _files(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            hidden = any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts)
            if path.is_file() and not hidden:
                yield path


def main() -> None:
    here = _HOSTS.get((platform.system(), platform.machine()))
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=here is None)
    choice.add_argument("--platform", choices=TARGETS, action="append", help="default: this machine's")
    choice.add_argument("--all", action="store_true", help="every platform")
    parser.add_argument("--vision", action="store_true", help="build the optional zip that lets it use a camera")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder for the zips (default: dist)")
    parser.add_argument(
        "--cache",
        type=Path,
        default=ROOT / "build" / "wheels",
        help="delete it to get newer wheels (default: build/wheels)",
    )
    arguments = parser.parse_args()
    try:
        for name in TARGETS if arguments.all else arguments.platform or [here]:
            path = (build_vision if arguments.vision else build)(str(name), arguments.output, arguments.cache)
            print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)", flush=True)
    except (BuildError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
