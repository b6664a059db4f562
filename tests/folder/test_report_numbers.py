"""Every figure in the report, against the same experiment done with scikit-learn."""

import base64
import io
import re
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest
from skimage.feature import hog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.neighbors import NearestNeighbors

from pixlearn import load_image_folder
from pixlearn.evaluation import evaluate
from pixlearn.evaluation.report import render_report
from pixlearn.model_selection import make_folds

pytestmark = pytest.mark.filterwarnings("ignore::pixlearn.datasets.folder.FolderWarning")


@pytest.fixture(scope="module")
def data(tmp_path_factory, sketches):
    """Three unequal classes of sketches, some misfiled, and every picture saved twice."""
    root = tmp_path_factory.mktemp("sketches")
    for place, (label, count) in enumerate([(1, 50), (3, 30), (8, 20)]):
        for number, image in enumerate(
            sketches.train_images[sketches.train_labels == label][:count]
        ):
            folder = root / "abc"[(place + (number % 5 == 0)) % 3]
            folder.mkdir(exist_ok=True)
            for copy in "xy":
                Image.fromarray(image).save(folder / f"{label}-{number}{copy}.png")
    return load_image_folder(root, size=8)


@pytest.fixture(scope="module", params=["pixels", "hog"])
def evaluation(request, data):
    return evaluate(data, features=request.param, seed=3)


@pytest.fixture(scope="module")
def report(evaluation):
    sections = re.findall(r'<section id="(\w+)">(.*?)</section>', render_report(evaluation), re.S)
    return dict(sections)


def describe(images, kind):
    if kind == "pixels":
        return images.reshape(len(images), -1) / 255
    rows = []
    for image in images:
        grey = np.dot(image, [0.299, 0.587, 0.114]) / 255
        edges = hog(grey, pixels_per_cell=(2, 2), cells_per_block=(2, 2))
        colors, _ = np.histogramdd(image.reshape(-1, 3), 4, [(0, 256)] * 3)
        rows.append([*edges, *np.sqrt(colors.ravel() / 64)])
    return np.array(rows)


def softmax(setting, x, labels):
    reg = float(setting.removeprefix("reg = "))
    return LogisticRegression(alpha=2 * reg * len(x), tol=1e-7, max_iter=999).fit(x, labels)


def answers(setting, x, labels, queries):
    if setting.startswith("reg"):
        return softmax(setting, x, labels).predict(queries)
    k, power = map(int, re.findall(r"\d+", setting))
    nearest = NearestNeighbors(n_neighbors=k, p=power).fit(x).kneighbors(queries)[1]
    return np.array([Counter(labels[row]).most_common(1)[0][0] for row in nearest])


def with_inputs(evaluation):
    data, asked = evaluation.data, evaluation.model.features
    for result, kind in zip(evaluation.results, [asked, asked, "pixels"], strict=False):
        yield result, describe(data.train_images, kind), describe(data.test_images, kind)


def text(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def pictures(html):
    found = re.findall(r'src="data:image/png;base64,([^"]*)"', html)
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(code)))) for code in found]


def test_validation_accuracies(data, evaluation, report):
    labels = data.train_labels
    folds = make_folds(labels, seed=3, groups=data.train_groups)
    for result, x, _ in with_inputs(evaluation):
        tried = result.tuned.accuracies
        assert len(tried) == (12 if result.name.startswith("kNN") else 5)
        for setting in tried.keys() - {"reg = 0.0001", "reg = 0.001"}:  # those two are slow
            scores = []
            for held in folds:
                found = answers(setting, np.delete(x, held, 0), np.delete(labels, held), x[held])
                scores.append(np.mean(found == labels[held]))
            assert tried[setting] == pytest.approx(np.mean(scores), abs=1e-9), setting
            assert re.search(f"{setting}( .best.)? {tried[setting]:.1%}", text(report["tuning"]))
        best, setting = max(tried.values()), result.tuned.setting
        assert f"{result.name} {setting} {best:.1%}" in text(report["validation"])
        assert f"{setting} (best) {best:.1%}" in text(report["tuning"])
        assert re.search(f"{result.name} +{best:.1%}  {setting}", str(evaluation))
    assert "5-fold cross-validation" in report["validation"]
    assert not evaluation.results[0].tuned.setting.startswith("k = 1,")  # or k would go untested


def test_test_accuracies_and_intervals_count_scenes(data, evaluation, report):
    scenes = len(data.test_labels) // 2
    assert f"Test images: {2 * scenes}. Different scenes: {scenes}.</p>" in report["accuracy"]
    largest = max(Counter(data.test_labels).values()) / (2 * scenes)
    assert f"Chance 33.3% Always the largest class {largest:.1%}" in text(report["accuracy"])
    for result, x, test_x in with_inputs(evaluation):
        found = answers(result.tuned.setting, x, data.train_labels, test_x)
        assert np.array_equal(result.predicted, found)
        right = int(np.sum(found == data.test_labels)) // 2
        low, high = binomtest(right, scenes).proportion_ci(method="wilson")
        line = f"{result.name} {right / scenes:.1%} {low:.1%} to {high:.1%}"
        assert line in text(report["accuracy"]) and line in text(str(evaluation))
        assert (f"{result.name} is <b>not clearly" in report["accuracy"]) == (low <= largest)


def test_the_lead_of_softmax_and_its_margin(data, evaluation, report):
    knn, linear = (r.predicted[::2] == data.test_labels[::2] for r in evaluation.results[:2])
    wins, losses, count = np.sum(linear & ~knn) + 0.5, np.sum(knn & ~linear) + 0.5, len(knn) + 2
    margin = 1.96 * np.sqrt(wins + losses - (wins - losses) ** 2 / count) / count
    lead = linear.mean() - knn.mean()
    assert evaluation.results[1].lead_over(evaluation.results[0]) == pytest.approx(
        (lead, margin), 1e-4
    )
    side = "ahead of" if lead > 0 else "behind"
    words = f"{100 * abs(lead):.1f} ± {100 * margin:.1f} points {side}" if lead else "level with"
    assert f"is {words} kNN" in text(report["accuracy"])


def test_confusion_matrices_precision_and_recall(data, evaluation, report):
    matrices, tables = report["confusion"].split("<h3")[1:], report["classes"].split("<table")[1:]
    for result, matrix, table in zip(evaluation.results[:2], matrices, tables, strict=True):
        counts = confusion_matrix(data.test_labels, result.predicted)
        assert not np.array_equal(counts, counts.T)
        cells = np.array(re.findall(r'--share: ([\d.]+)"[^>]*>(\d+)', matrix), float).T.reshape(
            2, 3, 3
        )
        assert np.array_equal(cells[1], counts)
        assert np.allclose(cells[0], counts / counts.sum(axis=1, keepdims=True), atol=0.006)
        errors = sorted((-counts[i, j], i, j) for i, j in np.argwhere(counts) if i != j)[:5]
        mixups = [
            f"{-n} of {counts[i].sum()} {'abc'[i]} taken for {'abc'[j]}" for n, i, j in errors
        ]
        assert text(matrix.split('"mixups">')[1]) == " ".join(mixups)
        figures = precision_recall_fscore_support(
            data.test_labels, result.predicted, average=None, zero_division=np.nan
        )
        for name, precision, recall, _, count in zip("abc", *figures, strict=True):
            assert f"{name} {count} {precision:.1%} {recall:.1%}".replace("nan%", "none") in text(
                table
            )


def test_templates_are_the_weights_on_pixels(data, evaluation, report):
    setting = evaluation.results[-1].tuned.setting
    weights = softmax(setting, describe(data.train_images, "pixels"), data.train_labels).coef_
    shown = pictures(report["templates"])
    expected = 127.5 + 127.5 * np.clip(weights / np.quantile(abs(weights), 0.999), -1, 1)
    assert np.abs(np.reshape(shown[1::2], (3, -1)) - expected).max() < 3
    for label, name in enumerate("abc"):
        in_class = data.train_images[data.train_labels == label]
        assert np.array_equal(shown[2 * label], in_class[0])
        sizes = f"{name} {len(in_class)} training, {np.sum(data.test_labels == label)} test"
        assert sizes in text(report["templates"])


def test_neighbours_are_the_nearest_in_the_chosen_metric(data, evaluation, report):
    knn, x, test_x = next(with_inputs(evaluation))
    finder = NearestNeighbors(n_neighbors=5, p=int(knn.tuned.setting[-1])).fit(x)
    verdicts = []
    for row in report["neighbours"].split("<li>")[1:]:
        query, *files = re.findall(r'title="([^"]*)"', row)
        at = list(data.test_files).index(query)
        nearest = finder.kneighbors(test_x[[at]])[1][0]
        assert [file[:-5] for file in files] == [file[:-5] for file in data.train_files[nearest]]
        assert np.array_equal(pictures(row), [data.test_images[at], *data.train_images[nearest]])
        verdicts.append(knn.predicted[at] == data.test_labels[at])
        assert ("✓" in row) == verdicts[-1]
    right = int(np.sum(knn.predicted == data.test_labels)) // 2
    assert verdicts == [True] * min(4, right) + [False] * min(4, len(test_x) // 2 - right)


def test_mistakes_come_worst_first_with_their_probabilities(data, evaluation, report):
    result, x, test_x = list(with_inputs(evaluation))[1]
    expected = softmax(result.tuned.setting, x, data.train_labels).predict_proba(test_x)
    assert np.allclose(evaluation.probabilities, expected, atol=0.005)
    of_truth = evaluation.probabilities[np.arange(len(expected)), data.test_labels]
    wrong = [
        row
        for row in np.argsort(of_truth, kind="stable")
        if result.predicted[row] != data.test_labels[row]
    ]
    for row, card in zip(wrong[::2][:10], report["mistakes"].split("<li>")[1:], strict=True):
        answer, truth = "abc"[result.predicted[row]], "abc"[data.test_labels[row]]
        top = evaluation.probabilities[row].max()
        assert (
            text(card)
            == f"✗ {answer} {top:.1%} ✓ {truth} {of_truth[row]:.1%} {data.test_files[row]}"
        )
        assert np.array_equal(pictures(card), data.test_images[[row]])


def test_validation_comes_first_and_poor_results_point_to_learned_features(evaluation, report):
    assert list(report)[:2] == ["validation", "accuracy"]
    assert str(evaluation).startswith("Validation accuracy: choose")
    assert "--features learned" in str(evaluation) and "--features learned" in report["validation"]
