- id: defectscan
  name: defectscan
  description: Stops changes that add a tangled function, or make one worse.
  entry: defectscan check
  language: python
  # pre-commit splits a long list of files over several processes, and a move between two files
  # can only be seen in the whole change.
  pass_filenames: false
  always_run: true
  # Not pre-merge-commit: git has not yet named the other parent there, so all that a merge brings
  # in would look new.
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
