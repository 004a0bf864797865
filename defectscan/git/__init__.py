"""git, called as plumbing, so that nobody's configuration changes what we read."""
