"""Reads a user's file or notebook: its imports, its definitions and what they depend on, and never its work."""
