"""Helping to write an exercise: a first draft, its schema, and what its cases would miss."""
