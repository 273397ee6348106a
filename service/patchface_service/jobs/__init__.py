"""Training in the background: what is due, its records, and the process that runs it."""
