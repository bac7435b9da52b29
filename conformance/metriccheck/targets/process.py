"""A target in a worker process, which is replaced whenever it crashes or hangs."""

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import worker
from ..catalogue import name_keys, vocabulary
from ..errors import UsageError
from ..worker.loading import split_target
from . import notebooks, protocol
from .base import Target

DEFAULT_TIMEOUT = 20.0
#: Importing a large library may take longer than any call.
START_TIMEOUT_FACTOR = 6
MAX_REPLY_BYTES = 64 * 2**20
_POLL_SECONDS = 0.2


class _Lost(Exception):
    def __init__(self, kind: str, message: str) -> None:
        self.reply = {"kind": kind, "message": message}


class _Process:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # A worker is killed, so it cannot remove its own temporary files.
        self._scratch = tempfile.mkdtemp(prefix="metriccheck-")
        environment = os.environ | {"TMPDIR": self._scratch}
        try:
            self._child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
            )
        except OSError as error:
            os.rmdir(self._scratch)
            raise UsageError(f"Could not start {command[0]}: {error.strerror}. Check the path.") from error
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=4096)
        self._printed = b""
        self._stopped = False
        pumps: list[Callable[[], None]] = [self._write, self._read, self._drain]
        self._threads = [threading.Thread(target=pump, daemon=True) for pump in pumps]
        for thread in self._threads:
            thread.start()

    def _write(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError), self._child.stdin as stream:
            for line in iter(self._requests.get, b""):
                stream.write(line)
                stream.flush()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while not self._stopped and (line := stream.readline(MAX_REPLY_BYTES)):
                self._replies.put(line)
        self._replies.put(b"")

    def _drain(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stream:
            while chunk := os.read(stream.fileno(), 65536):
                self._printed = (self._printed + chunk)[-400:]

    def send(self, request: dict[str, Any]) -> None:
        self._requests.put(json.dumps(request).encode() + b"\n")

    def receive(self, timeout: float) -> dict[str, Any]:
        line = self._next_line(timeout)
        if not line:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(1)
            self.stop()
            raise _Lost("crash", self._ending())
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise _Lost("crash", f"the worker wrote {line[:80]!r}, which is not a protocol message")

    def _next_line(self, timeout: float) -> bytes:
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            try:
                return self._replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                # A child of the target can hold the pipe open after the worker has died.
                if self._child.poll() is not None:
                    return b""
        raise _Lost("timeout", f"no answer within {timeout:g} s; if it is only slow, raise --timeout")

    def _ending(self) -> str:
        status = self._child.returncode
        if status < 0:
            return f"the process died of signal {-status} ({signal.strsignal(-status)})"
        self._threads[-1].join(1)
        last_words = self._printed.decode(errors="replace").strip().rpartition("\n")[2]
        return f"the process exited with status {status}" + (f" after printing {last_words!r}" if last_words else "")

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform != "win32":
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.kill()
        self._child.wait()
        self._requests.put(b"")
        # It holds links to the user's files, and rmtree follows none.
        shutil.rmtree(self._scratch, ignore_errors=True)


class WorkerTarget(Target):
    def __init__(
        self,
        name: str,
        python: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        command: Sequence[str] | None = None,
        **hints: Any,
    ) -> None:
        super().__init__(name, **hints)
        self._command = command or [python or sys.executable, str(Path(worker.__file__).with_name("__main__.py"))]
        if not command:
            self._opening |= {"metric_names": name_keys(), "vocabulary": vocabulary()}
            if (file := split_target(name)[0]).endswith(".ipynb"):
                self._opening["cells"] = notebooks.code_cells(file)
        self._foreign = bool(command)
        self._timeout = timeout
        self._process: _Process | None = None
        self._closed = False

    def _open(self) -> dict[str, Any]:
        if self._closed:
            raise UsageError(f"The check of {self.name} was stopped.")
        self._process = _Process(self._command)
        self._process.send(self._opening)
        try:
            return self._checked(self._process.receive(self._timeout * START_TIMEOUT_FACTOR), "opened")
        except _Lost as lost:
            self._stop()
            return lost.reply

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        try:
            if self._process is None and "subjects" not in self._open():
                raise _Lost("crash", "the worker could not be started again")
            process = self._process
            assert process is not None
            process.send(request)
            for _ in request["items"]:
                reply = self._checked(process.receive(self._timeout), "outcome")
                if reply.get("kind") == "crash":
                    raise _Lost("crash", reply.get("message", ""))
                yield reply
        except _Lost as lost:
            self._stop()
            yield lost.reply

    def _checked(self, reply: dict[str, Any], message: str) -> dict[str, Any]:
        if self._foreign and (problem := protocol.problem(reply, message)):
            self._stop()
            raise UsageError(f"{self.name} broke the protocol: {problem}. Test it with metriccheck selftest.")
        return reply

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.stop()

    def close(self) -> None:
        self._closed = True
        self._stop()
