"""Metric functions as people write them, faulty and right, for testing the judge."""
