"""From descriptors to candidates, and from their cues to a confidence."""
