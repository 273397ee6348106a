"""Fits the numbers in core/patchface/fitted/, on the first third of each set's people."""
