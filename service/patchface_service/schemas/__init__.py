"""The bodies of requests and answers. They import only pydantic, so the client shares them."""
