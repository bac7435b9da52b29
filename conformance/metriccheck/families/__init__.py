"""One folder for each kind of input, with its schema, inputs, metrics, conventions and mistakes.

The catalogue loads every folder here that has `METRICS`. `common` holds what several of them use.
"""
