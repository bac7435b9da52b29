"""Real uv, on a folder of wheels that the test makes. Nothing reaches a network."""

import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from metriccheck.environments import environment, minor_releases
from metriccheck.environments.resolving import uv
from metriccheck.errors import UsageError


def wheel(folder, name, version, code="", tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as file:
        file.writestr(f"{name}/__init__.py", f"version = {version!r}\n{code}")
        file.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        file.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        file.writestr(f"{info}/RECORD", f"{name}/__init__.py,,\n{info}/METADATA,,\n{info}/WHEEL,,\n{info}/RECORD,,\n")


@pytest.fixture(autouse=True)
def wheels(tmp_path, monkeypatch):
    folder = tmp_path / "wheels"
    folder.mkdir()
    for name, version in [("numpy", "1"), ("pandas", "1"), ("toy", "1.0.1"), ("toy", "1.0.2"), ("toy", "1.1")]:
        wheel(folder, name, version)
    (tmp_path / "uv.toml").write_text("no-index = true\n")
    monkeypatch.setenv("METRICCHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    monkeypatch.setenv("UV_FIND_LINKS", str(folder))
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("PATH", str(folder))
    return folder


def imported(built):
    return subprocess.check_output([built.python, "-c", "import toy; print(toy.version, end='')"], text=True)


def test_two_runs_at_once_build_it_once_and_the_cache_needs_no_index(wheels):
    builds = []
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: environment(["toy==1.0.2"], builds.append), range(2))
    shutil.rmtree(wheels)
    assert first == second == environment(["Toy == 1.0.2"]) and len(builds) == 1 and imported(first) == "1.0.2"


def test_an_interrupted_install_is_done_again():
    folder = Path(environment(["toy==1.1"]).python).parents[1]
    (folder / "metriccheck.json").unlink()
    shutil.rmtree(next(folder.rglob("toy")))
    assert imported(environment(["toy==1.1"])) == "1.1"


def test_the_last_patch_of_each_minor_release_is_listed():
    assert minor_releases("toy") == ["1.0.2", "1.1"]


@pytest.mark.parametrize(
    ("requirement", "message"),
    [
        ("toy==7", "there is no version of toy==7"),
        ("toy==0.1", "needs Python 3.8, which was not found"),
        ("toy==0.2", "importing it fails with ZeroDivisionError"),
        ("toy 1", "not a requirement"),
        ("--system", "not a requirement"),
    ],
)
def test_what_cannot_be_built_gets_one_clear_message(wheels, monkeypatch, requirement, message):
    monkeypatch.setenv("UV_PYTHON_INSTALL_DIR", str(wheels))
    wheel(wheels, "toy", "0.1", tag="cp38-none-any")
    wheel(wheels, "toy", "0.2", "1 / 0", tag=f"cp3{sys.version_info.minor}-none-any")
    with pytest.raises(UsageError, match=message):
        environment([requirement])


def test_no_network_is_named(tmp_path):
    (tmp_path / "uv.toml").write_text("")
    with pytest.raises(UsageError, match="Could not reach the package index"):
        environment(["scikit-learn==1.5.2"])


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Its pyproject.toml alone says where the wheels are."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "uv.toml").unlink()
    for name in ("UV_CONFIG_FILE", "UV_FIND_LINKS"):
        monkeypatch.delenv(name)

    def configure(settings=""):
        (tmp_path / "pyproject.toml").write_text(f'[tool.uv]\nno-index = true\nfind-links = ["wheels"]\n{settings}')

    return configure


@pytest.mark.parametrize(
    "settings",
    [
        'override-dependencies = ["toy==1.0.1"]',
        'constraint-dependencies = ["toy<1.1"]',
        '[tool.uv.pip]\nresolution = "lowest"\nprerelease = "allow"',
    ],
)
def test_a_project_s_settings_choose_the_index_and_not_the_versions(project, settings):
    project(settings)
    assert [imported(environment([wanted])) for wanted in ("toy==1.0.2", "toy>=1")] == ["1.0.2", "1.1"]


@pytest.mark.parametrize(
    "variable", [("UV_PRERELEASE", "allow"), ("UV_RESOLUTION", "lowest-direct"), ("UV_OVERRIDE", "pins.txt")]
)
def test_variables_do_not_change_the_list_of_releases(project, wheels, monkeypatch, variable):
    project()
    wheel(wheels, "toy", "1.1.1rc1")
    Path("pins.txt").write_text("toy==1.0.1")
    monkeypatch.setenv(*variable)
    assert minor_releases("toy") == ["1.0.2", "1.1"]


@pytest.mark.parametrize("other", ["toy==1.0.1", "numpy==2"])
def test_a_cached_environment_that_holds_something_else_is_built_again(wheels, other):
    built, builds = environment(["toy==1.1"]), []
    wheel(wheels, "numpy", "2")
    uv("pip", "install", "--python", built.python, other)
    assert imported(environment(["toy==1.1"], builds.append)) == "1.1" and len(builds) == 1


def test_a_package_on_pythonpath_does_not_stand_in(cli, tmp_path, wheels, monkeypatch):
    zipfile.ZipFile(wheels / "toy-1.0.1-py3-none-any.whl").extractall(tmp_path / "elsewhere")
    (tmp_path / "m.py").write_text("import toy\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    done = cli("check", "m.py", "--with", "toy==1.1")
    assert done.returncode == 2 and "hides the 1.1" in done.stderr


@pytest.mark.parametrize(("status", "words"), [(401, "401"), (403, "403"), (500, "500")])
def test_uv_s_own_reason_is_shown(tmp_path, monkeypatch, status, words):
    class Index(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "uv.toml").write_text(f'index-url = "http://127.0.0.1:{server.server_port}/simple"\n')
        monkeypatch.delenv("UV_OFFLINE")
        monkeypatch.setenv("UV_HTTP_RETRIES", "0")
        for ask in (lambda: environment(["private==1"]), lambda: minor_releases("private")):
            with pytest.raises(UsageError, match=words):
                ask()
        server.shutdown()


def test_only_what_the_target_imports_must_import(wheels):
    wheel(wheels, "toy", "2", "__all__ = ['sound', 'broken']", f"cp3{sys.version_info.minor}-none-any")
    with zipfile.ZipFile(next(wheels.glob("toy-2-*")), "a") as file:
        file.writestr("toy/sound.py", "")
        file.writestr("toy/broken.py", "1 / 0")
    assert imported(environment(["toy==2"], modules=["toy.sound", "toy.removed"])) == "2"
    with pytest.raises(UsageError, match="ZeroDivisionError"):
        environment(["toy==2"], modules=["toy.broken"])
    assert imported(environment(["toy==2"], pytest.fail, modules=["toy.sound"])) == "2"
