import base64
import csv
import datetime
import io
import zipfile
import zlib

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfimlib.survey import SAMPLE, read_willingness_to_pay, survey_columns

ANSWERS = [12.5, 1250.75, 8]

# Written by xlwt: ANSWERS under "cost", and one bad cell under each other heading.
XLS = (
    "eNrtWE1oE0EU/mazmz/a/NhUaMUQC1atqVil6KXGSrWnlOrFHwRNmgjSmJU1HvSg1ZqTCIInxUuhHrxUvfiDCooXD0JF"
    "D4IgJHr0JCh4aLO+ebupSURoQIuV/Tbz5r03M2/ezs+byb6eDZem7nWW0YAdcKFi+uCu0QlKvqoQApWbpmSruZeS6WBZ"
    "weeliXRreNz6yiPnUM53GQruqs+JAh8pHcZJjOj5bGwJsYt9SAnpwwBRgZukCaCDvVrBdIxpG9M7XPMJ052sucJ0gOqW"
    "xCHMJkZ6ttur+IDSxWUBSLsPuM171vShHS/lKj5/VVh1NQwax1O5ZVYQVVswDZrQ4Ww+a0g5iFvwAwcJvclk79BQCRGa"
    "7Gl8M2PA1+qufhZz9EurFyD993q95zd6L01io/6aogITMI/yJilSgF6jWmthcI5Wv9ve06Qb008VKMukCllaGWldz2VT"
    "eQ3IGoZukOaYbpw4nUtRFO+Lb+nfvGlbv18GfA4QoboA0cobp4VoBkHmw7x9QuTh3O0vb5Lp0cQR1kzwoWAdHWulpzBx"
    "QbagxgEuYWdp3QI93GIj04tsdRXznUwjVIfy7tF2m9kzyXUucWk39bOV8TaxroZfT3zx896H0eKnxAbiZ4bLZyMz7xJT"
    "6KKRylB7+UwiLuLixnWJR4lqLuww84Fpxy8hx6uEbN9N+3wMYl5uMkKYqSXJ0RELkmKPlSW5SHItSCpJqm1ZNFh+St4I"
    "tny5TQbA+y/k22uKl6jCPVi8tOgRbqwmXrWty2PZMuRBVMifS3ahsHP1zivchWY74WqocU7xsy5Mw0d3BIXckA0o4v6E"
    "Hw4cOHDgwIEDBw7+XQi+koJvdap9EXfzRdH6rjNPqeJ8JvlvsQ86PQX6U7kbecoNnGlq/ayEJqq2xCLbVL8XSuyn3g2M"
    "I81+jDe9fukvmqh9n0U3DP25LdRs/5Vm/PzL/f8AV7reTA=="
)


def read(content, **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_willingness_to_pay(io.BytesIO(data), **choices).tolist()


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Class {number}")
        for row in rows:
            sheet.append(row)
    for address, number_format in formats:
        sheet[address].number_format = number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rewritten(data, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_sample_agrees_with_pandas():
    expected = pd.read_csv(SAMPLE, skiprows=1)["price"]
    assert read_willingness_to_pay(SAMPLE).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffname,price\r\nA,12.5\r\nB,1250.75\r\nC,8\r\n",
        "name;cost, EUR\nA;12,5\nB;1.250,75 €\nC;8,-",
        "name\tcost\rA\t$12.50\rB\tUSD 1,250.75\rC\t8",
        "sep=;\nname;cost\nA;12,5\nB;1\u00a0250,75\nC;8",
        "cost\n12,5\n1250,75\n8",
        'cost\n12.5\n"1,250.75"\n8',
        "Spring survey\nPrice\n12,5\n1250,75\n8",
        "Survey, spring\nname,price\nA,12.5\nB,1250.75\nC,8",
        "Survey,,,\n,,,\n,name,,cost\n,A,,12.5\n,,,\n,B,,1250.75\n,C,,8",
        "12.5\n1'250.75\n８．０",
        "A,12.5\nB,1250.75\nC,8",
        "name,2024\nA,12.5\nB,1250.75\nC,8",
        "name,cost\nA,12.5,\nB,1250.75\nMax,8,",
        'Timestamp,Days,Q1\n1/2/2024 9:00,Mo;Tu,12.5\n1/2/2024 9:01,"a\nb",1250.75\n1/2/2024,,8',
    ],
)
def test_text_as_people_save_it(text):
    assert read(text) == ANSWERS


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("cost\n1.234\n20", {"decimal": ","}, [1234, 20]),
        ("cost\n1,234\n20", {"decimal": ","}, [1.234, 20]),
        ("cost\n1,234\n20", {"decimal": "."}, [1234, 20]),
        ("12,5\n13,5", {"decimal": ","}, [12.5, 13.5]),
        ("12,5\n13,6", {"decimal": ".", "column": "column B"}, [5, 6]),
        ("id,My  Cost \n1,20\n2,25", {"decimal": ",", "column": "my cost"}, [20, 25]),
        ("Survey\ncost\n20\n25", {"column": "cost"}, [20, 25]),
        ("cost\n20 €".encode("cp1252"), {"encoding": "cp1252"}, [20]),
    ],
)
def test_choices_settle_doubts(text, choices, expected):
    assert read(text, **choices) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cost\n20\n1.234", "row 3.*'1.234' is ambiguous"),
        ("12,5\n13,5", "row 1.*two columns"),
        ("a;cost\nA;1.5\nB;2,5", "row 3.*another decimal mark"),
        ("age,cost\n20,5", "'age', 'cost'"),
        ("age,price\n20,lots", "'price', 'age'"),
        ("cost,Cost\nx,5", "row 1.*duplicates"),
        ("cost\n$5\n6 €", "row 3.*is in €, but row 2"),
        ("cost (€)\n$5", "row 2.*the heading"),
        ("a,cost\nA,5\nB,6\nAverage,5.5", "row 4.*labelled"),
        ("a,cost\nA,5\nB,6\n,11", "row 4.*total"),
        ("cost\n5\n6\n\n5.5", "row 5.*average"),
        ("a,price\nA,12,5\nB,13,5", "several columns"),
        ("a,b,cost\nA,x,5\nB,6", "several columns"),
        ("a,cost,b\nA,5,x\nB,6", "row 3.*2 cell"),
        ('a,cost\n"A\nB",5\nC,', r"row 3 \(line 4\).*blank"),
        ('cost,a\n5,"A\n6,B', "row 2.*quotation"),
        (b"cost\n5 \x80", "line 2.*encoding="),
        ("", "empty"),
        (b"PK\x03\x04 cut short", "not a readable Excel"),
    ],
)
def test_doubts_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize("text", ["a,cost\nA,12,5\nB,13,5", "a,cost,b\nA,12,5,\nB,13,5,"])
def test_unquoted_decimal_commas_are_not_cut_off(text):
    with pytest.raises(ValueError, match=r"row 2.*cell"):
        read(text, column="cost")


@pytest.mark.parametrize("top", ["", "who,cost\n", "Survey\n\nwho,cost\n"])
@pytest.mark.parametrize(
    "bad", ["", "n/a", "NaN", "inf", "1e999", "TRUE", "#DIV/0!", "2024-01-02", "2O", "5%", "twenty"]
)
def test_a_bad_first_answer_is_never_a_heading(top, bad):
    with pytest.raises(ValueError, match=f"row {len(top.splitlines()) + 1}, column B"):
        read(f"{top}A,{bad}\nB,5\nC,6")


@settings(derandomize=True, deadline=None)
@given(
    cents=st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["{}", "${}", "{} €"]),
)
def test_formatted_amounts_come_back(cents, delimiter, marks, form):
    values = [amount / 100 for amount in cents]
    typed = [form.format(f"{v:,.2f}".translate(str.maketrans(",.", marks))) for v in values]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("who", "cost"), *(("A", t) for t in typed)])
    assert read(file.getvalue()) == values


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(workbook([["Survey"], [], ["age", "cost"], [20, 12.5], [21, " 8,5 "]]))
    assert survey_columns(upload) == ("age", "cost")
    assert read_willingness_to_pay(upload, "cost").tolist() == [12.5, 8.5]


@pytest.mark.parametrize("bad", [None, True, datetime.date(2024, 1, 2), "#N/A", "=1+1"])
def test_bad_workbook_cells(bad):
    with pytest.raises(ValueError, match="row 2, column B"):
        read(workbook([["who", "cost"], ["A", bad], ["B", 5]]))


def test_computed_formulas_count_unless_they_are_totals():
    def computed(formula):
        return rewritten(workbook([["cost"], [4], [8], [formula]]), b"<v />", b"<v>6</v>")

    assert read(computed("=2*3")) == [4, 8, 6]
    with pytest.raises(ValueError, match=r"row 4.*AVERAGE"):
        read(computed("=AVERAGE(A2:A3)"))


def test_currencies_in_number_formats():
    formats = [("A1", '"$"0.00'), ("A2", "0.00 [$€-407]")]
    with pytest.raises(ValueError, match=r"row 2.*is in €"):
        read(workbook([[5], [6]], formats=formats))


def test_several_sheets():
    data = workbook([[5]], [[6]])
    assert read(data, sheet="class 2") == [6]
    with pytest.raises(ValueError, match="'Class 1', 'Class 2'"):
        read(data)


def test_xls():
    data = zlib.decompress(base64.b64decode(XLS))
    assert read(data, column="cost") == ANSWERS
    for column in ["date", "boolean", "error", "formula"]:
        with pytest.raises(ValueError, match="row 2"):
            read(data, column=column)


def test_size_limits():
    swollen = rewritten(workbook([[5]]), b"</sheetData>", b" " * 30_000_000 + b"</sheetData>")
    for data, message in [(b"1" * 10_000_001, "bytes"), (swollen, "unzips")]:
        with pytest.raises(ValueError, match=message):
            read(data)
    with pytest.raises(ValueError, match="2,000,000 cells"):
        read(("," * 10_000 + "\n") * 201)


def test_bad_arguments():
    with pytest.raises(TypeError, match="source"):
        read_willingness_to_pay(io.StringIO("5"))
    for name in ["column", "sheet", "decimal", "encoding"]:
        with pytest.raises(ValueError, match=f"{name} must.*'nonesuch'"):
            read("cost\n5", **{name: "nonesuch"})
