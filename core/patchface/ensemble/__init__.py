"""`ensemble`, the default method: what we added to the paper's Adaptive-LRE."""
