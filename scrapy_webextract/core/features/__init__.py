"""What is known about a page before its blocks are labelled."""
