"""Seeded inputs. They depend on the seed alone, so two releases of a library meet identical cases."""
