"""Planar depth regions, from their definition. Points are tuples of Fractions."""

from fractions import Fraction
from itertools import combinations


def cross(origin, a, b):
    return (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])


def edges_of(polygon):
    return zip(polygon, [*polygon[1:], *polygon[:1]], strict=True)


def hull(points):
    """Counterclockwise from the least point, without repeated or collinear vertices."""

    def chain(ordered):
        kept = []
        for point in ordered:
            while len(kept) > 1 and cross(kept[-2], kept[-1], point) <= 0:
                kept.pop()
            kept.append(point)
        return kept[:-1]

    ordered = sorted(set(points))
    return chain(ordered) + chain(reversed(ordered)) or ordered


def clip(polygon, normal, least):
    """The part of a convex polygon with normal . z >= least."""
    heights = {z: normal[0] * z[0] + normal[1] * z[1] - least for z in polygon}
    kept = [z for z in polygon if heights[z] >= 0]
    if len(kept) == len(polygon):
        return polygon
    for a, b in edges_of(polygon):
        if heights[a] * heights[b] < 0:
            share = heights[a] / (heights[a] - heights[b])
            kept.append(tuple(p + share * (q - p) for p, q in zip(a, b, strict=True)))
    return hull(kept)


def regions(rows):
    """The vertices of regions 1, 2, ..., as long as there are any."""
    normals = {(0, 1), (1, 0)}
    normals |= {
        ((a[1] - b[1]) / (b[0] - a[0]), 1) for a, b in combinations(rows, 2) if a[0] != b[0]
    }
    normals |= {(-a, -b) for a, b in normals}
    heights = {(a, b): sorted(a * x + b * y for x, y in rows) for a, b in normals}
    found, polygon = [], hull(rows)
    for rank in range(len(rows)):
        for normal, ordered in heights.items():
            polygon = clip(polygon, normal, ordered[rank])
        if not polygon:
            break
        found.append(polygon)
    return found


def area(polygon):
    return sum((cross(polygon[0], a, b) for a, b in edges_of(polygon)), Fraction(0)) / 2


def centroid(polygon):
    if len(polygon) < 3:
        return tuple((a + b) / 2 for a, b in zip(polygon[0], polygon[-1], strict=True))
    fan = [(polygon[0], a, b) for a, b in edges_of(polygon)]
    moments = (sum(cross(*part) * sum(z[j] for z in part) for part in fan) for j in range(2))
    return tuple(moment / (6 * area(polygon)) for moment in moments)


def reach(polygon, center, point):
    """How far the ray from the centre runs in the polygon, in units of the way to the point."""
    sides = [(cross(a, b, center), cross(a, b, point)) for a, b in edges_of(polygon)]
    if len(polygon) < 3:
        ray = [z - c for z, c in zip(point, center, strict=True)]

        def along(z):
            return sum(r * (a - c) for r, a, c in zip(ray, z, center, strict=True))

        ends = [along(end) / along(point) for end in polygon if cross(center, point, end) == 0]
        return max([0, *ends])
    return min(start / (start - end) for start, end in sides if end < start)


def is_inside(polygon, point):
    return hull([*polygon, point]) == polygon


def bag(rows, polygons):
    """The inner polygon, the outer one, and the share of the way between them."""
    held = [sum(is_inside(polygon, row) for row in rows) for polygon in polygons]
    half = len(rows) // 2
    if held[-1] > half:
        return polygons[-1], polygons[-1], 1
    k = next(k for k, count in enumerate(held) if count <= half)
    share = Fraction(half - held[k], held[k - 1] - held[k])
    return polygons[k], polygons[k - 1 if share else k], share
