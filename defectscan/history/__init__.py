"""The past of each file and function: the commits that edited it, and which of them were fixes.

`reading.py` is the way in. It takes these steps, and `records.py` holds what comes of them.

1. `log.py` lists the commits, with the files that each one changed (`changed_files.py`) and
   whether it is a fix (`edits.py`, `fixes/`). `log_cache.py` keeps that list between runs.
2. `trace.py` follows the lines of one of today's files back through those commits, and notes whose
   lines each commit edited. `line_owners.py` says which function owns a line, and
   `file_changes.py` supplies each commit's diff. `trace_cache.py` keeps the traces.
3. `tables.py` joins the traces of all the files, and `activity.py` counts their commits and fixes.

Three records have similar names. A `Change` is one file in git's diff. An `Edit` is a whole commit,
together with its cherry-picks. A `Touch` is what one edit did to one function or file.
"""
