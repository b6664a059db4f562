import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression

from pixlearn import load_image_folder
from pixlearn.cli import main
from pixlearn.evaluation import evaluate, tuning
from pixlearn.evaluation.report import render_report
from pixlearn.features import image_features
from pixlearn.image_model import ImageModel
from pixlearn.losses import softmax
from pixlearn.pretrained import INPUT_SIZE, has_weights

pytestmark = pytest.mark.filterwarnings("ignore::pixlearn.datasets.folder.FolderWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, sketches):
    """Three classes of sketches, as JPEGs that are not square."""
    root = tmp_path_factory.mktemp("my sketches")
    for label in (1, 3, 8):
        (root / sketches.class_names[label]).mkdir()
        for number, image in enumerate(sketches.train_images[sketches.train_labels == label][:30]):
            path = root / sketches.class_names[label] / f"{number}.jpg"
            Image.fromarray(image).resize((60, 48)).save(path)
    return root


@pytest.fixture(scope="module")
def evaluation(folder):
    return evaluate(load_image_folder(folder, size=8))


@pytest.mark.parametrize("width", [20, 192])  # fewer features than images, and far more
def test_the_tuned_softmax_is_the_true_minimum(evaluation, monkeypatch, width):
    monkeypatch.setattr(tuning, "REGS", (0.05,))
    data = evaluation.data
    x = data.train_images.reshape(72, -1)[:, :width] / 255
    ours = tuning.tune_softmax(x, data.train_labels, data.train_groups, seed=0).classifier
    peer = LogisticRegression(alpha=2 * 0.05 * len(x), tol=1e-9, max_iter=999)
    peer.fit(x, data.train_labels)
    np.testing.assert_allclose(ours.weights_, peer.coef_, atol=1e-3)
    np.testing.assert_allclose(ours.predict_proba(x), peer.predict_proba(x), atol=1e-3)


def test_the_test_set_has_no_say_in_tuning_or_training(evaluation):
    data = evaluation.data
    other = evaluate(
        replace(data, test_images=255 - data.test_images, test_labels=data.test_labels[::-1])
    )
    for first, second in zip(evaluation.results, other.results, strict=True):
        assert first.tuned.accuracies == second.tuned.accuracies
    assert np.array_equal(evaluation.templates, other.templates)


def test_copies_do_not_flatter_cross_validation(tmp_path, fill):
    for path in list(fill(tmp_path, "a", "b", count=25).rglob("*.png")):  # nothing to learn
        with Image.open(path) as image:
            image.save(path.with_suffix(".jpg"))
            image.save(path.with_suffix(".bmp"))
    for result in evaluate(load_image_folder(tmp_path, size=8)).results:
        assert max(result.tuned.accuracies.values()) < 0.75


def test_a_leak_in_a_given_split_is_not_counted(tmp_path, fill):
    fill(tmp_path, "train/a", "train/b")
    shutil.copytree(tmp_path / "train", tmp_path / "test")
    leaked = evaluate(load_image_folder(tmp_path, size=4))
    assert "tests nothing" in str(leaked) and "tests nothing" in render_report(leaked)
    assert "than guessing" not in render_report(leaked)
    data = load_image_folder(fill(tmp_path, "test/a/new", count=3), size=4)
    partly, new = evaluate(data), ["new" in file for file in data.test_files]
    for result in partly.results:
        assert result.accuracy == np.mean(result.predicted[new] == 0)
        assert result.confusion.sum(axis=1).tolist() == [3, 0]
    assert partly.baselines == {"Chance": 0.5, "Always the largest class": 1}
    assert (
        "Test images: 3. Different scenes: 3. Left out for a look-alike in the training set: 10."
        in str(partly)
    )


def test_on_easy_data_the_first_settings_win_and_nothing_more_is_suggested(tmp_path, picture):
    for number in range(30):
        (tmp_path / "ab"[number % 2]).mkdir(exist_ok=True)
        image = np.asarray(picture(number)) // 4 + 190 * (number % 2)
        Image.fromarray(image).save(tmp_path / "ab"[number % 2] / f"{number}.png")
    easy = evaluate(load_image_folder(tmp_path, size=4))
    assert [result.tuned.setting for result in easy.results] == ["k = 1, L1", "reg = 0.01"]
    assert easy.baselines == {"Chance": 0.5}
    assert "data:image/jpeg" not in render_report(easy)  # pixels are shown just as they were seen
    assert "learned" not in str(easy) and "--features" not in render_report(easy)


def test_the_smallest_folders_are_evaluated_or_explained(tmp_path, fill):
    fill(tmp_path, "a", "b", "c", count=2)
    with pytest.raises(ValueError, match=r"one training scene in each class \(a, b, c\)"):
        evaluate(load_image_folder(tmp_path, size=4))
    tiny = evaluate(load_image_folder(fill(tmp_path, "a", count=3), size=4))
    assert "not clearly better than guessing" in render_report(tiny)


def test_bad_arguments_are_named(evaluation, sketches):
    with pytest.raises(ValueError, match="features is 'sift'"):
        evaluate(evaluation.data, features="sift")
    with pytest.raises(ValueError, match="data is a Dataset"):
        evaluate(sketches)


@pytest.mark.parametrize("features", ["pixels", "hog"])
def test_predict_sees_an_image_as_training_did(folder, tmp_path, monkeypatch, capsys, features):
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", str(folder), "--size=8", "--model=m", f"--features={features}"]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"pixlearn-report.html", "m"}
    assert "95% interval" in capsys.readouterr().out

    data, model = load_image_folder(folder, size=8), ImageModel.load("m")
    assert model.features == features
    assert main(["predict", "m", *(str(folder / file) for file in data.test_files)]) == 0
    lines = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    for (_, name, percent), scores in zip(lines, model.scores(data.test_images), strict=True):
        assert name == data.class_names[scores.argmax()]
        assert percent == f"{np.exp(scores).max() / np.exp(scores).sum():.1%}"


@pytest.mark.skipif(not has_weights(), reason="needs the weights: run `pixlearn fetch weights`")
def test_learned_features_come_from_the_photo_and_not_from_a_small_copy(
    tmp_path, monkeypatch, capsys
):
    random = np.random.default_rng(0)
    stripes = 150 * (np.arange(INPUT_SIZE) // 2 % 2) + np.zeros((INPUT_SIZE, 1))
    for name, pattern in [("upright", stripes), ("level", stripes.T)]:  # both are grey at 4 pixels
        (tmp_path / name).mkdir()
        for number in range(4):
            image = pattern + random.integers(0, 100, pattern.shape)
            Image.fromarray(image.astype(np.uint8)).save(tmp_path / name / f"{number}.png")
    monkeypatch.setattr("pixlearn.evaluation.experiment.PHOTOS_AT_ONCE", 4)
    data = load_image_folder(tmp_path, size=4)
    learned = evaluate(data, features="learned")
    assert [result.validation_accuracy for result in learned.results[:2]] == [1, 1]
    assert learned.results[0].name == "kNN on learned features"
    assert render_report(learned).count("data:image/jpeg") == 2 * 6

    files = [str(tmp_path / file) for file in data.test_files]
    photos = np.array([Image.open(file).convert("RGB") for file in files])
    scores = learned.model.classifier.decision_function(image_features(photos, "learned"))
    assert np.allclose(learned.probabilities, softmax(scores), atol=1e-4)
    learned.model.save(tmp_path / "model.npz")
    assert main(["predict", str(tmp_path / "model.npz"), *files]) == 0
    printed = [line.split("\t")[2] for line in capsys.readouterr().out.splitlines()]
    assert printed == [f"{row.max():.1%}" for row in learned.probabilities]

    (tmp_path / data.train_files[0]).unlink()
    with pytest.raises(ValueError, match="can no longer be read"):
        evaluate(data, features="learned")


def test_predict_uses_the_scale_of_the_training_files(tmp_path, picture, capsys):
    for number in range(20):
        path = tmp_path / "scans" / ["dim", "bright"][number % 2] / f"{number}.tif"
        path.parent.mkdir(parents=True, exist_ok=True)
        grey = np.asarray(picture(number).convert("L"), np.float32)
        Image.fromarray(grey * [0.5, 3.9][number % 2]).save(path)
    evaluate(load_image_folder(tmp_path / "scans", size=4)).model.save(tmp_path / "m")
    assert main(["predict", str(tmp_path / "m"), str(tmp_path / "scans" / "dim")]) == 0
    assert [line.split("\t")[1] for line in capsys.readouterr().out.splitlines()] == ["dim"] * 10


def test_predict_labels_the_images_in_a_folder(evaluation, tmp_path, fill, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pixlearn.datasets.folder.reading.PHOTOS_AT_ONCE", 3)
    evaluation.model.save("model.npz")
    assert main(["predict", "model.npz", "."]) == 2
    assert "there is no image in ." in capsys.readouterr().err
    fill(tmp_path, "a", "a/deeper", ".hidden", count=2)
    assert main(["predict", "model.npz", "."]) == 0
    files = [
        line.split("\t")[0].replace("\\", "/") for line in capsys.readouterr().out.splitlines()
    ]
    assert files == ["a/0.png", "a/1.png", "a/deeper/0.png", "a/deeper/1.png"]
    assert main(["predict", "model.npz", "model.npz"]) == 1
    (tmp_path / "a" / "broken.png").touch()
    assert main(["predict", "model.npz", "a"]) == 1


def test_predict_names_a_bad_file_and_labels_the_rest(evaluation, folder, tmp_path, capsys):
    model = str(tmp_path / "model.npz")
    evaluation.model.save(model)
    assert main(["predict", model, "missing.jpg", str(folder / "cat" / "1*.jpg")]) == 1
    printed = capsys.readouterr()
    assert "missing.jpg" in printed.err and len(printed.out.splitlines()) == 11
    assert main(["predict", str(folder / "cat" / "1.jpg"), model]) == 2
    assert "not a pixlearn model" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--report mine.html", "not a pixlearn report"),
        ("--report .", "not a pixlearn report"),
        ("--model mine.npz", "not a pixlearn model"),
        ("--report nowhere/a.html", "cannot write in"),
        ("--model nowhere/a.npz", "cannot write in"),
        ("--report a --model ./a", "two different files"),
        ("--size 5000", "--size is 5000"),
    ],
)
def test_outputs_are_checked_before_the_folder_is_read(
    tmp_path, monkeypatch, capsys, options, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.html").write_bytes(b"<!doctype html>\n<html>\xff")
    np.savez("mine.npz", weights=[1, 2])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["evaluate", "no such folder", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_second_run_replaces_its_own_files(tmp_path, fill, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path / "photos", "a", "b")
    for size in (4, 5):
        assert main(["evaluate", "photos", f"--size={size}", "--model=m.npz"]) == 0
    assert ImageModel.load("m.npz").size == 5
    report = (tmp_path / "pixlearn-report.html").read_text(encoding="utf-8")
    assert "5 × 5" in report and str(tmp_path) not in report
