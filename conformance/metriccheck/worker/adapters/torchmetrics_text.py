"""torchmetrics' metrics of text: each function, and its class."""

from __future__ import annotations

from typing import Any, NamedTuple

from torchmetrics import text

from ..binding import Binding
from .tables import row

#: The default keys include rougeLsum, which downloads a sentence splitter.
ROUGE_KEYS = "rouge_keys=('rouge1', 'rouge2', 'rougeL')"
#: SQuAD's answers go by the ids of their questions. Every batch brings new questions.
AS_QUESTIONS = """\
import itertools
question_numbers = itertools.count()
def as_questions(answers, references):
    ids = [str(next(question_numbers)) for _ in range(max(len(answers), len(references)))]
    preds = [{"prediction_text": answer, "id": id} for answer, id in zip(answers, ids)]
    return preds, [{"answers": {"text": texts}, "id": id} for texts, id in zip(references, ids)]
"""
BY_SENTENCE = "references by sentence"


class Entry(NamedTuple):
    metric: str
    function: str
    kind: str
    task: str
    options: tuple[tuple[str, str], ...] = ()
    #: The key of its result.
    part: str = ""
    fixed: str = ""
    arguments: str = "{y_pred}, {y_true}"
    setup: str = ""
    wrap: str = "{}"


ENTRIES = (
    Entry("wer", "word_error_rate", "WordErrorRate", "corpus"),
    Entry("cer", "char_error_rate", "CharErrorRate", "corpus"),
    Entry("bleu", "bleu_score", "BLEUScore", BY_SENTENCE, (("smooth", "smooth"),)),
    Entry("bleu", "sacre_bleu_score", "SacreBLEUScore", BY_SENTENCE, (("smooth", "smooth"),)),
    Entry("chrf", "chrf_score", "CHRFScore", BY_SENTENCE, (("beta", "beta"),)),
    *(
        Entry(metric, "rouge_score", "ROUGEScore", BY_SENTENCE, part=f"{key}_fmeasure", fixed=ROUGE_KEYS)
        for key, metric in (("rouge1", "rouge_n"), ("rouge2", "rouge_n"), ("rougeL", "rouge_l"))
    ),
    *(
        Entry(
            metric,
            "squad",
            "SQuAD",
            BY_SENTENCE,
            part=key,
            arguments="*as_questions({y_pred}, {y_true})",
            setup=AS_QUESTIONS,
        )
        for key, metric in (("exact_match", "exact_match"), ("f1", "token_f1"))
    ),
    Entry(
        "perplexity",
        "perplexity",
        "Perplexity",
        "sequences",
        (("ignore_index", "ignore_index"),),
        setup="import torch\n",
        wrap="torch.from_numpy({})",
    ),
)


def _pair(entry: Entry) -> list[Binding]:
    index = f"[{entry.part!r}]" if entry.part else ""

    def binding(name: str, module: str, **call: Any) -> Binding:
        setup = f"{entry.setup}from {module} import {name}"
        return row(entry.metric, name + index, (entry.task,), setup, dict(entry.options), wrap=entry.wrap, **call)

    arguments = ", ".join(filter(None, [entry.arguments, entry.fixed]))
    stream = {
        "new": f"{entry.kind}({entry.fixed}{{keywords}})",
        "update": f"{{metric}}.update({entry.arguments})",
        "forward": f"{{metric}}({entry.arguments})",
        "compute": "{metric}.compute()" + index,
        "reset": "{metric}.reset()",
    }
    return [
        binding(
            entry.function, "torchmetrics.functional.text", template=f"{entry.function}({arguments}{{keywords}}){index}"
        ),
        binding(entry.kind, "torchmetrics.text", stream=stream, twin=entry.function + index),
    ]


def bindings() -> list[Binding]:
    return [binding for entry in ENTRIES if hasattr(text, entry.kind) for binding in _pair(entry)]
