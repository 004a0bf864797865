"""The first steps that all commands share: the project, its scope, the survey and the pool."""
