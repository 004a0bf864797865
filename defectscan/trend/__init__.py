"""How a project moved over its releases or quarters."""
