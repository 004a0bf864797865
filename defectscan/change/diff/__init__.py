"""What one commit did to each line: kept it, moved it, reformatted it or edited it."""
