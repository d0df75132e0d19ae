"""Pre-labels, features, the CRF, the second pass and the model file."""
