"""Real photographs in a rendered room, for the demo and the tests."""
