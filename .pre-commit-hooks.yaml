- id: multidim
  name: multidim
  description: Rejects what a commit makes worse in the design documents or the lessons, and warns of the lessons that its code sets off.
  language: golang
  entry: multidim check --pre-commit
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0" # the first with those names
  # multidim.toml says which files are documents, and the base which of them changed.
  pass_filenames: false
  always_run: true
  verbose: true # or a warning, which lets the commit pass, would not be shown
