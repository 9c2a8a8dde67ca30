"""Spans, labels, packets, the result schema, options and errors: each defined once."""
