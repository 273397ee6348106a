"""Training in the background: the records, the rules that start it, and the process."""
