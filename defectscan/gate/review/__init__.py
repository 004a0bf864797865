"""The briefing: where the reviewer of a change should look."""
