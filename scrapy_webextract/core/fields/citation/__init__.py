"""The rest of an article's citation. Metadata comes first; the lines of the page are read only on a paper's."""
