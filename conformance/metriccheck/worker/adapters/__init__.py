"""Each adapter says how a library is called, and knows nothing of its faults."""

ADAPTERS = ("sklearn",)
