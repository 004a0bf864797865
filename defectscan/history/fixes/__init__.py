"""Which commits are bug fixes.

`decide.py` is the way in. It is given the project's `settings.py`, groups commits with
`pull_requests.py`, and asks `rule.py` about each commit and each pull request. The rule asks the
tracker first (`mentions.py`, `tickets.py`), and then reads the message (`message.py`, `upkeep.py`,
`words.py`).

`importing.py` fills the tickets from a tracker's export (`exports.py`, `bug_types.py`), and
`listing.py` shows users what was decided.
"""
