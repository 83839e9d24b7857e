"""Linear algebra in Fractions."""

from fractions import Fraction


def eliminate(rows):
    """The reduced echelon form, without its zero rows."""
    rows, done = [list(map(Fraction, row)) for row in rows], []
    for j in range(len(rows[0])):
        if pivot := next((row for row in rows if row[j]), None):
            pivot = [value / pivot[j] for value in pivot]
            for row in rows + done:
                row[:] = [a - row[j] * b for a, b in zip(row, pivot, strict=True)]
            done.append(pivot)
    return done


def rank(rows):
    return len(eliminate(rows))


def determinant(rows):
    if not rows:
        return 1
    return sum(
        (-1) ** i * row[0] * determinant([other[1:] for other in rows[:i] + rows[i + 1 :]])
        for i, row in enumerate(rows)
    )
