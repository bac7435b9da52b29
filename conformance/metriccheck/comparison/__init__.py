"""What changed in a target's functions. `diff`, `history` and baselines all ask here."""
