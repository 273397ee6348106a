"""Clips and runs of frames: faces are followed, and each appearance gets one answer."""
