import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from active_vision.memory.tree import KDTree


@settings(deadline=None, derandomize=True, max_examples=50)
@given(count=st.integers(1, 700), size=st.integers(1, 130), extent=st.integers(1, 128))
def test_searching_every_leaf_is_exact(count, size, extent):
    random = np.random.default_rng(count)
    points = random.integers(-extent, extent, (count, size), np.int8)
    queries = random.integers(-128, 128, (9, size), np.int8)
    tree = KDTree(points)
    distances = tree.nearest(queries, leaves=1000)
    exact = ((queries[:, None].astype(int) - points) ** 2).sum(axis=2)
    assert (distances == exact.min(axis=1)).all()


def test_a_few_leaves_find_near_copies():
    random = np.random.default_rng(0)
    points = random.integers(-60, 60, (5000, 64), np.int8)
    tree = KDTree(points)
    noise = random.integers(-8, 9, points.shape, np.int8)
    distances = tree.nearest(points + noise, leaves=4)
    assert np.mean(distances == (noise.astype(int) ** 2).sum(axis=1)) > 0.95
