"""Solves a cycle's equations. `search` proposes, `polish` makes exact, and `check` has the last word."""
