"""Extraction in processes of its own."""
