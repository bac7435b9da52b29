"""Adds a project's own formulas to the catalogue."""

from collections.abc import Sequence

from .. import catalogue
from ..errors import UsageError
from ..formulas import declared_in, load_formula
from ..worker.loading import SOURCE_SUFFIXES, split_target
from .config import Config
from .members import Member


def use_formulas(members: Sequence[Member], config: Config) -> None:
    """Afterwards, each function's `metric` in the settings is a name in the catalogue."""
    for member in members:
        try:
            catalogue.add(declared_in(str(member.source.path)) if member.source else [])
        except UsageError as error:
            member.problem = str(error)
    for settings in config.functions:
        assert config.file
        try:
            if reference := settings.formula:
                is_file = split_target(reference)[0].endswith(SOURCE_SUFFIXES)
                catalogue.add([formula := load_formula(str(config.file.parent / reference) if is_file else reference)])
                settings.metric = formula.name
            elif settings.metric:
                settings.metric = catalogue.find(settings.metric).name
        except UsageError as error:
            raise UsageError(f"{config.file}, for {settings.subject}: {error}") from error
