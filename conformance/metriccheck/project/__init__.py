"""A user's whole project: its settings, the files that may hold metrics, and one check of them all."""
