"""Saves `far.ods`: a list of one truck, and a stray cell far down and to the right, as a slip of the keys leaves it."""
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

book, table = OpenDocumentSpreadsheet(), Table(name="Frota")
for text, rows, skipped in [("Placa", 1, 0), ("ABC1234", 1, 0), ("", 1_048_000, 0), ("x", 1, 90)]:
    row, cell = TableRow(numberrowsrepeated=rows), TableCell()
    if skipped:
        row.addElement(TableCell(numbercolumnsrepeated=skipped))
    if text:
        cell = TableCell(valuetype="string")
        cell.addElement(P(text=text))
    row.addElement(cell)
    table.addElement(row)
book.spreadsheet.addElement(table)
book.save("far.ods")
