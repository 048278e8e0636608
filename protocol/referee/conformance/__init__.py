"""The kit for testing another implementation: a schema, vectors, and an engine to play against."""
