"""The classical methods that the papers compare against."""
