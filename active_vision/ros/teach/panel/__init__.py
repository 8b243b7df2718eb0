"""The commands of the browser panel, which teaches through the classifier's services."""
