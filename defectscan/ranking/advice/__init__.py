"""What `explain` advises. Each piece rests on something that the reader can check."""
