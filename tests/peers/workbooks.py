"""Saves a CSV again as list.xls and list.ods, with runs of digits as numbers. Usage: workbooks.py FILE"""

import csv
import sys

import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

xls, ods, table = xlwt.Workbook(), OpenDocumentSpreadsheet(), Table(name="Frota")
sheet = xls.add_sheet("Frota")
with open(sys.argv[1], encoding="utf-8-sig", newline="") as source:
    for y, cells in enumerate(csv.reader(source, delimiter=";")):
        row = TableRow(parent=table)
        for x, text in enumerate(cells):
            sheet.write(y, x, int(text) if text.isdigit() else text)
            kind = {"valuetype": "float", "value": int(text)} if text.isdigit() else {"valuetype": "string"}
            P(text=text, parent=TableCell(parent=row, **kind))
ods.spreadsheet.addElement(table)
xls.save("list.xls")
ods.save("list.ods")
