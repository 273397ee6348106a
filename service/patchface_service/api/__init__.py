"""The HTTP interface: thin routes over the functions in `galleries` and `jobs`."""
