"""Optional frozen networks, whose embeddings of a whole region are the last stages."""
