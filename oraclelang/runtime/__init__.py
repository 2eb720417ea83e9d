"""Values and the operations on them. Nothing here knows about chance."""
