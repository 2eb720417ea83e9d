"""The ways in: command line, REPL and notebook, and the pictures that they draw."""
