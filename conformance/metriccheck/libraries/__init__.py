"""Several libraries side by side, and the self-test for a worker that brings in another."""
