"""What the database and the artifact store hold, and how to reach them."""
