"""From an image to keypoints and descriptors, after the primary visual cortex."""

from active_vision.cortex.features import Features, extract_features

__all__ = ["Features", "extract_features"]
