"""Mistaken formulas. A cause is named only when one of them reproduces a target's outputs."""
