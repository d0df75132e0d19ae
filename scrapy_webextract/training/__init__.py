"""Aligning known fields with blocks, training and evaluation."""
