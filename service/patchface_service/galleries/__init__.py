"""What the service does with people and models, as plain functions."""
