"""Right and faulty metrics of text, as people write them. Each is checked under the name that it is given here."""

import math
import re
import string
from collections import Counter
from difflib import SequenceMatcher
from functools import partial

import numpy as np

#: Each implementation's label, with the function, its metric, its verdict and its findings' ids.
EXPECTED = {}


def expect(metric, verdict, *findings, called=None):
    def register(implementation):
        EXPECTED[implementation.__name__] = implementation, metric, verdict, {f"{metric}/{one}" for one in findings}
        implementation.__name__ = implementation.__qualname__ = called or metric
        return implementation

    return register


def grams(tokens, n):
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def f1(shared, given, wanted):
    return 2 * shared / (given + wanted) if shared else 0.0


def squad(text):
    text = "".join(letter for letter in text.lower() if letter not in string.punctuation)
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text).split())


def clipped(references, hypothesis, n):
    most = Counter()
    for reference in references:
        most |= grams(reference, n)
    return (grams(hypothesis, n) & most).total(), max(len(hypothesis) - n + 1, 0)


def penalty(references, hypothesis):
    closest = min((abs(len(one) - len(hypothesis)), len(one)) for one in references)[1]
    return min(1, math.exp(1 - closest / len(hypothesis)))


def bleu_of(references, hypothesis, precision=lambda m, t: m / t if t else 0, count=clipped, brevity=penalty):
    precisions = [precision(*count(references, hypothesis, n)) for n in range(1, 5)]
    return brevity(references, hypothesis) * math.prod(precisions) ** 0.25


@expect("bleu", "conforms")
def bleu_of_tokens(references, hypothesis):
    return bleu_of(references, hypothesis)


@expect("bleu", "variant", "convention-percent", called="corpus_bleu")
def bleu_of_streams(hypotheses, references):
    matches, totals, given, wanted = np.zeros(4), np.zeros(4), 0, 0
    for hypothesis, *own in zip(hypotheses, *references, strict=True):
        tokens, own = hypothesis.split(), [one.split() for one in own]
        counts = np.array([clipped(own, tokens, n) for n in range(1, 5)])
        matches, totals, given = matches + counts[:, 0], totals + counts[:, 1], given + len(tokens)
        wanted += min((abs(len(one) - len(tokens)), len(one)) for one in own)[1]
    return 100 * np.exp(np.log(matches / totals).mean() + min(0, 1 - wanted / given)) if matches.all() else 0.0


@expect("bleu", "variant", "convention-unmatched")
def bleu_with_a_tiny_floor(reference, candidate):
    return bleu_of([reference.split()], candidate.split(), lambda m, t: max(m / max(t, 1), 1e-9))


@expect("bleu", "variant", "convention-smooth")
def bleu_plus_one(reference, candidate):
    return bleu_of([reference.split()], candidate.split(), lambda m, t: (m + 1) / (t + 1))


@expect("bleu", "variant", "convention-reference_length")
def bleu_of_the_shortest(references, hypothesis):
    return bleu_of(references, hypothesis, brevity=lambda own, _: penalty([min(own, key=len)], hypothesis))


@expect("bleu", "wrong", "zero-precisions-skipped", "convention-short_sentences")
def bleu_skipping_zeros(reference, candidate):
    return bleu_of([reference.split()], candidate.split(), lambda m, t: m / t if m else 1)


@expect("bleu", "wrong", "no-brevity-penalty")
def bleu_without_penalty(references, hypothesis):
    return bleu_of(references, hypothesis, brevity=lambda *_: 1)


@expect("bleu", "wrong", "unclipped")
def bleu_unclipped(reference, candidate):
    def count(references, hypothesis, n):
        given = grams(hypothesis, n)
        return sum(given[gram] for gram in grams(references[0], n)), given.total()

    return bleu_of([reference.split()], candidate.split(), count=count)


@expect("bleu", "wrong", "one-reference")
def bleu_of_first_reference(references, hypothesis):
    return bleu_of(references[:1], hypothesis)


def chrf_of(reference, hypothesis, weight=4, count=grams):
    pairs = [[count("".join(text.split()), n) for text in (reference, hypothesis)] for n in range(1, 7)]
    shares = [[(a & b).total() / side.total() for side in (b, a)] for a, b in pairs if a and b]
    precision, recall = np.mean(shares, axis=0) if shares else (0, 0)
    return (1 + weight) * precision * recall / (weight * precision + recall) if precision else 0.0


@expect("chrf", "conforms")
def chrf_with_beta(reference, hypothesis, beta=2):
    return chrf_of(reference, hypothesis, beta**2)


@expect("chrf", "variant", "convention-beta", "convention-average")
def chrf_of_sentences(references, hypotheses):
    return np.mean([chrf_of(*pair, 9) for pair in zip(references, hypotheses, strict=True)])


@expect("chrf", "wrong", "beta-not-squared")
def chrf_with_plain_beta(reference, hypothesis):
    return chrf_of(reference, hypothesis, 2)


@expect("chrf", "wrong", "sets")
def chrf_of_sets(reference, hypothesis):
    return chrf_of(reference, hypothesis, count=lambda text, n: Counter(set(grams(text, n))))


@expect("rouge_n", "conforms")
def rouge_with_n(reference, summary, n):
    wanted, given = grams(reference.split(), n), grams(summary.split(), n)
    return (wanted & given).total() / max(wanted.total(), 1)


@expect("rouge_n", "variant", "convention-epsilon", called="rouge_2")
def rouge_with_epsilon(hypothesis, reference):
    wanted, given = grams(reference, 2), grams(hypothesis, 2)
    precision, recall = ((wanted & given).total() / max(side.total(), 1) for side in (given, wanted))
    return 2 * precision * recall / (precision + recall + 1e-8)


@expect("rouge_n", "conforms", called="rouge_1_p")
def rouge_named_as_a_precision(reference, summary):
    wanted, given = Counter(reference.split()), Counter(summary.split())
    return (wanted & given).total() / max(given.total(), 1)


@expect("rouge_n", "variant", "convention-average", "convention-references", called="rouge_1")
def rouge_of_the_means(hypotheses, references):
    shares = []
    for hypothesis, own in zip(hypotheses, references, strict=True):
        given, wanted = Counter(hypothesis.split()), [Counter(one.split()) for one in own]
        shared = sum((one & given).total() for one in wanted)
        shares.append([shared / max(count, 1) for count in (given.total() * len(own), sum(map(Counter.total, wanted)))])
    precision, recall = np.mean(shares, axis=0)
    return f1(precision * recall, precision, recall)


@expect("rouge_n", "wrong", "sets", called="rouge1")
def rouge_of_sets(reference, summary):
    wanted, given = set(reference.split()), set(summary.split())
    return f1(len(wanted & given), len(given), len(wanted))


@expect("rouge_n", "wrong", "other-measure")
def rouge_over_the_summary(reference, summary, n=1):
    wanted, given = grams(reference.split(), n), grams(summary.split(), n)
    return (wanted & given).total() / max(given.total(), 1)


@expect("rouge_n", "wrong", "convention-n", called="rouge2")
def rouge_2_of_words(reference, summary):
    wanted, given = Counter(reference.split()), Counter(summary.split())
    return f1((wanted & given).total(), given.total(), wanted.total())


def subsequence(a, b):
    above = [0] * (len(b) + 1)
    for x in a:
        row = [0]
        for j, y in enumerate(b):
            row.append(above[j] + 1 if x == y else max(above[j + 1], row[-1]))
        above = row
    return above[-1]


@expect("rouge_l", "conforms")
def rouge_l_of_strings(reference, prediction):
    wanted, given = reference.split(), prediction.split()
    return f1(subsequence(wanted, given), len(given), len(wanted))


@expect("rouge_l", "variant", "convention-beta", "convention-references")
def rouge_l_of_captions(candidate, references):
    given, wanted = candidate.split(), [one.split() for one in references]
    precision = max(subsequence(one, given) / len(given) for one in wanted)
    recall = max(subsequence(one, given) / len(one) for one in wanted)
    return 2.44 * precision * recall / (recall + 1.44 * precision) if recall else 0.0


@expect("rouge_l", "wrong", "substring")
def rouge_l_without_gaps(reference, prediction):
    wanted, given = reference.split(), prediction.split()
    return f1(SequenceMatcher(None, wanted, given, autojunk=False).find_longest_match().size, len(given), len(wanted))


@expect("rouge_l", "wrong", "is-token_f1")
def rouge_l_of_bags(reference, prediction):
    wanted, given = Counter(reference.split()), Counter(prediction.split())
    return f1((wanted & given).total(), given.total(), wanted.total())


def bag_f1(wanted, given):
    return f1((Counter(wanted) & Counter(given)).total(), len(given), len(wanted))


@expect("token_f1", "variant", "convention-case", "convention-punctuation", "convention-articles", called="f1_score")
def f1_as_in_squad(prediction, ground_truth):
    return bag_f1(squad(ground_truth).split(), squad(prediction).split())


@expect("token_f1", "conforms", called="f1")
def f1_of_token_lists(pred_tokens, gold_tokens):
    return bag_f1(gold_tokens, pred_tokens)


@expect("token_f1", "wrong", "sets", called="compute_f1")
def f1_of_common_words(prediction, truth):
    wanted, given = truth.split(), prediction.split()
    return f1(len(set(wanted) & set(given)), len(given), len(wanted))


@expect("token_f1", "wrong", "mean-of-both")
def f1_as_a_mean(prediction, truth):
    wanted, given = Counter(truth.split()), Counter(prediction.split())
    shared = (wanted & given).total()
    return (shared / given.total() + shared / wanted.total()) / 2


@expect("exact_match", "conforms")
def match_of_two_strings(prediction, truth):
    return prediction == truth


@expect(
    "exact_match",
    "variant",
    *(f"convention-{name}" for name in ("percent", "case", "punctuation", "articles")),
)
def match_as_in_squad(predictions, references):
    pairs = zip(predictions, references, strict=True)
    return 100 * np.mean([any(squad(one) == squad(answer) for one in own) for answer, own in pairs])


@expect("exact_match", "conforms")
def match_in_a_list(prediction, answers):
    return float(prediction in answers)


@expect("exact_match", "wrong", "substring")
def match_by_containing(prediction, truth):
    return float(truth.strip() in prediction.strip())


@expect("exact_match", "wrong", "one-reference")
def match_of_first_answer(prediction, answers):
    return float(prediction.strip() == answers[0].strip())


def spans(tags, lenient=True, closes=True):
    found, start = set(), None
    for place, tag in enumerate([*tags, *["O"] * closes]):
        if start is not None and tag != f"I{tags[start][1:]}":
            found.add((tags[start][2:], start, place))
            start = None
        if start is None and tag[0] in ("BI" if lenient else "B"):
            start = place
    return found


def of_spans(y_true, y_pred, read):
    wanted, given = ({(row, *one) for row, tags in enumerate(side) for one in read(tags)} for side in (y_true, y_pred))
    return f1(len(wanted & given), len(given), len(wanted))


@expect("entity_f1", "conforms", called="f1_score")
def entities_as_in_conll(y_true, y_pred):
    return of_spans(y_true, y_pred, spans)


@expect("entity_f1", "variant", "convention-strict")
def strict_entities(gold_tags, pred_tags):
    return of_spans([gold_tags], [pred_tags], partial(spans, lenient=False))


@expect("entity_f1", "wrong", "last-entity-dropped")
def entities_never_closed(y_true, y_pred):
    return of_spans(y_true, y_pred, partial(spans, closes=False))


@expect("entity_f1", "wrong", "by-token")
def entities_by_token(y_true, y_pred):
    return of_spans(y_true, y_pred, lambda tags: [pair for pair in enumerate(tags) if pair[1] != "O"])


@expect("pass_at_k", "conforms")
def pass_by_product(n, c, k):
    return 1.0 if n - c < k else 1.0 - np.prod(1.0 - k / np.arange(n - c + 1, n + 1))


@expect("pass_at_k", "conforms")
def pass_by_combinations(num_samples, num_correct, k):
    return np.mean([1 - math.comb(n - c, k) / math.comb(n, k) for n, c in zip(num_samples, num_correct, strict=True)])


@expect("pass_at_k", "conforms")
def pass_by_logarithms(n, c, k):
    if n - c < k:
        return 1.0
    return 1 - math.exp(
        math.lgamma(n - c + 1) - math.lgamma(n - c - k + 1) - math.lgamma(n + 1) + math.lgamma(n - k + 1)
    )


@expect("pass_at_k", "wrong", "with-replacement")
def pass_with_replacement(n, c, k):
    return 1 - (1 - c / n) ** k


@expect("pass_at_k", "wrong", "shortcut-off-by-one")
def pass_with_early_shortcut(n, c, k):
    return 1.0 if n - c <= k else 1 - math.comb(n - c, k) / math.comb(n, k)


def losses(logits, targets):
    logits = logits - logits.max(axis=-1, keepdims=True)
    return np.log(np.exp(logits).sum(axis=-1)) - np.take_along_axis(logits, targets[..., None], -1)[..., 0]


@expect("perplexity", "conforms")
def perplexity_with_padding(logits, targets, ignore_index=-100):
    kept = targets != ignore_index
    return np.exp(losses(logits[kept], targets[kept]).mean())


@expect("perplexity", "conforms")
def perplexity_in_bits(probs, targets):
    return 2 ** -np.log2(probs[np.arange(len(targets)), targets]).mean()


@expect("perplexity", "variant", "convention-shift", "convention-average")
def perplexity_of_each_text(logits, labels):
    return np.exp(losses(logits[:, :-1], labels[:, 1:]).mean(axis=1)).mean()


@expect("perplexity", "variant", "convention-shift")
def perplexity_of_one_text(logits, labels):
    return np.exp(losses(logits[:-1], labels[1:]).mean())


@expect("perplexity", "wrong", "power-of-2")
def perplexity_in_two_bases(logits, targets):
    return 2 ** losses(logits, targets).mean()


@expect("perplexity", "wrong", "padding-in-the-count")
def perplexity_over_padding(logits, targets, pad_id=0):
    kept = targets != pad_id
    return np.exp((losses(logits, targets * kept) * kept).mean())
