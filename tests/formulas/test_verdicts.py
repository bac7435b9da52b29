"""A user's formula is a metric like any other."""

import importlib.util
import json
import math
import sys

import numpy as np
import pytest

import metriccheck
from folders import state, write
from formulas import rewrites
from metriccheck import UsageError, catalogue
from metriccheck.formulas import load_formula
from metriccheck.worker.guard import landlock

FORMULAS = [
    rewrites.nrmse,
    pytest.param(rewrites.stock_cost, marks=pytest.mark.slow),
    pytest.param(rewrites.drift, marks=pytest.mark.slow),
]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("kind", ["right", "wrong", "unstable"])
def test_a_rewrite_gets_its_verdict(formula, kind):
    result = metriccheck.check(getattr(rewrites, f"{formula.__name__}_{kind}"), formula)
    assert result.name == {"nrmse": "own_nrmse"}.get(formula.__name__, formula.__name__)
    assert result.failures() == [] if kind == "right" else result.verdict == kind
    assert catalogue.named(result.name) is None


@pytest.mark.slow
def test_a_general_mistake_is_named_and_a_declared_law_is_checked():
    (found,) = metriccheck.check(rewrites.stock_cost_wrong, rewrites.stock_cost).failures()
    assert found.id == "stock_cost/sum-for-mean"
    laws = metriccheck.check(rewrites.nrmse_unstable, rewrites.nrmse).laws
    assert (laws["shift-invariance"], laws["row-order"]) == ("broken", "held")


def cross_entropy(y_true, y_prob):
    return -np.mean(y_true * np.log(y_prob) + (1 - y_true) * np.log(1 - y_prob))


@metriccheck.metric(domain="binary")
def cost_of_errors(y_true, y_pred):
    return np.mean(5 * ((y_true == 1) & (y_pred == 0)) + ((y_true == 0) & (y_pred == 1)))


def weighted_bias(pred, actual, sample_weight=None):
    return np.average(pred - actual, weights=sample_weight)


@metriccheck.metric(domain=lambda y, p: (y > 0) & (p > 0))
def ratio(y_true, y_pred):
    return np.mean(np.abs(y_pred / y_true))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "right", "wrong"),
    [
        (cross_entropy, lambda y, p: -np.log(np.where(y == 1, p, 1 - p)).mean(), lambda y, p: -np.mean(y * np.log(p))),
        (
            cost_of_errors,
            lambda y, p: np.mean(np.where(y > p, 5, y < p)),
            lambda y, p: np.mean(np.where(y < p, 5, y > p)),
        ),
        (
            weighted_bias,
            lambda y_true, y_pred, sample_weight=None: -np.average(y_true - y_pred, weights=sample_weight),
            lambda y_true, y_pred, sample_weight=None: np.mean(y_pred - y_true),
        ),
        (ratio, lambda y, p: np.mean(p / y), lambda y, p: np.sum(p) / np.sum(y)),
    ],
)
def test_domains_weights_and_the_order_of_arguments(formula, right, wrong):
    assert metriccheck.check(right, formula).failures() == []
    assert metriccheck.check(wrong, formula).verdict == "wrong"


def uses_tanh(y_true, y_pred):
    errors = y_true - y_pred
    return np.tanh(errors).mean()


def writes_through_a_view(y_true, y_pred):
    errors = y_true - y_pred
    errors[:2][0] = 0
    return errors.mean()


def falls_back(y_true, y_pred):
    try:
        return math.tanh((y_true - y_pred).mean())
    except TypeError:
        return (y_true - y_pred).mean()


def declared(**declaration):
    return metriccheck.metric(**declaration)(lambda y_true, y_pred: np.mean(y_true - y_pred))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (uses_tanh, rf"line {uses_tanh.__code__.co_firstlineno + 2}: the formula uses np.tanh.*\n +return np.tanh"),
        (writes_through_a_view, "in floats but"),
        (falls_back, "in floats but"),
        (lambda y, p: y - p, "numbers. Return one"),
        (lambda y, p: y.mean(), "ignores its predictions"),
        (lambda y, p, k: k * (y - p).mean(), "also needs k"),
        (np.mean, "take targets and predictions|also needs|cannot be evaluated|no formula"),
        (declared(laws=["symmetry"]), "breaks what is declared of it. Swapping"),
        (declared(range=(0, 1)), r"breaks what is declared of it. The value lies in \[0, 1\]"),
        (declared(laws=["nice"]), "no law called 'nice'"),
        (declared(name="a/b"), "cannot name a metric"),
        (declared(domain="complex"), "no domain called 'complex'"),
    ],
)
def test_what_cannot_be_a_standard_is_refused_and_no_function_is_blamed(formula, message):
    with pytest.raises(UsageError, match=message):
        metriccheck.check(rewrites.nrmse_right, formula)


HEAD = "import numpy as np\n"
BIAS = f"{HEAD}def bias(y_true, y_pred, scale=1.0):\n    'Mean error.'\n    return scale * np.mean(y_pred - y_true)\n"
RIGHT = f"{HEAD}def quick(y_true, y_pred):\n    return np.subtract(y_pred, y_true).mean()\n"
WRONG = RIGHT.replace(".mean()", ".sum()")
WORK = "open('trained.txt', 'w').write('x')\nraise SystemExit(9)\n"
DECLARED = BIAS.replace("def bias", "from metriccheck import metric\n@metric\ndef bias")


def results(run):
    return {result["subject"]: (result["name"], result["verdict"]) for result in json.loads(run.stdout)["results"]}


@pytest.mark.slow
def test_against_takes_a_plain_function_and_runs_none_of_its_file_s_work(cli, tmp_path):
    write(tmp_path, {"slow.py": BIAS + WORK, "fast.py": WRONG})
    before = state(tmp_path)
    run = cli("check", "fast.py", "--against", "slow.py:bias", "--json", "-")
    assert (run.returncode, results(run)) == (1, {"quick": ("bias", "wrong")})
    assert cli("check", "fast.py", "--against", "slow.py:bias", "--json", "slow.py").returncode == 2
    assert state(tmp_path) == before


@pytest.mark.slow
def test_a_file_s_own_formulas_are_used_unasked(cli, tmp_path):
    write(tmp_path, {"m.py": DECLARED + WRONG.replace("quick", "fast_bias") + RIGHT})
    found = results(cli("check", "m.py", "--json", "-"))
    assert found == {"bias": ("bias", "fragile"), "fast_bias": ("bias", "wrong"), "quick": ("bias", "fragile")}


@pytest.mark.slow
def test_a_formula_does_not_pass_for_the_standard_metric_of_its_name(cli, tmp_path):
    standard = f"{HEAD}def mae(y_true, y_pred):\n    return np.abs(y_true - y_pred).mean()\n"
    write(tmp_path, {"ours.py": standard.replace(".mean()", ".mean() + np.std(y_pred)"), "fast.py": standard})
    run = cli("check", "fast.py", "--against", "ours.py:mae", "--json", "-")
    assert results(run) == {"mae": ("own_mae", "wrong")}


@pytest.mark.slow
def test_diff_says_which_side_is_right_and_a_changed_formula_is_no_fix(cli, tmp_path):
    changed = DECLARED.replace("np.mean", "np.median")
    write(tmp_path, {"slow.py": BIAS, "a.py": RIGHT, "b.py": WRONG, "old.py": DECLARED, "new.py": changed})
    for arguments in (("a.py", "b.py", "--against", "slow.py:bias"), ("old.py", "new.py")):
        run = cli("diff", *arguments)
        assert run.returncode == 1 and "Now wrong on ordinary input" in run.stdout
    assert "No longer wrong on ordinary input" in cli("diff", "b.py", "a.py", "--against", "slow.py:bias").stdout


@pytest.mark.slow
def test_a_baseline_holds_a_formula_s_findings(cli, tmp_path):
    write(tmp_path, {"slow.py": BIAS, "fast.py": WRONG})
    check = ("check", "fast.py", "--against", "slow.py:bias", "--baseline", "known.json")
    assert [cli(*check, "--update").returncode, cli(*check).returncode] == [0, 0]
    assert "--against" in cli("replay", "known.json").stderr
    replay = ("replay", "known.json", "bias/sum-for-mean", "--against", "slow.py:bias")
    assert cli(*replay).returncode == 1
    write(tmp_path, {"fast.py": RIGHT})
    assert cli(*replay).returncode == 0
    write(tmp_path, {"fast.py": RIGHT.replace(".mean()", ".max()")})
    assert cli(*check).returncode == 1


def test_score_and_explain_take_a_formula(cli, tmp_path):
    write(tmp_path, {"slow.ipynb": [BIAS, WORK], "t.csv": "y_true,y_pred\n0,1e17\n0,3\n0,-1e17\n"})
    run = cli("score", "t.csv", "--against", "slow.ipynb:bias", "--option", "scale=2", "--json", "-")
    assert json.loads(run.stdout)["values"] == {"bias": 2.0}
    page = cli("explain", "slow.ipynb:bias").stdout
    assert "Mean error (bias)" in page and "return scale * np.mean(y_pred - y_true)" in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("slow.py", "names no formula"),
        ("notes/slow.txt:bias", "in a .py file"),
        ("absent.py:bias", "Could not load absent.py"),
        ("slow.py:other", "has no function called other"),
        ("broken.py:bias", "no_such_package"),
    ],
)
def test_a_formula_that_cannot_be_loaded_is_a_usage_error(cli, tmp_path, reference, message):
    assert importlib.util.find_spec("no_such_package") is None
    write(tmp_path, {"slow.py": BIAS, "fast.py": RIGHT, "broken.py": BIAS.replace("numpy", "no_such_package")})
    run = cli("check", "fast.py", "--against", reference)
    assert run.returncode == 2 and message in run.stderr and "Traceback" not in run.stderr


@pytest.mark.slow
@metriccheck.parametrize_with_checks([(rewrites.nrmse_right, rewrites.nrmse), rewrites.nrmse])
def test_pytest_takes_a_formula(function, check):
    check(function)


@pytest.mark.slow
@pytest.mark.parametrize(
    "dependency",
    [
        "def load():\n    open('data.parquet', 'w').write('x')\n    return 1.0\nSCALE = load()\n",
        "def load():\n    pq.write_table(pa.table({'a': [1]}), 'data.parquet')\n    return 1.0\nSCALE = load()\n",
        "from helper import SCALE\n",
    ],
)
def test_what_a_formula_depends_on_changes_no_file(cli, tmp_path, dependency):
    if "pq." in dependency and not landlock.version():
        pytest.skip("only the kernel can stop a compiled library")
    source = "import pyarrow as pa, pyarrow.parquet as pq\n" + dependency + DECLARED.replace("scale *", "SCALE *")
    helper = "import os\nos.remove('data.parquet')\nSCALE = 1.0\n"
    write(tmp_path, {"m.py": source, "helper.py": helper, "data.parquet": "mine"})
    before = state(tmp_path)
    run = cli("check", "m.py")
    assert state(tmp_path) == before and "Traceback" not in run.stderr
    assert run.returncode == (0 if "helper" in dependency else 2)


@pytest.mark.slow
def test_a_formula_that_prints_does_not_spoil_the_report(cli, tmp_path):
    noisy = BIAS.replace("    return", "    print(f'{np.mean(y_true):.2f}', y_pred)\n    return")
    write(tmp_path, {"slow.py": noisy, "fast.py": WRONG})
    assert results(cli("check", "fast.py", "--against", "slow.py:bias", "--json", "-")) == {"quick": ("bias", "wrong")}


@pytest.mark.parametrize("place", ["shop/slow.py", "shop.slow"])
def test_an_edited_formula_is_read_again(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    source = "from .units import SCALE\n" + BIAS.replace("scale *", "SCALE *")
    for scale in (2.0, 3.0):
        write(tmp_path, {"shop/__init__.py": "", "shop/units.py": f"SCALE = {scale}\n", "shop/slow.py": source})
        assert load_formula(f"{place}:bias").reference([1.0], [2.0]) == scale
    assert "shop" not in sys.modules


def test_a_formula_s_module_may_be_imported_already():
    assert load_formula("formulas.rewrites:nrmse").reference([1.0, 3.0], [2.0, 4.0]) == 1.0
