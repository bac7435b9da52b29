"""Words by which a docstring declares a formula that would otherwise be a mistake. The keys are the mistakes' ids."""

#: A quotient with an absolute value above and none below, in TeX or in plain text.
_ABS, _NO_ABS = r"(\||abs)", r"(?:(?!\||abs).)*"
_SIGNED_DENOMINATOR = rf"\\frac\{{.*{_ABS}.*\}}\s*\{{{_NO_ABS}\}}\s*$|{_ABS}[^\n/]*/{_NO_ABS}\({_NO_ABS}$"
#: "Sum" or "total", where nothing speaks of a mean or divides by n.
_A_SUM = r"\A(?![\s\S]*(\bmean\b|averag|/\s*n\b|\{n\}))[\s\S]*\b(sum|summed|total)\b"

DECLARATIONS = {
    "sum-for-mean": _A_SUM,
    "weights-not-normalised": _A_SUM,
    "weights-over-n": r"1\s*/\s*n\b|frac\{1\}\{n\}|divided? by (n\b|the number of)",
    "n-minus-one": r"\bn\s*[-−]\s*1\b|ddof|unbiased|bessel",
    "negated": r"\bnegat(ed|ive of)|^\W*negative\b|(greater|higher) is better",
    "complement": r"\b(one|1) minus\b",
    "halved": r"\bhal(f|ved)\b|1\s*/\s*\(?2|frac\{1\}\{2|0\.5\s*\*",
    "scaled": r"percent|%|\* ?100",
    "rounded": r"\bround(ed|s)\b|decimal",
    "clipped-at-0": r"\b(clip|clamp|floor)(ped|ed|s)?\b",
    "denominator-without-abs": _SIGNED_DENOMINATOR,
    "squared-correlation": r"pearson|correlation",
    "explained-over-total": r"(explained|regression) sum of squares|\b(ess|ssr)\s*/\s*(tss|sst)",
    "uncentred": r"uncent(e?r)|without (an )?intercept|through the origin",
    "standard-deviation": r"\bunbiased\b|\bcent(e?re?d)\b|bias[- ](free|removed|corrected)",
    "median": r"\bmedian\b",
    "logarithm-base": r"log_?\{?(10|2)\b|base[- ](10|2)\b",
    "gini": r"\bgini\b",
    "squared-hinge": r"\bsquared hinge\b",
    "thresholded": r"threshold|binari[sz]e",
    "f-of-averages": r"harmonic mean of (the )?(macro|averaged?|mean)",
    "true-classes-only": r"classes (that are )?(present )?in (y_true|the (ground )?truth)",
}
