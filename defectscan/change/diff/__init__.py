"""What one commit did to each line: kept it, moved it, reformatted it or edited it.

`reader.py` is the way in, and `compare.py` takes these steps for the files of one commit.

1. `hunks.py` splits each of git's hunks into two runs: the deleted lines and the added ones. The
   patterns of `syntax.py` blank out their comments, and find each function's head (its first line).
2. For a fix, `lexing.py` checks by the tokens wherever it seems that no code changed.
3. A deleted line is linked to the added line that is the same code: by `layout.py` if it was only
   reformatted, by `moves.py` if it was moved, and by `functions.py` if its function was moved and
   changed.
4. `pieces.py` cuts each run into the pieces of `records.py`. Lines with no link are edits.
"""
