"""What the robot believes is around it: tracks, places, and events."""

from active_vision.world.objects import Event, Happening, Object, Place
from active_vision.world.places import DepthImage
from active_vision.world.world import World

__all__ = ["DepthImage", "Event", "Happening", "Object", "Place", "World"]
