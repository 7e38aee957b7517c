- id: multidim
  name: multidim
  description: Rejects what a commit makes worse in the design documents or the lessons.
  language: golang
  entry: multidim check --pre-commit
  # multidim.toml says which files are documents, and the base which of them changed.
  pass_filenames: false
  files: (?i)\.(md|markdown|mdx|toml|json)$
