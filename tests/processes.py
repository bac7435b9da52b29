import subprocess
import time


def pid_file(tmp_path_factory, monkeypatch):
    """A file that checked code can write to, as `os.environ["PIDS"]`: it lies in a cache, outside the project."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TEST_CACHE", str(folder))
    monkeypatch.setenv("PIDS", str(folder / "pids"))
    return folder / "pids"


def is_running(pid):
    for _ in range(50):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        if not state.strip() or state.strip().startswith("Z"):
            return False
        time.sleep(0.1)
    return True
