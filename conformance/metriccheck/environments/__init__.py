"""Builds and caches environments through uv, so that any release of any package can be a target."""

from .building import Environment, environment
from .requirement_files import read_requirements
from .resolving import minor_releases, parse

__all__ = ["Environment", "environment", "minor_releases", "parse", "read_requirements"]
