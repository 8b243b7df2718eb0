import numpy as np
from drawn import thing
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numba import njit

from active_vision.cortex import features
from active_vision.jit import distance_32
from active_vision.memory import inverted

distance = njit(lambda a, b: distance_32(a, 1, b, 0))


@settings(deadline=None, derandomize=True, max_examples=50)
@given(a=arrays(np.int8, (2, 37), elements=st.integers(-128, 127)), b=arrays(np.int8, (1, 32)))
def test_the_vectorised_distance_is_exact(a, b):
    assert distance(a, b) == ((a[1, :32].astype(int) - b[0]) ** 2).sum()


def indexed(descriptors, view=0):
    rows = np.pad(descriptors, ((0, 0), (0, 5)))
    rows[:, inverted.VIEW] = view
    return rows, inverted.quantise(descriptors)[:, 0]


def test_a_descriptor_is_matched_to_its_own_class_if_that_is_allowed():
    seen = [features.V1.keypoints(thing(seed, 200)).descriptors for seed in range(3)]
    index = inverted.InvertedIndex([indexed(each) for each in seen])
    matches = index.match(seen[1], np.ones(3, bool))
    first = np.diff(matches.queries, prepend=-1) > 0
    assert first.sum() == len(seen[1]) and (matches.classes[first] == 1).all()
    assert (matches.rows[first, :32] == seen[1]).all() and (matches.leads[first] > 0).all()
    assert 1 not in index.match(seen[1], np.array([True, False, True])).classes


def test_the_surroundings_of_a_class_count_against_it_and_no_other():
    seen = features.V1.keypoints(thing(0, 200)).descriptors
    both = [np.concatenate(pair) for pair in zip(indexed(seen), indexed(seen, -1), strict=True)]
    matches = inverted.InvertedIndex([both, indexed(seen)]).match(seen, np.ones(2, bool))
    assert set(matches.classes) == {1}
