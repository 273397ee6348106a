"""Classification by sparse representation: SRC, and MCT on top of it."""
