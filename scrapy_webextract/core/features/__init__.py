"""What is known about a page and each of its blocks, as named features."""
