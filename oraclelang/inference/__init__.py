"""Running compiled code: every path at once inside a machine, and one real path at the top level."""
