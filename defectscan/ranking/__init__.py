"""Measured functions and their history, turned into ranked files and functions with reasons.

`state` reads a project, `facts` lays it out in arrays, and `signals/` makes numbers of those.
`evidence` holds the numbers, `risks` weighs them, and `order` makes the records that are shown.
"""
