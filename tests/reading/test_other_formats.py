"""Workbooks, Stata and SPSS."""

import zipfile
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal

from helpers import read_table

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [["town", "people", "wage"], ["Købstad ", 7772, 1.234], ["None", 86, None], ["Als", 1623, 2.0]]
TABLE = pd.DataFrame(
    {"town": ["Købstad", "None", "Als"], "people": [7772, 86, 1623], "wage": [1.234, np.nan, 2]}
)


def save_xlsx(path, **sheets):
    workbook = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def save_ods(path, rows, ending=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        number = "" if value is None else f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {number}/>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Sheet1">{body}{ending}</table:table>')
    return path


def test_excel_and_ods(tmp_path):
    assert_frame_equal(read_table(save_xlsx(tmp_path / "Å.XLSX", data=ROWS)), TABLE)
    assert_frame_equal(read_table(save_ods(tmp_path / "t.ods", ROWS)), TABLE)


def test_a_stray_cell_far_down_an_ods_sheet(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    stray = '<table:table-cell table:number-columns-repeated="25"/><table:table-cell office:value="7"/>'
    path = save_ods(tmp_path / "t.ods", ROWS, f"{gap}<table:table-row>{stray}</table:table-row>")
    with pytest.warns(UserWarning, match="Set aside.*'7'"):
        assert_frame_equal(read_table(path), TABLE)


def test_long_strings_in_stata(tmp_path):
    table = pd.DataFrame({"said": ["St Mary’s, Łódź", "no"]})
    table.to_stata(tmp_path / "t.dta", version=118, convert_strl=["said"], write_index=False)
    assert_frame_equal(read_table(tmp_path / "t.dta"), table)


def test_a_table_placed_lower_and_to_the_right(tmp_path):
    rows = [[], ["Towns"], [], *[[None, *row] for row in [*ROWS[:2], [], *ROWS[2:]]]]
    path = save_xlsx(tmp_path / "t.xlsx", data=rows)
    with pytest.warns(UserWarning, match="row 2, 'Towns'"):
        assert_frame_equal(read_table(path), TABLE)
    assert_frame_equal(read_table(path, header_row=4), TABLE)


def test_numbers_stored_as_text_and_dates(tmp_path):
    rows = [["day", "x"], [pd.Timestamp("1901-03-31").date(), "12"], [pd.Timestamp("1901-04-01").date(), 2.5]]
    table = read_table(save_xlsx(tmp_path / "t.xlsx", data=rows))
    assert table.to_dict("list") == {"day": ["1901-03-31", "1901-04-01"], "x": [12, 2.5]}


def test_dates_before_1900(tmp_path):
    moments = [date(1851, 3, 30), datetime(1666, 9, 2, 1, 30), date(1901, 3, 31), time(7, 30)]
    table = read_table(save_xlsx(tmp_path / "t.xlsx", data=[["day", "x"], *([day, -5] for day in moments)]))
    assert table.to_dict("list") == {"day": list(map(str, moments)), "x": [-5] * 4}


def test_a_typed_decimal_comma_does_not_turn_real_decimals_into_thousands(tmp_path):
    with pytest.warns(UserWarning, match="kept as text"):
        table = read_table(save_xlsx(tmp_path / "t.xlsx", data=[["g", "x"], ["a", 1.234], ["b", "2,5"]]))
    assert table["x"].tolist() == ["1.234", "2,5"]


def test_sheets(tmp_path):
    path = save_xlsx(tmp_path / "t.xlsx", first=[["x"], [1]], towns=ROWS, blank=[])
    assert_frame_equal(read_table(path, sheet="towns"), TABLE)
    assert_frame_equal(read_table(path, sheet=1), TABLE)
    with pytest.warns(UserWarning, match="Only the first.*towns"):
        assert read_table(path)["x"].tolist() == [1]
    for sheet in ("Towns", 3, "blank"):
        with pytest.raises(ValueError, match="'first', 'towns'"):
            read_table(path, sheet=sheet)


@pytest.mark.parametrize("ending", [[["Total", 9481, 3.234]], [[], ["Checked 1901"]], [["* estimated"]]])
def test_totals_and_notes_below_a_sheet(tmp_path, ending):
    with pytest.warns(UserWarning, match=f"Set aside.*row {4 + len(ending)}"):
        assert_frame_equal(read_table(save_xlsx(tmp_path / "t.xlsx", data=ROWS + ending)), TABLE)


@pytest.fixture(
    params=[("t.dta", pyreadstat.write_dta), ("t.SAV", pyreadstat.write_sav)], ids=["stata", "spss"]
)
def read_back(request, tmp_path):
    def read_back(table, **options):
        name, write = request.param
        write(table, str(tmp_path / name), **options)
        return read_table(tmp_path / name)

    return read_back


def test_stata_and_spss(read_back):
    assert_frame_equal(read_back(TABLE), TABLE)


def test_value_labels_replace_codes_in_their_order(read_back):
    table = read_back(pd.DataFrame({"x": [2, 1, np.nan]}), variable_value_labels={"x": {1: "low", 2: "high"}})
    assert table["x"].dropna().tolist() == ["high", "low"]
    assert table["x"].cat.codes.tolist() == [1, 0, -1]


def test_a_partly_labelled_column_stays_numbers(read_back):
    with pytest.warns(UserWarning, match="means 'refused'"):
        table = read_back(pd.DataFrame({"age": [30, 41, 99]}), variable_value_labels={"age": {99: "refused"}})
    assert table["age"].tolist() == [30, 41, 99]


def test_a_blank_label_is_no_label(read_back):
    with pytest.warns(UserWarning, match="kept as codes"):
        table = read_back(pd.DataFrame({"x": [1, 2]}), variable_value_labels={"x": {1: "low", 2: " "}})
    assert table["x"].tolist() == [1, 2]


def test_values_declared_missing_in_spss(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"x": [1, 99]}), str(tmp_path / "t.sav"), missing_ranges={"x": [99]})
    assert read_table(tmp_path / "t.sav")["x"].isna().tolist() == [False, True]


@pytest.mark.parametrize("name", ["t.dta", "t.sav"])
@pytest.mark.parametrize("contents", ["", "a,b\n1,2\n", "PK\x03\x04 cut short"])
def test_a_file_of_another_kind(tmp_path, name, contents):
    (tmp_path / name).write_text(contents)
    with pytest.raises(ValueError, match="of another kind"):
        read_table(tmp_path / name)


@pytest.mark.parametrize(("name", "option"), [("t.csv", "sheet"), ("t.dta", "header_row")])
def test_options_that_do_not_apply(tmp_path, name, option):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(ValueError, match=f"Leave out {option}"):
        read_table(tmp_path / name, **{option: 1})
