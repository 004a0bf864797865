"""Laying the reports of test coverage tools over the functions of a project."""
