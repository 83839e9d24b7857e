"""Groups images by their foreground, whatever their background.

Each image shows a disc of one of three textures, somewhere on a background of its own. Its 5 by 5
patches, of pixels or of edge strength, make a cloud of points. The background fills most of the
image, but the quantile distance needs only 10% of the patches to agree.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from leadline import kernel

SIDE, RADIUS, COPIES = 40, 13, 3
PATCH, ALPHA = 5, 0.1

Floats = NDArray[np.float64]

DOWN, ACROSS = np.indices((SIDE, SIDE))
TEXTURES = [
    np.where(ACROSS % 3 == 0, 0.9, 0.1),
    np.where((DOWN % 3 == 0) & (ACROSS % 3 == 0), 0.0, 1.0),
    np.where((DOWN + ACROSS) % 4 == 0, 1.0, 0.3),
]


def make_image(rng: Generator, texture: Floats) -> Floats:
    angle, frequency = rng.uniform(0, np.pi), rng.uniform(0.5, 1.5)
    wave = np.sin(frequency * (DOWN * np.cos(angle) + ACROSS * np.sin(angle)))
    background = rng.uniform(0.3, 0.7) + rng.uniform(0.1, 0.3) * wave
    row, column = rng.integers(RADIUS, SIDE - RADIUS, 2)
    is_disc = np.hypot(DOWN - row, ACROSS - column) <= RADIUS
    return np.where(is_disc, texture, background) + rng.normal(0, 0.02, (SIDE, SIDE))


def edges(image: Floats) -> Floats:
    return np.hypot(ndimage.sobel(image, 0), ndimage.sobel(image, 1)) / 4


def group(images: list[Floats], bandwidth: float) -> NDArray[np.intp]:
    clouds = [kernel.patches(image, PATCH) for image in images]
    distances = kernel.pairwise_quantile_distances(clouds, alpha=ALPHA, bandwidth=bandwidth)
    clustering = AgglomerativeClustering(len(TEXTURES), metric="precomputed", linkage="average")
    return np.asarray(clustering.fit_predict(distances))


def agreements(rng: Generator) -> dict[str, float]:
    """The adjusted Rand index of the groups against the foregrounds: 1 if they are the same."""
    truth = np.repeat(np.arange(len(TEXTURES)), COPIES)
    images = [make_image(rng, TEXTURES[texture]) for texture in truth]
    # Edge strengths vary less than pixels do, and so take a narrower kernel.
    return {
        "pixels": adjusted_rand_score(truth, group(images, 0.5)),
        "edges": adjusted_rand_score(truth, group([edges(image) for image in images], 0.15)),
    }


def main() -> None:
    print("Agreement with the foregrounds (adjusted Rand index)")
    for name, score in agreements(np.random.default_rng(0)).items():
        print(f"{name:>8}  {score:.2f}")


if __name__ == "__main__":
    main()
