"""Tuning and the report where the data is uneven: many classes, rare classes and large scenes."""

import base64
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import confusion_matrix

from pixlearn import load_image_folder
from pixlearn.evaluation import evaluate
from pixlearn.evaluation.report import render_report
from pixlearn.evaluation.tuning import tune_knn, tune_softmax
from pixlearn.model_selection import make_folds
from pixlearn.plots.drawing import style

pytestmark = pytest.mark.filterwarnings("ignore::pixlearn.datasets.folder.FolderWarning")


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory, picture):
    """Thirteen classes with nothing to learn. Each has one test image, but the last has none."""
    root = tmp_path_factory.mktemp("classes")
    for label, name in enumerate(["<b>", *"abcdefghijk", "rare"]):
        (root / name).mkdir()
        for number in range(1 if name == "rare" else 4):
            picture(10 * label + number).save(root / name / f"{number}.png")
    return evaluate(load_image_folder(root, size=4))


@pytest.fixture(scope="module")
def report(evaluation):
    return dict(re.findall(r'<section id="(\w+)">(.*?)</section>', render_report(evaluation), re.S))


def test_the_settings_that_are_tried_and_the_default_seed(evaluation):
    knn, softmax = (result.tuned.accuracies for result in evaluation.results)
    assert list(knn) == [f"k = {k}, L{power}" for power in (1, 2) for k in (1, 3, 5, 9, 15, 25)]
    assert list(softmax) == [f"reg = {reg}" for reg in (0.0001, 0.001, 0.01, 0.1, 1)]
    assert evaluate(evaluation.data, seed=0).results[0].tuned.accuracies == knn


@pytest.mark.parametrize("seed", range(12))
def test_every_k_that_fits_the_smallest_training_set_is_tried(seed):
    rng = np.random.default_rng(4)  # the limit is then 14 for some seeds and 15 for others
    groups, labels = np.sort(rng.integers(0, 12, 20)), rng.integers(0, 3, 20)
    limit = min(20 - len(fold) for fold in make_folds(labels, seed=seed, groups=groups))
    tried = tune_knn(rng.normal(size=(20, 2)), labels, groups, seed=seed).accuracies
    assert [f"k = {k}, L1" in tried for k in (9, 15, 25)] == [True, limit >= 15, False]


def test_a_fold_that_leaves_one_example_answers_with_its_label():
    tuned = tune_softmax(np.eye(2), np.arange(2), np.arange(2), seed=0)
    assert set(tuned.accuracies.values()) == {0}


def test_a_class_that_is_never_tested_or_predicted_keeps_its_place(evaluation, report):
    result = evaluation.results[0]
    perfect = replace(result, predicted=result.labels)
    assert np.array_equal(perfect.confusion, np.diag([1] * 12 + [0]))
    assert "1 training, 0 test" in report["templates"]


def test_many_classes_are_drawn_as_a_picture_of_each_rows_shares(evaluation, report):
    codes = re.findall(r'class="heat" src="data:image/png;base64,([^"]*)"', report["confusion"])
    for result, code in zip(evaluation.results, codes, strict=True):
        shares = confusion_matrix(
            result.labels, result.predicted, labels=range(13), normalize="true"
        )
        shown = np.asarray(Image.open(io.BytesIO(base64.b64decode(code))))
        assert np.array_equal(shown, style.AMOUNT(shares, bytes=True))


def test_long_lists_are_cut_and_the_examples_span_the_classes(evaluation, report):
    knn = evaluation.results[0]
    assert len(evaluation.mistakes) > 10 and report["mistakes"].count("<li>") == 10
    assert report["confusion"].count("taken for") == 2 * 5
    wrong = evaluation.data.test_files[knn.predicted != knn.labels]
    last_row = report["neighbours"].split("<li>")[-1]
    assert f'title="{wrong[-1]}"' in last_row


def test_a_name_stays_text(report):
    assert "<bdi>&lt;b&gt;</bdi>" in report["templates"]


def test_one_good_classifier_is_enough_not_to_suggest_learned_features(evaluation):
    knn, softmax = evaluation.results
    good = replace(knn, tuned=replace(knn.tuned, accuracies={knn.tuned.setting: 0.9}))
    assert evaluation.suggests_learned
    assert not replace(evaluation, results=(good, softmax)).suggests_learned
