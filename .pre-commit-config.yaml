# These use the project's own .venv, so that they agree with `make lint`.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: javascript
        name: biome
        entry: make lint-js
        language: system
        types: [javascript]
        pass_filenames: false
      - id: matrix
        name: assay lint
        entry: .venv/bin/assay lint
        language: system
        files: ^(features|matrix|reference)/
        pass_filenames: false
