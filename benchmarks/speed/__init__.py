"""The speed cases, one module a subject."""
