"""Notebook 11 never shows a report that belongs to earlier settings, and a mistake is in sight."""

import pytest

from tests.browser.harness import cell_at, cells_in, command, notebook_page, run_all

SETTINGS = {"file=None": 'file="a.csv"', "question=None": 'question="difference"'}
SETTINGS |= {"value=None": 'value="wage"', "by=None": 'by="sex"'}


@pytest.mark.parametrize(
    "rerun", [run_all, lambda page: command(page, "notebook:run-cell-and-select-next")], ids=["all", "one"]
)
def test_a_rerun_shows_the_new_result_or_the_mistake(browser, url, home, expect, rerun):
    (home / "notebooks" / "a.csv").write_text("sex,wage\nF,1\nF,2\nF,6\nM,4\nM,5\nM,12\n")
    (home / "notebooks" / "b.csv").write_text("sex,wage\nF,1\nF,2\nF,6\nF,3\nM,4\nM,5\nM,12\n")
    with notebook_page(browser, url, "11_your_own_data.ipynb") as page:
        position, source = next(
            (i, c.source) for i, c in enumerate(cells_in(page)) if "file=None" in c.source
        )
        for blank, filled in SETTINGS.items():
            source = source.replace(blank, filled)

        def output_after(old, new):
            assert old in source
            cell_at(page, position)
            edit = (
                "text => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(text)"
            )
            page.evaluate(edit, source.replace(old, new))
            rerun(page)
            return page.locator(f'.jp-Cell[data-windowed-list-index="{position}"] .jp-OutputArea')

        for old, new, shown in [
            ("a.csv", "b.csv", "All 7 rows"),
            ("statistic=None", 'statistic="median"', "median wage"),
            ("a.csv", "c.csv", "The choices are 'a.csv', 'b.csv'"),
            ("statistic=None", 'statstic="median"', "Did you mean 'statistic'"),
            ("statistic=None", "statistic=median", "go in quotation marks"),
            ("statistic=None,", "statistic=None", "forgot a comma"),
            ("statistic=None,", 'statistic="median', "unterminated string"),
        ]:
            expect(output_after("a.csv", "a.csv")).to_contain_text("All 6 rows")
            output = output_after(old, new)
            expect(output).to_contain_text(shown, ignore_case=True)
            is_report = shown in ("All 7 rows", "median wage")
            expect(output.locator("img")).to_have_count(int(is_report))
            if not is_report:
                expect(output.get_by_text(shown).first).to_be_in_viewport()
            expect(output).not_to_contain_text("Traceback")
            expect(output).not_to_contain_text(
                "mean wage" if "median" in new else "All 6 rows", ignore_case=True
            )
