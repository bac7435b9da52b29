"""A forest depends on its data and its seed, and on nothing else."""

from ..worker.model_program import takes_seed
from . import designs
from .facts import Fact
from .learning import PLAIN
from .trials import Halt, Model, Unanswered

_FLIPPED = PLAIN.relabelled([1, 0])


def stands_alone(model: Model) -> None:
    seeds = model.seeds(2)
    trials = [PLAIN.trial(5, seeds[0], rival=_FLIPPED.training())]
    if not model.expect("shared-state", trials, [0, 1]):
        raise Halt
    # Trees that pile up in a shared list outvote a rival's, and so also those of the next forest.
    if model.mistaken([_FLIPPED.trial(3, seeds[1])], [1, 0]) and not model.mistaken(PLAIN.trials(3, seeds), [0, 1]):
        model.report(
            "shared-state",
            [*PLAIN.trials(5, seeds), _FLIPPED.trial(3, seeds[1])],
            "kept old labels",
            model.shown([1, 0]),
        )
        raise Halt


def forgets(model: Model) -> None:
    if not model.expect("refit", PLAIN.trials(5, model.seeds(2), before=_FLIPPED.training()), [0, 1]):
        return
    narrow = designs.separable([5], [3]).relabelled([1, 2] if Fact.TAKES_ANY_LABELS in model.facts else [0, 1])
    earlier = [narrow, designs.separable(range(9), range(1, 10))]
    try:
        trials = [PLAIN.trial(3, seed, before=first.training()) for first in earlier for seed in model.seeds(2)]
        model.expect("refit", trials, [0, 1])
    except Unanswered as failure:
        # It can be fitted twice, so unless the first data is the trouble, something of that data has stayed.
        model.run([failure.trial | failure.trial["before"] | {"queries": failure.trial["before"]["X"][:1]}])
        model.report("refit", [failure.trial], failure.message, model.shown([0, 1]))


def repeats(model: Model) -> None:
    design, has_seed = designs.noise(rows=64), takes_seed(model.subject.template)
    for seed in (*model.seeds(2), 0):
        trials = [design.trial(3, seed, global_seed=other) for other in (1, 1, 2, 3)]
        first, again, *disturbed = model.run(trials)
        repeated = model.same(first["labels"], again["labels"])
        if not (repeated and all(model.same(other["labels"], first["labels"]) for other in disturbed)):
            if has_seed:
                fault = "global-generator" if repeated else "repeatability"
                model.report(fault if seed else "seed-zero", trials, "predictions differ between fits", "the same")
            else:
                model.choices["randomness"] = "global generator" if repeated else "unrepeatable"
            if seed and not repeated:
                return
            break
        if any(
            ours == theirs for ours, theirs in zip(first["global_state"], disturbed[0]["global_state"], strict=True)
        ):
            shown = "np.random.random(), random.random()"
            model.report("global-reseed", trials[1:], "the next global draw is always the same", "no effect", shown)
    trials = design.trials(3, model.seeds(4))
    if len({tuple(labels) for labels in model.labels(trials)}) == 1:
        # Trees with large leaves may agree on a few seeds by chance.
        trials = design.trials(3, model.seeds(40))
        if len({tuple(labels) for labels in model.labels(trials)}) == 1:
            model.choices["randomness"] = "none"
            if model.strict and has_seed:
                model.report("seed-ignored", trials, "the same predictions of noise for 40 seeds", "different ones")
            return
    model.facts.add(Fact.FOLLOWS_ITS_SEED)
