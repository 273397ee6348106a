"""What every request passes before its route: who may ask, how much, and the record of it."""
