"""The project as pip installs it, away from the checkout."""

import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import bpy
import pytest

ROOT = Path(__file__).parents[1]
SCRIPT = "Walk to here (1, 0).\n"


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(folder) for path in paths}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Where a wheel is installed. It is built from the source archive, so that is tested too."""
    folder = tmp_path_factory.mktemp("packaging")
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    succeed(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", folder / "site", wheel)
    return folder / "site"


@pytest.fixture
def outside(site, tmp_path):
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}


@pytest.mark.parametrize("folder", ["voice_director", "examples", "grammars", "motion_library"])
def test_the_wheel_holds_every_file(site, folder):
    installed = site / "voice_director" / folder.removeprefix("voice_director")
    assert contents(ROOT / folder)
    assert contents(ROOT / folder) - contents(installed) == set()


def test_the_installed_package_reads_its_own_data(site, outside):
    code = "from voice_director.base.files import *; print(EXAMPLES, GRAMMARS, MOTION_LIBRARY, sep='\\n')"
    folders = succeed(sys.executable, "-c", code, **outside).splitlines()
    assert [Path(folder).parent for folder in folders] == [site / "voice_director"] * 3


def test_the_installed_command_checks_and_stages_a_script(site, outside, tmp_path, scene):
    command = site / "bin" / "voice-director"
    (tmp_path / "walk.txt").write_text(SCRIPT, encoding="utf-8")
    assert "walk to here" in succeed(command, "check", "walk.txt", **outside)
    succeed(command, "run", "walk.txt", "--blend", "walk.blend", **outside)
    with bpy.data.libraries.load(str(tmp_path / "walk.blend")) as (saved, _):
        assert saved.armatures
        assert any("walk" in name.lower() for name in saved.actions)


def test_every_imported_library_is_a_declared_dependency():
    def standard(name):
        return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()

    imported = set()
    for file in (ROOT / "voice_director").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # Blender's other modules, such as mathutils, appear once bpy is imported, and belong to no distribution.
    providers = packages_distributions()
    needed = {standard(providers[name][0]) for name in imported if name in providers}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert "numpy" in needed
    assert needed - set(map(standard, project["dependencies"])) == set(
        map(standard, project["optional-dependencies"]["vision"])
    )
