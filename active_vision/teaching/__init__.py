"""From pictures of an object to what the memory keeps of it."""
