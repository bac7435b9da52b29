"""Runs in the target's environment: Python 3.8 or newer, the standard library, relative imports only."""
