"""SEEDS=N repeats the tests for false alarms under N seeds."""

import os

SEEDS = range(int(os.environ.get("SEEDS", "1")))
