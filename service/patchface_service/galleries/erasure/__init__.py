"""Erasure, in its three steps.

1. `deletion` removes the rows, and marks every model that was built from them. The people are
   masked from then on.
2. `replacement` says when a marked model that is still active must give way to a new one.
3. `cleanup` deletes the marked models and their files, and scrubs the database.
"""
