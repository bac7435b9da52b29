"""The worker's loop: one JSON request per line in, one JSON reply per item out."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import threading
import time

from .loading import load
from .session import Session


def serve() -> None:
    # The protocol moves to private descriptors: the target reads nothing, and prints to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    threading.Thread(target=_leave_with_parent, args=(os.getppid(),), daemon=True).start()
    session, own_id = Session(load), os.getpid()
    for line in requests:
        for reply in session.handle(json.loads(line)):
            if os.getpid() != own_id:
                os._exit(0)  # A child that the target forked must not answer too.
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
