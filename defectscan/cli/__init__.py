"""One module a command: read options, call the pipeline, pick a report."""
