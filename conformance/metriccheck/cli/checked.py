"""What `check` and `replay` run on, and the check itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..errors import UsageError
from . import options
from .opening import opener
from .scope import Scope
lazy from ..baseline.audit import Audit, audit
lazy from ..baseline.file import SHIPPED
lazy from ..baseline.intentions import Intentions
lazy from ..project.checking import Run, audit_project
lazy from ..project.config import Config
lazy from ..project.layout import shown
lazy from ..project.opening import import_hints
lazy from ..targets import Target
lazy from ..worker.adapters import ADAPTERS


@dataclass
class Checked:
    #: The only word, if there is just one.
    target: str | None = None
    worker: str | None = None
    #: None for an adapter or a worker, which belong to no project.
    scope: Scope | None = None
    any_files: bool = False
    model: str | None = None

    @classmethod
    def of(
        cls, words: Sequence[str], worker: str | None, with_config: bool, any_files: bool, model: str | None
    ) -> Checked:
        target = words[0] if len(words) == 1 and not any_files else None
        if worker and (words or any_files):
            raise UsageError("Give either a target or --exec, as in: metriccheck check sklearn")
        if worker or target in ADAPTERS:
            return cls(target, worker)
        scope = Scope.of(words, with_config and not model, any_files)
        if model and not (target and scope.is_one_target):
            raise UsageError(f"--model takes one file or class, as in forest.py:Forest --model {model}.")
        return cls(target, None, scope, any_files, model)

    @property
    def config(self) -> Config:
        return self.scope.finder.project.config if self.scope and self.scope.is_configured else Config()

    @property
    def baseline(self) -> str | None:
        file, name = self.config.file, self.config.baseline
        return shown(file.parent / name) if file and name and not name.startswith(SHIPPED) else name

    def use_formulas(self) -> None:
        """Before --metric is read, since it may name one."""
        if not self.scope or self.scope.is_one_target:
            options.use_formulas_in(self.target)
        else:
            self.scope.use_formulas()

    def audit(
        self, run: Run, python: str | None, requirements: Sequence[str] | None, timeout: float, hints: Mapping[str, Any]
    ) -> Audit:
        if scope := self.scope:
            scope.choose_environment(python, requirements)
            if not self.model:
                scope.add_installed_modules()
        if scope and not (self.target and scope.is_one_target):
            versions = scope.versions
            with scope.opener(timeout, hints) as files, options.progress() as progress:
                found: Audit = audit_project(scope.members, files, scope.records(), scope.words, run, progress)
        else:
            open_target, versions = self.opener(python, requirements, timeout, hints)
            with options.progress() as progress:
                found = audit(
                    open_target, run.baseline, run.names, run.plan, progress, versions, run.updating, run.with_snapshots
                )
        found.report.versions = {**versions, **found.report.versions}
        return found

    def opener(
        self, python: str | None, requirements: Sequence[str] | None, timeout: float, hints: Mapping[str, Any]
    ) -> tuple[Callable[..., Target], Mapping[str, str]]:
        """For one target, and the versions in its environment if that was built."""
        if not (scope := self.scope):
            return opener(self.target, self.worker, python, requirements, timeout, **hints)
        if not scope.python:
            scope.choose_environment(python, requirements)
        if scope.is_configured:
            return partial(scope.opener(timeout, hints).open, scope.members[0]), scope.versions
        hints = {**hints, **import_hints(scope.finder.project, scope.members[0]), "versions": scope.versions}
        return opener(self.target, None, scope.python, None, timeout, **hints)[0], scope.versions

    def intentions(self) -> Intentions:
        """For one target."""
        scope = self.scope
        return scope.opener(0, {}).intentions(scope.members[0]) if scope and scope.is_configured else Intentions()
