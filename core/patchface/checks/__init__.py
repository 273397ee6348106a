"""What is asked of a photo before it is enrolled, and whether two faces are one person's."""
