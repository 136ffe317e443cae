"""A teacher at the keyboard, with a short lecture that has one of everything."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.browser import harness
from tests.browser.slides import measure, place, press, start

SET_UP = """import matplotlib.pyplot as plt
from helpers import explore
from tqdm.auto import tqdm
rolls = iter(range(1, 100))"""
CELLS = [
    new_markdown_cell(
        "# Dice\n\nThe long prose.",
        metadata={
            "slide": {"title": "Dice", "text": "A die.", "ask": "Which face?", "notes": "Take a vote."}
        },
    ),
    new_code_cell(SET_UP),
    new_markdown_cell("We roll it.", metadata={"slide": {"title": "A roll"}}),
    new_code_cell("face = next(rolls)"),
    new_code_cell("print('Face', face)", metadata={"slide": {"show": "both", "then": "So it goes."}}),
    new_code_cell("total = sum(tqdm(range(9)))", metadata={"slide": {"title": "A loop", "show": "both"}}),
    new_code_cell(
        "explore(lambda n=2: plt.plot(range(n)), 'A line', n=(2, 9, 1))",
        metadata={"slide": {"title": "A slider", "show": "output"}},
    ),
    new_code_cell("dealer = iter('ABC')", metadata={"slide": {"title": "A deal"}}),
    new_code_cell(
        "print('Card', next(dealer))", metadata={"slide": {"show": "output"}, "tags": ["reshuffle"]}
    ),
    new_markdown_cell("The end.", metadata={"slide": {"title": "The end"}}),
]
PLACES = [(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 1), (4, 1), (5, 1), (6, 0)]


def write_lecture(path, cells):
    notebook = nbformat.read(harness.lecture_numbered("03"), 4)
    notebook.cells = cells
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def lecture_page(browser, url, home):
    write_lecture(home / "notebooks" / "dice.ipynb", CELLS)
    with harness.notebook_page(browser, url, "dice.ipynb") as page:
        yield page


@pytest.fixture
def page(lecture_page):
    """The first slide, after Run All Cells."""
    harness.run_all(lecture_page)
    harness.cell_at(lecture_page, 0)
    start(lecture_page)
    yield lecture_page
    if lecture_page.locator(".course-show").count():
        lecture_page.get_by_role("button", name="Leave").click()


def go_to(page, target):
    while place(page) < target:
        press(page, "PageDown")
    return page.locator(".course-slide")


def seen(page):
    return "".join(text["data"] for text in measure(page)["texts"])


@pytest.mark.parametrize(
    ("forward", "back"), [("ArrowRight", "ArrowLeft"), ("Space", "Shift+Space"), ("PageDown", "PageUp")]
)
def test_each_key_moves_by_one_visible_step_and_stops_at_the_ends(page, forward, back):
    assert [press(page, forward) for _ in PLACES] == [*PLACES[1:], PLACES[-1]]
    assert [press(page, back) for _ in PLACES] == [*PLACES[-2::-1], PLACES[0]]


def test_quick_presses_each_count(page):
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    assert place(page) == PLACES[5]


def test_a_question_and_its_answer_each_wait_for_their_key(page):
    views = []
    for _ in range(5):
        views.append(seen(page))
        press(page, "Space")
    assert views == [
        "DiceA die.",
        "DiceA die.Which face?",
        "A rollprint('Face', face)",
        "A rollprint('Face', face)Face 1\n",
        "A rollprint('Face', face)Face 1\nSo it goes.",
    ]


def test_a_rerun_takes_in_the_hidden_cells_of_the_slide(page, expect):
    slide = go_to(page, (2, 2))
    page.keyboard.press("ControlOrMeta+Enter")
    expect(slide).to_contain_text("Face 2")
    assert press(page, "ArrowRight") == (2, 3)


def test_a_rerun_deals_afresh_though_the_dealer_is_made_on_the_same_slide(page, expect):
    slide = go_to(page, (5, 1))
    page.keyboard.press("ControlOrMeta+Enter")
    expect(slide).to_contain_text("Card B")


def test_code_is_edited_on_the_slide_and_an_error_is_named(page, expect):
    slide = go_to(page, (2, 2))
    slide.get_by_role("textbox").click()
    page.keyboard.press("End")
    page.keyboard.type("; f + n")  # none of these keys may act on the slides
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator(".course-status")).to_contain_text("NameError")
    assert harness.cells_in(page)[4].source == "print('Face', face); f + n"
    for _ in "; f + n":  # at most one undo for each character
        page.keyboard.press("ControlOrMeta+z")
    assert harness.cells_in(page)[4].source == CELLS[4].source
    page.keyboard.press("ControlOrMeta+Enter")
    expect(slide.locator(".course-output")).to_have_text("Face 1")
    assert press(page, "Escape") == (2, 2)
    assert press(page, "ArrowRight") == (2, 3)


def test_a_rerun_on_a_new_kernel_first_runs_the_cells_above(page, expect):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    slide = go_to(page, (4, 1))
    expect(slide).to_contain_text("Run the notebook")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(slide.get_by_role("slider")).to_be_visible()


def click_right_end(track):
    """A width that was measured while the slide was being laid out puts the click beside the track."""
    from playwright.sync_api import TimeoutError

    def click(**patience):
        track.click(position={"x": track.bounding_box()["width"] - 2, "y": 2}, **patience)

    try:
        click(timeout=5000)
    except TimeoutError:
        click()


def test_a_slider_takes_the_arrows_and_leaves_the_clicker_its_keys(page, expect):
    slide = go_to(page, (4, 1))
    track, handle = slide.locator(".noUi-base"), slide.get_by_role("slider")
    for _visit in range(2):
        click_right_end(track)
        expect(handle).to_have_attribute("aria-valuenow", "9.0")
        assert press(page, "ArrowLeft") == (4, 1)
        expect(handle).to_have_attribute("aria-valuenow", "8.0")
        assert press(page, "PageDown") == (5, 1)
        press(page, "PageUp")


def test_c_shows_and_hides_the_code_behind_an_output(page):
    go_to(page, (4, 1))
    for is_shown in [True, False]:
        press(page, "c")
        assert ("explore" in seen(page)) == is_shown


def test_the_notes_follow_the_slides_and_take_the_keys_too(page, expect):
    with page.expect_popup() as popup:
        page.keyboard.press("n")
    notes = popup.value
    for text in ["Take a vote.", "The long prose.", "Next: Which face?"]:
        expect(notes.locator("body")).to_contain_text(text)
    for _ in range(2):
        notes.keyboard.press("PageDown")
    expect(notes.locator("body")).to_contain_text("We roll it.")
    assert place(page) == (2, 1)
    with notes.expect_event("close"):
        page.keyboard.press("Escape")


def test_full_screen_and_leaving(page, expect):
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    go_to(page, (3, 1))
    for key in "ddxa":  # in the notebook, these would delete, cut and add cells
        page.keyboard.press(key)
    page.keyboard.press("Escape")
    page.wait_for_function("!document.fullscreenElement")
    expect(page.locator(".course-show")).to_have_count(0)
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("tqdm(range(9))")
    assert [cell.source for cell in harness.cells_in(page)] == [cell.source for cell in CELLS]
    assert start(page) == (3, 1)


def test_a_slide_fills_a_larger_screen(page):
    page.set_viewport_size({"width": 1920, "height": 1080})
    large = measure(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert not large["cut"]
    assert large["texts"][0]["size"] == pytest.approx(1.5 * measure(page)["texts"][0]["size"])


def test_a_notebook_with_jupyter_s_own_slide_types_can_be_presented(browser, url, home):
    def typed(slide_type):
        return {"slideshow": {"slide_type": slide_type}}

    cells = [
        new_markdown_cell("## Old\n\nFirst.", metadata=typed("slide")),
        new_markdown_cell("The solution.", metadata=typed("skip")),
        new_markdown_cell("Very long. " * 400, metadata=typed("subslide")),
    ]
    write_lecture(home / "notebooks" / "old.ipynb", cells)
    with harness.notebook_page(browser, url, "old.ipynb") as page:
        start(page)
        assert seen(page) == "OldFirst."
        assert press(page, "Space") == (2, 1)
        assert measure(page)["title"] == "Old" and not measure(page)["cut"]
