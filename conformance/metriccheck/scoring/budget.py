"""A limit on the CPU time of a search whose steps may each take any time."""

import signal
import time
from collections.abc import Callable
from typing import NoReturn

#: No step starts with less than this share of the time left, since it could hardly finish.
_LAST_SHARE = 0.05


class _OutOfTime(BaseException):
    """No Exception, so that no formula's own handler takes it."""


def _interrupt(*_: object) -> NoReturn:
    raise _OutOfTime


class Budget:
    def __init__(self, seconds: float) -> None:
        self._end, self._least = time.process_time() + seconds, _LAST_SHARE * seconds
        #: Whether some step was stopped or never started.
        self.fell_short = False

    def run[Result](self, step: Callable[[], Result]) -> Result | None:
        """One step may take half of what is left, so that a slow one does not crowd out the rest."""
        if (left := self._end - time.process_time()) > self._least:
            before = signal.signal(signal.SIGPROF, _interrupt)
            try:
                try:
                    signal.setitimer(signal.ITIMER_PROF, left / 2)
                    return step()
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)
            except _OutOfTime:
                pass
            finally:
                signal.signal(signal.SIGPROF, before)
        self.fell_short = True
        return None
