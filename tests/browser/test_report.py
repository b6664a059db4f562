import numpy as np
import pytest
from PIL import Image

from pixlearn.cli import main

NAMES = ["<img src=x onerror=alert(1)>", '猫 & "chat" {{ 7 * 7 }}', "سفينة", "long" * 30]


@pytest.fixture(scope="module", params=[2, 12, 100])
def report(request, tmp_path_factory):
    """The report on a folder with that many classes, some copies and a damaged file."""
    top = tmp_path_factory.mktemp("report")
    names = [*NAMES, *(f"class {number}" for number in range(100))][: request.param]
    random = np.random.default_rng(0)
    for name in names:
        for part, count in [("train", 2), ("test", 3 if request.param < 100 else 1)]:
            (top / "photos" / part / name).mkdir(parents=True)
            for number in range(count):
                image = Image.fromarray(random.integers(0, 256, (8, 8, 3), dtype=np.uint8))
                image.save(top / "photos" / part / name / f"'{number}\"><i>.png")
    image.save(top / "photos" / "train" / name / "copy.png")
    (top / "photos" / "train" / name / "<script>.jpg").touch()
    assert main(["evaluate", str(top / "photos"), "--size=4", f"--report={top / 'r.html'}"]) == 0
    return (top / "r.html").as_uri(), names


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 375)])
def test_the_report_is_whole_accessible_and_shows_names_as_text(
    browser, axe, report, scheme, width
):
    url, names = report
    with browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        assert [asked for asked in requests if not asked.startswith("data:")] == [url]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("script, [onerror], bdi *").count() == 0
        assert page.locator("#templates bdi").all_text_contents() == sorted(names)
        assert "<script>.jpg" in page.locator("#notes").inner_text()
        assert "Left out for a look-alike" in page.locator("#accuracy").inner_text()
        assert page.locator(".matrix" if len(names) <= 12 else ".heat").count() == 2
        assert page.locator("#neighbours img").count() and page.locator("#mistakes img").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (int(paper) < 128) == (scheme == "dark")
        assert axe(page) == []
