"""Text: sentences against references, tags against tags, and a language model's logits and samples."""

from . import answers, bleu, chrf, entities, error_rates, pass_at_k, perplexity, rouge

METRICS = (
    *error_rates.RECORDS,
    bleu.BLEU,
    chrf.CHRF,
    *rouge.RECORDS,
    answers.EXACT_MATCH,
    entities.ENTITY_F1,
    pass_at_k.PASS_AT_K,
    perplexity.PERPLEXITY,
)
