"""What the user has said of a target's single functions: the metric that each computes, and its conventions."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..engine import Job, Listing, check_pins, survey
from ..errors import UsageError
from ..judge import Plan
from ..targets import Subject, Target
from ..targets.base import Contents, function_of


class _Narrowed(Target):
    """Some of another target's functions."""

    def __init__(self, whole: Target, keeps: Callable[[str], bool]) -> None:
        super().__init__(whole.name, whole.container)
        self._whole, self._keeps = whole, keeps

    def contents(self) -> Contents:
        everything = self._whole.contents()
        return replace(
            everything,
            subjects=[subject for subject in everything.subjects if self._keeps(subject.name)],
            skipped={name: why for name, why in everything.skipped.items() if self._keeps(name)},
            unchecked=list(filter(self._keeps, everything.unchecked)),
        )

    def request(self, op: str, subject: Subject, items: Sequence[Any]) -> list[dict[str, Any]]:
        return self._whole.request(op, subject, items)

    def _open(self) -> dict[str, Any]:
        raise NotImplementedError("The whole target opens itself.")

    def _exchange(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        raise NotImplementedError("The whole target speaks for itself.")

    def close(self) -> None:
        """The whole target stays open."""


@dataclass(frozen=True)
class Intentions:
    #: By function.
    metrics: Mapping[str, str] = field(default_factory=dict)
    #: By function, or by a part of its result.
    conventions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: Functions of which no word suggests a metric. Unless their values show one, they are passed over.
    unlikely: Collection[str] = ()
    #: The functions that were named on the command line, to which --metric says what they compute.
    asked_for: Collection[str] = ()
    #: The target is one file of several, so it need not hold anything, and --metric only chooses among its functions.
    among_others: bool = False

    def survey(self, target: Target, names: Sequence[str]) -> Listing:
        if not self.among_others:
            return survey(target, names)
        given = {function: [metric] for function, metric in self.metrics.items()}
        given |= {function: list(names) for function in self.asked_for if names}
        listing = survey(_Narrowed(target, lambda name: name not in given))
        for function, metrics in given.items():
            own = survey(_Narrowed(target, function.__eq__), metrics)
            listing.jobs += [*own.jobs, *own.unwanted]
            listing.others += own.others
            listing.reasons |= own.reasons
            listing.unchecked += own.unchecked
        listing.unchecked = [one for one in listing.unchecked if self.is_likely(one.subject)]
        listing.unwanted = [job for job in listing.jobs if names and job.name not in names]
        listing.jobs = [job for job in listing.jobs if job not in listing.unwanted]
        self._require_conventions(target, listing)
        return listing

    def is_likely(self, subject: str) -> bool:
        return function_of(subject).partition(".")[0] not in self.unlikely

    def plan_for(self, job: Job, plan: Plan) -> Plan:
        """--convention comes first, then a part's own conventions, then its function's."""
        pins = self.conventions.get(job.subject.name, self.conventions.get(job.subject.function))
        return plan if pins is None or plan.pins is not None else replace(plan, pins=dict(pins))

    def _require_conventions(self, target: Target, listing: Listing) -> None:
        jobs = [*listing.jobs, *listing.unwanted]
        for subject, pins in self.conventions.items():
            own = [job for job in jobs if subject in (job.subject.name, job.subject.function)]
            parts = [job.subject.name for job in jobs if job.subject.function == function_of(subject)]
            try:
                if parts and not own:
                    raise UsageError(f"there is no such part. It has: {', '.join(parts)}.")
                check_pins(Plan(pins=dict(pins)), own)
            except UsageError as error:
                raise UsageError(f"In the settings of {target.name}:{subject}, {error}") from error
