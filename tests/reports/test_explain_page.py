"""The HTML page, in a real browser."""

from dataclasses import replace

import pytest
from explain_support import CONFLICT, TESTS, expand, explain, job_of
from page_support import DYNAMIC, REPEATED, STAGES, chosen, column, in_chart, legend, target
from support.tools import chromium

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options
from bufferize.reports import words
from bufferize.reports.explanation import Explanation

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def context():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium(), args=["--disable-gpu"])
        yield browser.new_context(viewport={"width": 1280, "height": 720})
        browser.close()


@pytest.fixture
def show(context, tmp_path):
    """Open an explanation. The page must log nothing, and fetch nothing but itself."""
    page = context.new_page()
    page.set_default_timeout(10_000)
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
    assert (complaints, set(requests)) == ([], {path.as_uri()})


@pytest.fixture(scope="module")
def stages():
    return explain(STAGES)


@pytest.fixture(scope="module")
def bert():
    text = (TESTS / "models" / "tiny" / "bert.mlir").read_text()
    with pytest.MonkeyPatch.context() as patch:
        # Each trial of a cure is a whole analysis, which is slow in this order.
        patch.setattr("bufferize.reports.cures._MOST_REORDERINGS", 0)
        return explain(text, analysis_heuristic="bottom-up")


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
    assert read.bounding_box()["y"] > 720
    page.click(".note[data-role=read]")
    assert target(page) == reason.notes[-1].spot.place.line
    assert page.get_attribute(".note[data-role=read]", "aria-current") == "true"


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
    page.mouse.click(*in_chart(page, 0.5, 0.1))
    assert " live; here " in page.text_content("#readout")
    assert "allocated on line" in page.text_content("#buffer")
    name = chosen(page)[0]
    assert f"here {name}," in page.text_content("#readout")
    assert f"allocation of {name} " in page.text_content("#detail")
    assert page.text_content("#caption").startswith(f"Live on line {target(page)}:")
    painted = page.locator("#timeline").evaluate("""canvas => {
      const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
      return pixels.filter((value, k) => k % 4 === 3 && value).length / (pixels.length / 4);
    }""")
    assert 0.2 < painted < 0.8


def test_the_peak_leads_to_its_line_and_lists_its_buffers(show, stages):
    page = show(stages)
    page.click("text=Most live")
    assert page.text_content("#caption") == "The peak is on line 6: 5 KiB, in 3 buffers. "
    assert target(page) == 6
    assert [column(page, k) for k in (1, 2, 3, 4)] == [
        ["%big", "%mid", "%tiny"],
        ["4 KiB", "1 KiB", "4 B"],
        ["5", "6", "2"],
        ["7", "8", "11"],
    ]
    page.click("tbody tr:has-text('%tiny')")
    assert (chosen(page)[0], target(page)) == ("%tiny", 2)
    assert "live on lines 2 to 11" in page.text_content("#detail")


def test_the_address_keeps_the_choice_through_reload_and_back(show, stages):
    page = show(stages)
    first = chosen(page)
    page.click("#peak")
    page.click("tbody tr:has-text('%mid')")
    page.click("tbody tr:has-text('%big')")
    page.reload()
    assert (chosen(page)[0], target(page)) == ("%big", 5)
    page.go_back()
    assert (chosen(page)[0], target(page)) == ("%mid", 6)
    page.go_back()
    page.go_back()
    assert chosen(page) == first
    page.goto(page.url + "#entry=a99&zoom=5_x&chart=7&buffer=1&line=9")
    assert (chosen(page), target(page)) == ([], 9)


def test_the_filter_leads_to_a_line_or_a_name(show, stages):
    page = show(stages)
    page.fill("#filter", "8")
    assert (target(page), chosen(page)) == (8, [])
    page.fill("#filter", "%mid")
    assert (target(page), page.text_content(".token.target"), chosen(page)[0]) == (6, "%mid", "6")
    page.press("#filter", "Enter")
    assert target(page) == 8
    page.fill("#filter", "%y")  # This is no tensor.
    assert target(page) == 7
    for text, answer in (("%mi", "The source has no %mi."), ("99", "The source has 14 lines.")):
        page.fill("#filter", text)
        assert page.text_content("#caption") == answer


def test_the_keyboard_reaches_the_table_and_keeps_its_place(show, bert):
    page = show(bert)
    lines = column(page, 1)
    for key in ("Tab", "Enter", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert page.locator("tr.chosen:focus").count() == 1
    assert chosen(page)[0] == lines[1] == str(target(page))
    page.keyboard.press("Tab")
    assert page.locator("#detail:focus").count() == 1
    page.focus("th button >> nth=0")
    page.keyboard.press("Enter")
    assert page.text_content("th[aria-sort=ascending] :focus") == "Line"
    page.keyboard.press("/")
    page.keyboard.type("temp")
    assert page.input_value("#filter") == "temp"


def test_dynamic_sizes_are_counted_sorted_and_drawn_on_request(show):
    explanation = explain(DYNAMIC)
    page = show(explanation)
    assert words.total_size(explanation.report.allocations) == "16 B and 3 of dynamic size"
    assert page.text_content("#allocations b") == "4 \u00b7 16 B and 3 of dynamic size"
    page.uncheck("#grouped")
    page.click("th button:text('Bytes')")
    sizes = [text.replace("\u00d7", "x") for text in column(page, 3)]
    assert sizes == ["4 B x ? x ?", "32 B x ?", "4 B x ?", "16 B"]
    assert legend(page) == ["%fixed"]
    page.fill("#extent", "4")
    assert page.text_content("#peak b") == "224 B if each ? is 4"
    assert legend(page)[:2] == ["%wide", "%square"]


def test_runs_count_every_entry_of_a_group_and_sort(show):
    page = show(explain(REPEATED))
    assert column(page, 4) == ["some in a loop"]
    page.uncheck("#grouped")
    page.click("th button:text('Runs')")
    assert column(page, 4) == ["loop", "3\u00d7", "1\u00d7"]
    page.click("th button:text('Runs')")
    assert column(page, 4) == ["1\u00d7", "3\u00d7", "loop"]


def test_a_value_lists_its_buffer_with_next_and_previous(show, stages):
    page = show(stages)
    page.locator(".token", has_text="%early").last.click()
    assert page.locator(".value code:not(.faint)").all_text_contents() == ["%tiny", "%early"]
    assert page.text_content("#position") == "2 of 2"
    page.click("#previous")
    assert (target(page), page.text_content(".token.target")) == (2, "%tiny")
    page.keyboard.press("n")
    assert (target(page), page.text_content("#position")) == (3, "2 of 2")
    assert page.locator("#previous:focus").count() == 1
    tints = page.locator(".token.allocated").evaluate_all(
        "tokens => tokens.map(token => getComputedStyle(token).boxShadow)"
    )
    assert len(set(tints)) == len(stages.report.allocations)


def test_after_a_jump_the_table_and_the_details_agree(show, bert):
    page = show(bert)
    page.click("#allocations")
    page.locator("#detail").evaluate("pane => pane.style.maxHeight = '100px'")
    other = page.locator("#detail .sibling").last
    line = other.text_content()
    other.scroll_into_view_if_needed()
    assert page.locator("#detail").evaluate("pane => pane.scrollTop") > 0
    other.click()
    assert chosen(page)[0] == line == str(target(page))
    assert chosen(page)[-1] == page.text_content("#detail h3")
    assert page.get_attribute("tr.chosen td:last-child", "title") == chosen(page)[-1]
    assert page.locator("#detail").evaluate("pane => pane.scrollTop") == 0


def test_the_timeline_zooms_and_its_legend_follows(show, stages):
    page = show(stages)
    assert legend(page) == ["%big", "%mid", "%late", "%tiny"]
    page.mouse.move(*in_chart(page, 0.8, 0.5))
    page.mouse.down()
    page.mouse.move(*in_chart(page, 1, 0.5))
    page.mouse.up()
    assert legend(page) == ["%late", "%tiny"]
    page.click("#legend button:has-text('%late')")
    assert target(page) == 9
    page.click("#zoom-all")
    assert len(legend(page)) == 4
    page.mouse.move(*in_chart(page, 0, 0.5))
    page.mouse.wheel(0, -2000)
    page.wait_for_url("**/*zoom=*")
    assert legend(page) == ["%tiny"]


def test_an_arena_is_a_map_of_offset_against_time(show):
    job = job_of(STAGES, plan_memory=True)
    rewritten = job.rewrite()
    (arena,) = rewritten.plan.arenas
    big = max(arena.buffers, key=lambda buffer: buffer.bytes)
    dynamic = replace(big, type="memref<?xf32>", offset=None, bytes=None)
    plan = replace(rewritten.plan, arenas=(replace(arena, buffers=(*arena.buffers, dynamic)),))
    page = show(Explanation(job, replace(rewritten, plan=plan)))
    page.click("#arenas")
    assert page.text_content("#readout").endswith("1 of dynamic size is not drawn.")
    start, end = min(b.first for b in arena.buffers), max(b.last for b in arena.buffers)
    across = ((big.first + big.last) / 2 - start) / (end - start)
    page.mouse.click(*in_chart(page, across, (big.offset + big.bytes / 2) / arena.bytes))
    assert page.text_content("#readout").startswith(f"%big: 4 KiB at offset {big.offset:,}")
    assert chosen(page)[0] == str(target(page)) == "5"


def test_a_long_line_unfolds(show):
    text = f"// {'weights ' * 400}\n{expand(CONFLICT)}"
    page = show(explain(text))
    assert len(page.text_content(".line")) < 500
    page.click(".fold")
    assert page.locator(".line").all_text_contents() == text.split("\n")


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
    page.click("#peak")
    page.mouse.click(*in_chart(page, 0.5, 0.5))
    assert (column(page, 1), page.text_content("#readout")) == (["None"], "No allocation.")
