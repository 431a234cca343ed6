"""A table's cells by the plain path alone, one record at a time."""


def plain_rows(table, names):
    """Each row's numbers, with None where one is missing."""
    reading = table.settled(names)
    pieces = table.pieces(names)
    return [reading.values(piece, record) for piece in pieces for record in piece.records()]
