def halfplane_count(rows, point):
    """The fewest rows in a closed halfplane that holds the point."""
    vectors = [(x - point[0], y - point[1]) for x, y in rows]
    # Every combinatorially distinct halfplane has its edge just past the direction of some row.
    counts = [len(rows)]
    for a, b in set(vectors) - {(0, 0)}:
        sides = [(a * y - b * x, a * x + b * y) for x, y in vectors]
        counts += [sum(side >= (0, 0) for side in sides), sum(side <= (0, 0) for side in sides)]
    return min(counts)


def halfline_count(values, point):
    return min(sum(value <= point for value in values), sum(value >= point for value in values))
