"""Real uv, on a folder of wheels that the test makes. Nothing reaches a network."""

import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from metriccheck.environments import environment, minor_releases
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
        ("toy==7", "Check the name and the version"),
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
