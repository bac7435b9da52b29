"""`score` and `metricref` give the right number or an error, and never guess."""

import csv
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import metricref
from metriccheck.errors import UsageError
from metriccheck.scoring import score
from metriccheck.tables import Request, cells, delimited, read_case, read_table


@pytest.fixture
def scored(tmp_path):
    def run(text, truth=None, pred=None, names=(), claims=(), **options):
        (tmp_path / "t.csv").write_text("\n".join(text.split()))
        return score(read_table(tmp_path / "t.csv", Request(truth, pred)), names, claims, options)

    return run


ROWS = "{0},0.8,0.1,0.1 {1},0.1,0.7,0.2 {2},0.2,0.1,0.7 {1},0.333,0.333,0.333"


@pytest.mark.parametrize(
    ("columns", "classes"),
    [
        ("neg,pos,neu", "neg pos neu"),
        ("P_Dog,P_Cat,P_Ant", "dog cat ant"),
        ("2_prob,10_prob,1_prob", "2 10 1"),
        ("p(1),p(-1),p(0)", "1 -1 0"),
        ("a,b,c", "x y z"),
    ],
)
def test_columns_named_after_classes_are_those_classes(scored, columns, classes):
    values = scored(f"label,{columns} {ROWS.format(*classes.split())}", "label", columns).values
    assert values["roc_auc"] == 1
    assert values["log_loss"] == pytest.approx(-np.log([0.8, 0.7, 0.7, 0.333]).mean(), rel=1e-15)


def test_check_gets_the_same_classes_and_a_class_may_be_absent(scored, tmp_path):
    result = scored("label,c,b,a a,0.1,0.1,0.8 c,0.5,0.25,0.25", "label", "c,b,a", ["log_loss"])
    assert result.values["log_loss"] == pytest.approx(-math.log(0.4) / 2)
    assert read_case(tmp_path / "t.csv", "label", "c,b,a").truth.tolist() == [2, 0]


@pytest.mark.parametrize("pred", ["p_ham", "p_spam", "p_spam,p_ham"])
def test_of_two_classes_the_column_s_name_says_which_it_scores(scored, pred):
    values = scored("y,p_spam,p_ham spam,0.9,0.1 ham,0.2,0.8 ham,0.4,0.6", "y", pred).values
    assert values["roc_auc"] == 1 and values["brier"] == pytest.approx(0.07)


def test_outputs_are_paired_by_name(scored):
    assert scored("a,b,pred_b,pred_a 1.5,10,10,1.5 2,30,30,2", "a,b", "pred_b,pred_a", ["mae"]).values == {"mae": 0}


@pytest.mark.parametrize(
    ("row", "accepted"), [("0.33,0.33,0.33", True), ("0.00123,0.899,0.1", True), ("0.33,0.33,0.31", False)]
)
def test_rows_must_sum_to_one_within_their_printed_digits(scored, row, accepted):
    result = scored(f"y,a,b,c a,{row} b,0.11,0.78,0.11 c,0.1,0.1,0.8", "y", "a,b,c", ["log_loss", "brier"])
    assert (not result.undefined) == accepted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,p_base,p_ours 0,0.4,0.1 1,0.6,0.9 0,0.7,0.3", "several models"),
        ("label,model_0,model_1 0,0.4,0.1 1,0.6,0.9", "several models"),
        ("label,svm,knn,tree 0,0.4,0.1,0.2 1,0.6,0.9,0.5", "several models"),
        ("label,svm,knn,tree 0,0,1,0 1,1,1,2 2,2,2,2", "several models"),
        ("label,ridge,lasso 1.5,1.4,1.7 2.5,2.2,2.9", "several models"),
        ("label,pos,neg,other neg,0.1,0.8,0.1 pos,0.8,0.1,0.1 neu,0.1,0.1,0.8", "order is in doubt"),
    ],
)
def test_models_are_not_taken_for_classes(scored, text, message):
    with pytest.raises(UsageError, match=message):
        scored(text, "label", text.split()[0].partition(",")[2])


@pytest.mark.parametrize(
    ("header", "truth"),
    [
        ("predicted_price,actual_price", "actual_price"),
        ("salesForecast,sales", "sales"),
        ("score,predicted_score", "score"),
        ("outputs,labels", "labels"),
        ("a,b", None),
        ("id,prediction", None),
        ("pred_old,pred_new", None),
    ],
)
def test_names_settle_the_columns_or_it_asks(scored, header, truth):
    if truth:
        assert scored(f"{header} 1.5,2 3,5").columns["truth"] == [truth]
    else:
        with pytest.raises(UsageError, match="not obvious"):
            scored(f"{header} 1.5,2 3,5")


@pytest.mark.parametrize(
    ("rows", "claim", "option"),
    [
        ("1,1 1,0 1,0 0,0 0,0", ("recall", "1.000"), {"pos_label": 1}),
        ("1,1 1,0 1,0 0,0 0,0", ("recall", "0.6667"), {"pos_label": 1}),
        ("a,a a,b a,b b,b c,c", ("recall", "0.6000"), {"average": "macro"}),
        ("1.5,2 4,1 7,6", ("pinball", "0.283333"), {"alpha": 0.5}),
    ],
)
def test_an_option_that_was_given_is_never_varied(scored, rows, claim, option):
    def holds(**options):
        return scored(f"y_true,y_pred {rows}", names=claim[:1], claims=[claim], **options).claims[0]

    assert "convention" in [explanation.kind for explanation in holds().explanations]
    assert not holds(**option).holds


def outcome(text):
    try:
        sheet = delimited.read(text, request := Request("y", "p"))
        cells.parse(sheet, request)
        return [np.asarray(column.cells)[-2:].tolist() for column in sheet.columns]
    except UsageError:
        return "refused"


def at_both_lengths(row, separator=","):
    head, filler = (separator.join(line) + "\n" for line in (["y", "p", "note"], ["1.25", "2.25", "x" * 400]))
    return [outcome(head + filler * count + row + "\n" + filler) for count in (2, 300)]


@pytest.mark.parametrize(
    "row", ['"9"5,1,a', '1,2,"a"b', '1,2,"a" ', '1,"2",' + "x" * (csv.field_size_limit() + 1)], ids=len
)
def test_a_malformed_row_is_refused_at_any_length(row):
    assert at_both_lengths(row) == ["refused"] * 2


@settings(max_examples=400)
@given(
    st.lists(
        st.lists(st.sampled_from([*'19.,;"e-+_ \t\r\0x', "nan", "inf", "0x1", '""', '"1"']), max_size=4),
        min_size=3,
        max_size=3,
    ),
    st.integers(0, 2),
    st.sampled_from(",;\t"),
)
@pytest.mark.slow
def test_one_grammar_at_every_size(pieces, odd, separator):
    row = separator.join("".join(cell) if place == odd else "1" for place, cell in enumerate(pieces))
    short, long = at_both_lengths(row, separator)
    assert short == long


def masked(values):
    return np.ma.array(values, mask=np.arange(np.size(values)).reshape(np.shape(values)) == np.size(values) - 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: metricref.mean_absolute_error(masked([1.0, 2, -999]), [1, 2, 3]),
        lambda: metricref.accuracy_score([0, 1, 1], masked([0, 1, 9])),
        lambda: metricref.r2_score([1, 2, 3], [1, 2, 4], sample_weight=masked([1, 1, 5])),
        lambda: metricref.log_loss([0, 1, 1], list(masked([[0.5, 0.5]] * 3))),
        lambda: metricref.mean_absolute_scaled_error([1], [2], y_train=masked([1, 2, 9])),
        lambda: metricref.RandomPatchesClassifier().fit(masked([[1.0], [2], [3]]), [0, 1, 1]),
    ],
)
def test_a_masked_row_is_named(call):
    with pytest.raises(metricref.InvalidInputError, match="masked in row 2"):
        call()


def test_a_mask_that_hides_nothing_is_no_obstacle():
    assert metricref.mean_absolute_error(np.ma.array([1.0, 2], mask=False), [1, 3]) == 0.5


@pytest.mark.parametrize("labels", [["a", math.nan], (math.nan, "a"), ["a", None], ["1", 1], pd.array(["a", None])])
def test_a_missing_label_is_not_a_class(labels):
    for call in (metricref.accuracy_score, metricref.cohen_kappa_score):
        with pytest.raises(metricref.InvalidInputError, match="in row"):
            call(labels, labels)


def ordered(labels, categories=("low", "mid", "high")):
    return pd.Categorical(labels.split(), categories, ordered=True)


def test_ordered_categories_keep_their_order(tmp_path):
    y, p = ordered("low mid high high"), ordered("mid mid high mid")
    for pair in ((y, p), (pd.Series(y), list(p)), (pd.DataFrame({"y": y}), p)):
        assert metricref.cohen_kappa_score(*pair, weights="quadratic") == 3 / 7
    pd.DataFrame({"y": y, "y_pred": p}).to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet", Request())
    assert score(table, ["kappa"], options={"weights": "quadratic"}).values == {"cohen_kappa": 3 / 7}


def test_an_order_that_is_in_doubt_is_refused(scored):
    y = ordered("low high high")
    with pytest.raises(metricref.InvalidInputError, match="other ordered categories"):
        metricref.cohen_kappa_score(y, ordered("low high low", ["high", "low"]), weights="linear")
    with pytest.raises(metricref.InvalidInputError, match="codes"):
        metricref.roc_auc_score(y, [0.1, 0.8, 0.9])
    result = scored("y,y_pred low,mid mid,mid high,high", names=["kappa"], weights="linear")
    assert "classes' order" in result.undefined["cohen_kappa"]
