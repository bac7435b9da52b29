"""What changed between releases: `diff` for two of them, `history` for many."""
