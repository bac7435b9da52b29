"""Right and faulty error rates, as people write them."""

import difflib
import itertools

import numpy as np

#: For each implementation: its metric, its verdict, and its findings' ids.
EXPECTED = {}


def expect(metric, verdict, *findings):
    def register(implementation):
        EXPECTED[implementation] = metric, verdict, {f"{metric}/{finding}" for finding in findings}
        return implementation

    return register


def distance(a, b, substitution=1, border=1):
    above = [j * border for j in range(len(b) + 1)]
    for i, x in enumerate(a, 1):
        row = [i * border]
        for j, y in enumerate(b):
            row.append(min(above[j] + substitution * (x != y), above[j + 1] + 1, row[-1] + 1))
        above = row
    return above[-1]


def counts(references, hypotheses, split=str.split, strict=True):
    pairs = [(split(r), split(h)) for r, h in zip(references, hypotheses, strict=strict)]
    return np.array([distance(*pair) for pair in pairs]), np.array([len(r) for r, _ in pairs])


def best_pairing(references, hypotheses):
    orders = itertools.islice(itertools.permutations(hypotheses), 24)
    return min(edits.sum() / lengths.sum() for edits, lengths in (counts(references, order) for order in orders))


def upper_end(references, hypotheses):
    rates = np.divide(*counts(references, hypotheses, list))
    return rates.mean() + 2 * rates.std()


def normalised_distance(reference, hypothesis):
    return over_longer_text(reference.split(), hypothesis.split())


@expect("wer", "conforms")
def one_string(reference, hypothesis):
    return distance(reference.split(), hypothesis.split()) / len(reference.split())


@expect("wer", "conforms")
def through_str(reference, hypothesis):
    return one_string(str(reference), str(hypothesis))


@expect("wer", "conforms")
def one_token_list(h, r):
    return distance(r, h) / len(r)


@expect("wer", "conforms")
def token_lists(references, hypotheses):
    edits, lengths = counts(references, hypotheses, list)
    return edits.sum() / lengths.sum()


@expect("wer", "conforms")
def corpus_in_float32(preds, target):
    edits, lengths = counts(target, preds)
    return np.float32(edits.sum()) / np.float32(lengths.sum())


@expect("wer", "variant", "convention-reference")
def unnamed_order(s1, s2):
    return one_string(s2, s1)


@expect("wer", "variant", "convention-reference")
def no_signature(*texts):
    return one_string(texts[1], texts[0])


@expect("wer", "variant", "convention-average", "convention-percent")
def mean_of_sentences(references, hypotheses):
    return 100 * np.mean(np.divide(*counts(references, hypotheses)))


@expect("wer", "variant", "convention-average")
def each_sentence(references, hypotheses):
    return np.divide(*counts(references, hypotheses))


@expect("wer", "variant", "convention-case", "convention-punctuation", "convention-epsilon")
def normalising(reference, hypothesis):
    r, h = ("".join(c for c in text.lower() if c not in ".,?!").split() for text in (reference, hypothesis))
    return distance(r, h) / max(len(r), 1)


@expect("wer", "variant", "convention-repeated_spaces", "convention-outer_spaces")
def split_at_each_space(references, hypotheses):
    edits, lengths = counts(references, hypotheses, lambda text: text.split(" "))
    return edits.sum() / lengths.sum()


@expect("wer", "variant", "convention-epsilon")
def with_epsilon(references, hypotheses):
    edits, lengths = counts(references, hypotheses)
    return edits.sum() / (lengths.sum() + 1e-8)


@expect("wer", "wrong", "over-hypothesis")
def over_hypothesis(reference, hypothesis):
    return one_string(hypothesis, reference)


@expect("wer", "wrong", "over-longer-text")
def over_longer_text(ref, hyp):
    return distance(ref, hyp) / max(len(ref), len(hyp))


@expect("wer", "wrong", "not-aligned")
def place_by_place(reference, hypothesis):
    r, h = reference.split(), hypothesis.split()
    return (sum(a != b for a, b in zip(r, h, strict=False)) + abs(len(r) - len(h))) / len(r)


@expect("wer", "wrong", "order-ignored")
def by_sets(reference, hypothesis):
    return len(set(reference.split()) - set(hypothesis.split())) / len(reference.split())


@expect("wer", "wrong", "table-border-zero")
def border_at_zero(reference, hypothesis):
    return distance(reference.split(), hypothesis.split(), border=0) / len(reference.split())


@expect("wer", "wrong", "difflib")
def by_difflib(reference, hypothesis):
    steps = difflib.SequenceMatcher(None, reference.split(), hypothesis.split()).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in steps if kind != "equal") / len(reference.split())


@expect("wer", "wrong", "clipped-at-1")
def capped(reference, hypothesis):
    return min(one_string(reference, hypothesis), 1)


@expect("wer", "wrong", "rates-summed", "some-empty-references")
def rates_summed(references, hypotheses):
    return np.divide(*counts(references, hypotheses)).sum()


@expect("wer", "wrong", "uint8-table")
def uint8_table(r, h):
    table = np.zeros((len(r) + 1, len(h) + 1), np.uint8)
    table[0], table[:, 0] = np.arange(len(h) + 1), np.arange(len(r) + 1)
    for i, j in np.ndindex(len(r), len(h)):
        table[i + 1, j + 1] = table[i, j] if r[i] == h[j] else min(table[i, j], table[i, j + 1], table[i + 1, j]) + 1
    return table[-1, -1] / len(r)


@expect("wer", "error", "many-words-fails")
def uint8_border(r, h):
    table = np.zeros(len(r) + 1, np.uint8)
    table[-1] = len(r)  # NumPy 2 refuses this past 255.
    return distance(r, h) / len(r)


@expect("wer", "conforms", "zip-truncates")
def zipped(preds, target):
    edits, lengths = counts(target, preds, strict=False)
    return edits.sum() / lengths.sum()


@expect("wer", "fragile", "undefined-value")
def perfect_if_empty(reference, hypothesis):
    return one_string(reference, hypothesis) if reference else 0.0


@expect("cer", "conforms")
def any_sequence(reference, hypothesis):
    return distance(reference, hypothesis) / len(reference)


@expect("cer", "conforms")
def tidied_corpus(references, hypotheses):
    edits, lengths = counts(references, hypotheses, lambda text: " ".join(text.split()))
    return edits.sum() / lengths.sum()


@expect("cer", "variant", "convention-spaces", "convention-case")
def without_spaces(reference, hypothesis):
    return any_sequence(reference.lower().replace(" ", ""), hypothesis.lower().replace(" ", ""))


@expect("cer", "wrong", "spaces-on-one-side")
def spaces_in_the_length(reference, hypothesis):
    return distance(reference.replace(" ", ""), hypothesis.replace(" ", "")) / len(reference)


@expect("cer", "wrong", "substitution-costs-two")
def insertions_and_deletions(reference, hypothesis):
    return distance(reference, hypothesis, substitution=2) / len(reference)


@expect("cer", "wrong", "is-wer")
def in_words(reference, hypothesis):
    return one_string(reference, hypothesis)


@expect("cer", "fragile", "utf8-bytes")
def in_bytes(reference, hypothesis):
    return any_sequence(reference.encode(), hypothesis.encode())


@expect("wer", "conforms")
class Totals:
    def __init__(self):
        self.reset()

    def reset(self):
        self.edits = self.words = 0

    def update(self, preds, target):
        edits, lengths = counts(target, preds)
        self.edits, self.words = self.edits + edits.sum(), self.words + lengths.sum()

    def compute(self):
        return self.edits / self.words


@expect("wer", "wrong", "batches")
class MeanOfBatches(Totals):
    def update(self, preds, target):
        edits, lengths = counts(target, preds)
        self.edits, self.words = self.edits + edits.sum() / lengths.sum(), self.words + 1


@expect("wer", "variant", "convention-average")
class SentenceBySentence(Totals):
    def update(self, reference, hypothesis):
        self.edits, self.words = self.edits + one_string(reference, hypothesis), self.words + 1
