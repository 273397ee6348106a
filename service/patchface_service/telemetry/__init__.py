"""Logs and metrics. Neither ever holds a person's name."""
