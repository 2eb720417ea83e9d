"""The backends that answer questions, and the solver for cycles."""
