"""Calling shapes. A recogniser only proposes how to build a call, and the same judge does the rest."""
