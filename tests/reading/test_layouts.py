"""Tables as survey tools, statistics programs and offices lay them out. All values are invented."""

import ast
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import read_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TABLE = "g,x\na,1\nb,2\nc,6\n"
OPTION = r"\w+=(?:\[[\d, ]*\]|'[^']*'|\d+|True|False)"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


LAYOUTS = {
    "title": ("Wages\n\n" + TABLE, [1]),
    "title of two lines": ('"Wages,\n1850",\nSource: census,\n' + TABLE, [1, 2]),
    "Excel's separator line": ("sep=;\n" + TABLE.replace(",", ";"), [1]),
    "comments": ("# made by a, b\n# units: cm, kg\n" + TABLE, [1, 2]),
    "details of a session": ("Subject,12\nDate,Monday\n\ng,x,y\na,1,0\nb,2,0\nc,6,1\n", [1, 2]),
    "R's write.table": ('"g" "x"\n"1" "a b" 1\n"2" "c" 2\n"3" "c" 6\n', []),
    "lined up, under a title": ("Wages\n\n g    x  y\n a    1  5\n b    2  5 \n c    6  5\n", [1]),
    "R's write.table, unquoted": ("g\tx\n1\ta\t1\n2\tc\t2\n3\tc\t6\n", []),
    "R's write.csv2": ('"";"x";"y"\n"1";1;1,5\n"2";2;NA\n"3";6;1e-04\n', []),
    "SPSS": ("\ufeffx,sex,score\n1,1,3.5\n2,2, \n6, ,#NULL!\n", []),
    "E-Prime, merged": ("C:\\study\\all.emrg\nExperimentName\tx\nDots\t1\nDots\t2\nDots\t6\n", [1]),
    "PsychoPy": ("\ufeffx,keys,rt,\n1,,,\n2,left,0.5234567890123456,\n6,None,,\n", []),
    "PsychoPy's summary": ("x,n,rt,sd\n1,5,.5,.1\n2,5,.6,.1\n6,5,.7,.2\n\nextraInfo\nsession,1\n", [6, 7]),
    "Qualtrics": ('g,x\nGroup,"How\nmany?"\n"{""ImportId"":""a""}",{}\na,1\nb,2\nc,6\n', [2, 3]),
    "German office": ("Tabelle 1\n;x;y\nA;1;3\nB;2;4\nC;6;4\nInsgesamt;9;11\n_____\n© Amt\n", [1, 6, 7, 8]),
    "footnotes": ('g,x,y\na,1,2\nb,2,3\nc,6,4\n\nFootnotes:\n1,"Final, mostly."\n', [6, 7]),
    "source": (TABLE + "Source: the census\n", [5]),
    "total": (TABLE + "Total England,9\n", [5]),
    "a sum without a label": (TABLE + ",9\n", [5]),
    "a total with more words": (TABLE + '"Total, England and Wales",9\n', [5]),
    "percentages under a total": (TABLE + "Total,9\nPercent,100\n", [5, 6]),
    "a region called N above a total": ("g,x\nS,1\nE,2\nN,6\nTotal,9\n", [5]),
    "an N above a mean": (TABLE + "N,3\nMean score,3\nSD,2.65\n", [5, 6, 7]),
    "a mean without a label": ("id,x,y\n1,1,4\n2,2,7\n3,6,4\n,3,5\n", [5]),
    "a long name after an empty row": ("g,x\nEly,1\nHull,2\n\nSt Giles in the Fields,6\n", []),
    "comments full of commas": (
        "# g: a, b\n# x: c, d\n# e, f\n# g, h\n# i, j\n" + TABLE.replace(",", "\t"),
        [1, 2, 3, 4, 5],
    ),
    "NumPy's savetxt": ("# x y\n1 2.5\n2 4.5\n6 1.5\n", []),
    "spaces and decimal commas": ("x rt\n1 0,5\n2 0,75\n6 1,25\n", []),
    "total first": ("g,x\nTotal,9\na,1\nb,2\nc,6\n", [2]),
    "summaries under numbers": ("id,x\n1,1\n2,2\n3,6\nMean,3\nSD,2.65\nN,3\n", [5, 6, 7]),
    "sums at the side": ("id,g,x\n1,a,1\n2,a,2\n3,b,6\n,,\n,Mean of a,1.5\n,p,0.29\n", [6, 7]),
    "pasted together": ("g,x\na,1\nb,2\ng,x\nc,6\n", [4]),
    "a person called Max": ("g,x\nAnn,1\nBob,2\nMax,6\n", []),
    "a last row that happens to be the sum": ("g,y,x\na,1,1\nb,2,2\n,,\nc,3,6\n", []),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_observations_are_kept_and_the_rest_is_reported(read, layout):
    text, set_aside = LAYOUTS[layout]
    table = read(text)
    assert table["x"].tolist() == [1, 2, 6]
    assert list(table.attrs["set_aside"]) == set_aside
    assert all(f"row {row}, " in " ".join(table.attrs["notes"]) for row in set_aside)


SECTIONS = ["N,a,1\nN,b,2\n", "S,c,4\nS,d,8\nS,e,0\n", "E,f,5\nE,g,6\n"]


@pytest.mark.parametrize(
    "layout",
    ["{rows}{region},Total,{sum}\n", "{rows}{region} Total,,{sum}\n", "Total {region},,{sum}\n{rows}\n"],
)
@pytest.mark.parametrize("ending", ["", "Grand total,,26\n"])
def test_subtotals_are_set_aside(read, layout, ending):
    sums = (3, 12, 11)
    parts = [layout.format(rows=rows, region=rows[0], sum=n) for rows, n in zip(SECTIONS, sums, strict=True)]
    table = read("region,town,x\n" + "".join(parts) + ending)
    assert table["x"].tolist() == [1, 2, 4, 8, 0, 5, 6]
    assert len(table.attrs["set_aside"]) == 3 + bool(ending)


@pytest.mark.parametrize(
    "layout",
    [
        "{rows}{region},Mean,{mean:.1f}\n",
        "{rows}{region} Average,,{mean}\n",  # as Excel's Subtotal command writes it
        "{rows}\nMean ({region}),,{mean:.2f}\n\n",
        "{rows},N,3\n,Mean,{mean}\n,SD,1.5\n",
        "Mean of {region},,{mean}\n{rows}",
    ],
)
def test_the_mean_of_each_group_is_set_aside(read, layout):
    means = (3 / 2, 12 / 3, 11 / 2)
    parts = [
        layout.format(rows=rows, region=rows[0], mean=m) for rows, m in zip(SECTIONS, means, strict=True)
    ]
    table = read("region,town,x\n" + "".join(parts))
    assert table["x"].tolist() == [1, 2, 4, 8, 0, 5, 6]
    assert "Set aside" in table.attrs["notes"][0]


def test_a_scale_that_ends_above_average_is_no_summary(read):
    assert read("rating,x\nBelow average,1\nAverage,2\nAbove average,6\n")["x"].tolist() == [1, 2, 6]


@pytest.mark.parametrize("seed", range(40))
def test_observations_that_use_the_words_of_a_summary_are_kept(read, seed):
    rng = np.random.default_rng(seed)
    words = {"id": range(12), "sight": ["total", "Average", "Poor"], "name": ["Max", "Ann"], "ok": list("YN")}
    table = pd.DataFrame({name: rng.choice(cells, 12) for name, cells in words.items()})
    table = table.assign(year=rng.integers(1850, 1853, 12), score=rng.integers(0, 5, 12))
    assert read(table.to_csv(index=False)).to_dict("list") == table.to_dict("list")


def test_rows_that_the_learner_left_out_are_listed_without_a_warning(read):
    table = read("Wages\n" + TABLE, header_row=2, skip_rows=4)
    assert table.attrs == {"sheet": None, "decimal": None, "set_aside": {1: "Wages", 4: "b, 2"}, "notes": []}


def test_a_heading_reaches_over_merged_cells(read):
    table = read(",Before,,After,\nid,a,b,a,b\n1,2,3,4,5\n", header_row=[1, 2])
    assert list(table) == ["id", "Before a", "Before b", "After a", "After b"]


def test_a_row_of_numbers_that_repeats_the_header_is_data(read):
    assert read("1,2\n1,2\n3,4\n", header_row=1)["1"].tolist() == [1, 3]


def test_lists_of_answers_do_not_turn_decimals_into_thousands(read):
    for separator in ",\t":
        table = read('rt;keys\n1.512;"1,3"\n1.634;2\n'.replace(";", separator))
        assert table.to_dict("list") == {"rt": [1.512, 1.634], "keys": ["1,3", "2"]}


def test_a_ditto_mark_repeats_the_cell_above(read):
    table = read('g,x\n"Ely, Cambs",1\n"""",〃\nYork,3\n')
    assert table.to_dict("list") == {"g": ["Ely, Cambs", "Ely, Cambs", "York"], "x": [1, 1, 3]}


def test_bare_dittos_are_not_offered_the_option_that_would_join_their_rows(read):
    table = read('g,x\nEly,1\n",2\n",3\n', quotes=False)
    assert table.attrs["notes"] == ["Each ditto mark was read as the cell above."]


def test_the_separator_can_be_given(read):
    assert read("g:x\na b:1\nc d:2\n", separator=":").to_dict("list") == {"g": ["a b", "c d"], "x": [1, 2]}


def test_no_column_is_lost_to_a_repeated_name(read):
    assert read("a_3,a,a\n1,2,3\n").to_numpy().tolist() == [[1, 2, 3]]


def test_a_long_answer_in_the_last_row_is_no_note(read):
    assert len(read("comment,group\nok,a\nno,b\nok,b\nI did not like it at all,a\n")) == 4


def test_long_codes_among_missing_values(read):
    assert read("x\nNA\n1\n\n99999999999999999999\n")["x"].tolist() == ["NA", "1", "9" * 20]


@pytest.mark.parametrize("rows", [3, 1500])
def test_a_row_of_missing_values_is_still_a_row(read, rows):
    table = read("x,y,z\n" + "1,2.5,\n" * rows + "NA,.a,\n\n3,4.5,\n")
    assert table.isna().sum().tolist() == [1, 1, rows + 2] and (table.dtypes == "float64").all()
    assert len(read("x\nNA\n" + "1\n" * rows)) == rows + 1


def test_a_late_long_number_keeps_every_digit(read):
    numbers = np.random.default_rng(0).normal(size=200).tolist()
    table = read("g,x\n" + "a,1.5\n" * 1500 + "".join(f"b,{x!r}\n" for x in numbers))
    assert table["x"].tail(200).tolist() == numbers


# Each remedy in the message, in its order, with the column that it must give.
REMEDIES = {
    "units": (
        "g,x\nname,cm\na,1\nb,2\n",
        [{"cm": [1, 2]}, {"x cm": [1, 2]}, {"x": [1, 2]}, {"x": ["cm", "1", "2"]}],
    ),
    "years under headings": (
        "g,Men,\n,1851,1861\na,10,20\nb,50,60\n",
        [{"1851": [10, 50]}, {"Men 1861": [20, 60]}, {"Men": [10, 50]}, {"Men": [1851, 10, 50]}],
    ),
    "a second row of names over words": (
        "id,Did you vote?\n,Response\n1,yes\n2,no\n",
        [
            {"Response": ["yes", "no"]},
            {"Did you vote? Response": ["yes", "no"]},
            {"Did you vote?": ["yes", "no"]},
            {"Did you vote?": ["Response", "yes", "no"]},
        ],
    ),
    "a sum by another name": (
        "g,x\na,10\nb,20\nc,5\nd,7\nEngland,42\n",
        [{"x": [10, 20, 5, 7]}, {"x": [10, 20, 5, 7, 42]}],
    ),
    "numbered sections": ("n;x\n1.1;1.234\n2.1;999\n", [{"x": [1.234, 999]}, {"x": [1234, 999]}]),
    "a column without a name": ("id;score\n1;5;\n2;6;late\n3;7;\n", [{"score": [5, 7]}]),
    "dittos saved by Excel": ('g,x\n"Ely, Cambs",1\n"""",2\n', [{"g": ["Ely, Cambs", '"']}]),
    "no names": ("a,1\nb,2\nc,3\n", [{"1": [2, 3]}, {"column_2": [1, 2, 3]}]),
    "thousands or decimals": ("g;x\na;1.234\nb;56\n", [{"x": [1.234, 56]}, {"x": [1234, 56]}]),
    "with a comma": ('g,x\na,"1,234"\nb,56\n', [{"x": [1.234, 56]}, {"x": [1234, 56]}]),
    "three decimals": ("g\tx\na\t1.234\nb\t2.000\n", [{"x": [1234, 2000]}]),
    "lists of answers": ('g,x\na,"1,3"\nb,2\n', [{"x": ["1,3", "2"]}]),
    "the other mark": ("y;z;x\n1,5;2,5;1.5\n2,5;3,5;2.5\n", [{"x": [1.5, 2.5]}]),
    "a doubtful total": (TABLE + "Average,9.5\n", [{"x": [1, 2, 6]}, {"x": [1, 2, 6, 9.5]}]),
    "half a sum": ("g,x,y\na,1,5\nb,2,5\n,3,4\n", [{"x": [1, 2]}, {"x": [1, 2, 3]}]),
    "subtotals beside rates": (
        "g,x,rate\na,1,5\nb,2,5\nTotal,3,5\nc,4,7\nd,5,7\nTotal,9,7\ne,7,1\n",
        [{"x": [1, 2, 4, 5, 7]}, {"x": [1, 2, 3, 4, 5, 9, 7]}],
    ),
    "dittos": (
        'g,x\nEly,1\n",2\n",3\nYork,4\n',
        [{"g": ["Ely", "Ely", "Ely", "York"], "x": [1, 2, 3, 4]}, {"x": [1, 3, 4]}],
    ),
    "dittos side by side": (
        'g,h,x\nEly,a,1\n",",2\n',
        [{"g": ["Ely", "Ely"], "h": ["a", "a"], "x": [1, 2]}],
    ),
    "a cell that looks like two rows": (
        'x,g\n1,"tea\ncoffee, milk"\n2,water\n',
        [{"x": ["1", "coffee", "2"]}, {"g": ["tea\ncoffee, milk", "water"]}],
    ),
    "an unclosed quotation": ('x,g\n1,"Ely"\n2,"about\n3,York\n', [{"g": ["Ely", '"about', "York"]}]),
    "a total that is data": (TABLE + "Total,9\n", [{"x": [1, 2, 6, 9]}]),
    "a short row": ("x,y,z\n1,2,3\n4,5\n7,8,9\n", [{"x": [1, 4, 7]}, {"x": [1, 7]}]),
    "cut short": ("x,y,z\n1,2,3\n7,8,9\n4", [{"x": [1, 7, 4]}, {"x": [1, 7]}]),
    "a long row": ("g,x\na,1\nEly, Cambs,2\nc,3\n", [{"x": [1, 3]}]),
    "too few names": ("g,x\na,1,5\nb,2,6\n", [{"column_3": [5, 6]}]),
}


@pytest.mark.parametrize("case", REMEDIES)
def test_every_remedy_works_when_followed(read, case):
    text, expected = REMEDIES[case]
    try:
        message = " ".join(read(text).attrs["notes"])
    except ValueError as error:
        message = str(error)
    remedies = re.findall(rf"pass ({OPTION}(?:, {OPTION})*)", message)
    for remedy, columns in zip(remedies, expected, strict=True):
        options = {k.arg: ast.literal_eval(k.value) for k in ast.parse(f"f({remedy})").body[0].value.keywords}
        assert read(text, **options)[list(columns)].to_dict("list") == columns


@pytest.mark.parametrize(
    ("encoding", "town"),
    [("cp1250", "Łódź"), ("cp1251", "Тверь"), ("cp932", "東京"), ("mac_roman", "Zürich")],
)
def test_every_suggested_encoding_works(read, encoding, town):
    content = f"town,x\n{town},1\n".encode(encoding)
    try:
        message = read(content).attrs["notes"][0]
    except ValueError as error:
        message = str(error)
    assert repr(encoding) in message and read(content, encoding=encoding)["town"][0] == town


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skip_rows": [9]}, "last row is 4"),
        ({"skip_rows": [2, 3, 4]}, "no data"),
        ({"skip_rows": "2"}, "counted from 1"),
        ({"header_row": 1, "skip_rows": 1}, "empty or skipped"),
        ({"separator": "tab"}, "one sign"),
        ({"decimal": ";"}, "decimal is"),
        ({"encoding": "klingon"}, "klingon"),
    ],
)
def test_impossible_options(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(TABLE, **options)


def test_a_web_page_called_a_workbook(read):
    with pytest.raises(ValueError, match="web page"):
        read("<html><table><tr><td>1</td></tr></table></html>")


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576", "XFD2"])
@pytest.mark.parametrize("content", [" ", 7])
def test_a_stray_cell_far_away_is_set_aside_before_it_fills_the_memory(tmp_path, cell, content):
    workbook = openpyxl.Workbook()
    for row in (["x"], [1], [2]):
        workbook.active.append(row)
    workbook.active[cell] = content
    workbook.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert table.to_dict("list") == {"x": [1, 2]} and cell in table.attrs["notes"][0]


@pytest.mark.parametrize(("version", "town"), [(114, "Zürich"), (118, "é"), (118, "Łódź"), (119, "東京")])
def test_text_in_stata_files_of_every_age(tmp_path, version, town):
    name = "town" if version < 118 else "größe"
    table = pd.DataFrame({name: [town, "Ely"], "label": pd.Categorical([town, "Ely"])})
    table.to_stata(tmp_path / "t.dta", version=version, write_index=False)
    assert read_table(tmp_path / "t.dta").to_dict("list") == table.to_dict("list")


@pytest.mark.parametrize("cell", ["01", '"007"', " 007 ", "000000012345"])
@pytest.mark.parametrize("ending", ["", "\n", "\n01/02/1850,7\n"])
def test_one_late_code_keeps_its_zeros(read, cell, ending):
    table = read("day,x\n" + "01/02/1850,7\n" * 11000 + f"02/02/1850,{cell}{ending}")
    assert table["x"][11000] == cell.strip('" ')
