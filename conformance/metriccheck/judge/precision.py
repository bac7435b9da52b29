"""Finds how precisely a subject works. An epsilon looks like float32, so the two are found together."""

import itertools
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..core.case import Case
from ..core.encoding import Array, flattened, is_ragged, ragged
from .conventions import Reading, identify_hidden, matches, plain_probes, probes
from .profile import Profile
from .runner import Runner

#: Far below float32's resolution, and far above float64's.
_NUDGE = 2.0**-33
#: An error of float64 stays below this share of the value, and one of float32 above it.
_BEYOND_FLOAT64 = 1e-12
#: Values that all end within this many decimals were rounded on purpose.
_DECIMALS = 12
#: One or two probes may fit by chance.
_FEWEST_WITNESSES = 3


def with_precision(runner: Runner, profile: Profile) -> Profile:
    plain = plain_probes(runner, profile)
    # Small counts magnify an epsilon.
    telling = plain + probes(runner, profile, ["few-counts"])
    double = identify_hidden(runner, profile.but(precision="float64"))
    if (in_double := matches(double, telling)) == len(telling):
        return double.but(precision="float32") if _is_partly_single(runner, double) else double
    if _rounds_to_decimals(plain):
        return double
    single, in_single = double, 0
    if _misses_nudges(runner, double):
        single = identify_hidden(runner, profile.but(precision="float32"))
        in_single = matches(single, telling)
    if in_single == len(telling) and (_floats_in(plain[0].case, "prediction") or _errs_both_ways(single, telling)):
        return single
    return _with_last_resort(double, telling) or (single if in_single > in_double else double)


def _floats_in(case: Case, name: str) -> bool:
    return flattened(case.arrays()[name]).dtype.kind == "f"


def _is_partly_single(runner: Runner, profile: Profile) -> bool:
    """Float64 on plain input, but with its weights or its mask normalised in float32."""
    masks = [name for convention, _ in profile.picks if convention.coarse for name in convention.probes]
    single = profile.but(precision="float32")
    for scenario in dict.fromkeys([*masks, "equal-weights"]):
        finite = [probe for probe in probes(runner, profile, [scenario]) if probe.outcome.finite]
        unfit = [probe for probe in finite if not probe.fits(profile.model(probe.case))]
        if len(unfit) >= _FEWEST_WITNESSES and all(single.model(one.case).admits(one.outcome.value) for one in unfit):
            return True
    return False


def _errs_both_ways(profile: Profile, among: Sequence[Reading]) -> bool:
    """Rounding does; an epsilon pulls every value the same way."""
    pairs = [(probe.outcome.value, profile.model(probe.case).value) for probe in among]
    errors = [got / exact - 1 for got, exact in pairs if isinstance(got, float) and isinstance(exact, float) and exact]
    return min(errors, default=0) < -_BEYOND_FLOAT64 and max(errors, default=0) > _BEYOND_FLOAT64


def _with_last_resort(profile: Profile, telling: Sequence[Reading]) -> Profile | None:
    for convention in profile.metric.conventions:
        for choice, roomier in itertools.pairwise(convention.choices) if convention.last_resort else ():
            if matches(profile.following([(convention, choice)]), telling) == len(telling):
                # The probes only bound it from below.
                others = tuple(pick for pick in profile.picks if not pick[1].settings.keys() & roomier.settings.keys())
                return profile.but(picks=others).following([(convention, roomier)])
    return None


def _rounds_to_decimals(plain: Sequence[Reading]) -> bool:
    values = np.hstack([probe.outcome.value or 0.0 for probe in plain])
    is_rounded = all(value == round(value, _DECIMALS) for value in values.tolist())
    return is_rounded and bool((np.float32(values) != values).any())


def _misses_nudges(runner: Runner, profile: Profile) -> bool:
    """Float32 loses a tiny change in its input. A float64 formula that is slightly off does not."""
    behaviour = runner.behaviour(profile)
    names = [name for name in ("truth", "prediction") if _floats_in(behaviour.answered[0][0], name)]
    for name in names:
        outcomes = behaviour.after(partial(_with_nudged, name))
        unmoved = sum(
            after.value == before.value for after, (_, before) in zip(outcomes, behaviour.answered, strict=True)
        )
        if unmoved > len(outcomes) / 2:
            return True
    return not names


def _with_nudged(name: str, case: Case) -> Case:
    def nudged(values: Array) -> Array:
        if is_ragged(values):
            return ragged(map(nudged, values))
        return np.multiply(values, 1 - _NUDGE * (1 + np.arange(values.size).reshape(values.shape) % 3))

    return case.but(**{name: nudged(case.arrays()[name])})
