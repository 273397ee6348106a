"""Whole-sample features, and the engine that the sparse methods and the baselines build on."""
