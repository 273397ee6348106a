"""What every method shares: one interface, the decision on strangers, and the artifact."""
