"""A change's functions before and after: the gate's verdict, and the reviewer's briefing."""
