"""From labelled blocks and metadata to the fields of an article."""
