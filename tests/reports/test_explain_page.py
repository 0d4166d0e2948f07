"""The HTML page, in a real browser."""

import pytest
from explain_support import CONFLICT, TESTS, expand, explain
from support.tools import chromium

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports.explanation import Explanation

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Open an explanation. The page must log nothing, and fetch nothing but itself."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    path, complaints, requests = tmp_path / "page.html", [], []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_page(explanation):
        path.write_text(explanation.html(), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (complaints, requests) == ([], [path.as_uri()])


@pytest.fixture(scope="module")
def bert():
    text = (TESTS / "models" / "tiny" / "bert.mlir").read_text()
    return explain(text, analysis_heuristic="bottom-up")


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})").all_text_contents()


def test_the_source_is_shown_whole_and_coloured_by_buffer(show):
    page = show(explain(CONFLICT))
    assert page.locator(".line").all_text_contents() == expand(CONFLICT).split("\n")
    # The insert's operand is the copy, which its result then names.
    assert page.locator(".token.allocated").all_text_contents() == ["%new", "%t", "%new"]
    page.locator(".token", has_text="%new").last.click()
    assert page.text_content("#buffer") == "3 mentions of 16 B allocated on line 2"


def test_clicking_a_conflict_marks_it_and_leads_to_its_read(show, bert):
    page = show(bert)
    page.locator("tbody tr").nth(1).click()
    reason = bert.report.groups[1].lead.reasons[0]
    assert page.text_content("#detail h3") == reason.message
    for role, _, spot in reason.notes:
        line = page.locator(".line", has=page.locator(f".token[data-role={role}]"))
        assert line.get_attribute("data-number") == str(spot.place.line)
    read = page.locator(".token[data-role=read]")
    assert read.bounding_box()["y"] > 900
    page.click(".note[data-role=read]")
    assert 0 < read.bounding_box()["y"] < 900


def test_a_dot_in_the_margin_opens_its_copy(show, bert):
    page, last = show(bert), bert.report.copies[-1]
    page.click(f".line[data-number='{last.spot.place.line}'] .badge")
    assert page.text_content(".note[data-role=write] b") == f"line {last.spot.place.line}"


def test_the_table_sorts_ungroups_and_filters(show, bert):
    page = show(bert)
    lines = sorted(item.spot.place.line for item in bert.report.copies)
    assert sum(map(int, column(page, 2))) == len(lines) > len(column(page, 2))
    page.uncheck("#grouped")
    page.click("th button:text('Line')")
    assert list(map(int, column(page, 1))) == lines
    page.click("th button:text('Line')")
    assert list(map(int, column(page, 1))) == lines[::-1]
    page.fill("#filter", "batch_matmul")
    assert len(column(page, 1)) == sum("batch" in item.spot.op for item in bert.report.copies) > 0


def test_the_timeline_is_drawn_and_leads_to_a_buffer(show, bert):
    page = show(bert)
    box = page.locator("#timeline").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.6)
    assert " live; here " in page.text_content("#readout")
    assert "allocated on line" in page.text_content("#buffer")
    painted = page.locator("#timeline").evaluate("""canvas => {
      const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
      return pixels.filter((value, k) => k % 4 === 3 && value).length / (pixels.length / 4);
    }""")
    assert 0.2 < painted < 0.8


def test_savings_can_be_browsed(show):
    explanation = explain((TESTS / "models" / "tiny" / "llama_decode.mlir").read_text())
    page = show(explanation)
    page.click("#tabs button:has-text('Savings')")
    assert set(column(page, 5)) == {saving.kind for saving in explanation.report.savings}
    assert page.locator("#detail .note").count() == 2


def test_markup_in_names_and_attributes_stays_text(show):
    markup = "</script><!--<img src=x onerror=console.log(1)>$script"
    text = CONFLICT.replace("@f", f'@"{markup}"')
    text = text.replace("[%i] : T\n", f'[%i] {{a = "{markup}"}} : T loc("{markup}")\n', 1)
    job = Job(Source(expand(text), markup), Options(bufferize_function_boundaries=True))
    page = show(Explanation(job))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.text_content("h1") == markup
    assert page.text_content("#detail").count(markup) == 2
    assert page.text_content("#source").count(markup) == 3


def test_bytecode_and_programs_without_buffers_still_give_a_page(show):
    bytecode = Source("func.func @f(%t: tensor<4xf32>) { return }").parse().bytecode()
    page = show(Explanation(Job(Source(bytecode, "f.mlirbc"), Options())))
    assert page.text_content("#source-title").startswith("Outline")
    assert "func.func @f (%arg0)" in page.text_content("#source")
    assert column(page, 1) == ["None"]
