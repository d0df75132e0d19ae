"""The body: which blocks it is, and its text or Markdown."""
