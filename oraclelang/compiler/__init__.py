"""From a tree to Python: lowered to a small core, then emitted to run one path or all of them."""
