"""From a folder of people to a gallery or a model: what `enroll` and `train` do."""
