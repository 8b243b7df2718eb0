"""Cameras and a head without hardware, and the demo that runs the nodes on them."""
