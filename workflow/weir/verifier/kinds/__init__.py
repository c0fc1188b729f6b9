"""One module per kind of output; `output: some-kind` selects `some_kind.py`.

Each has `check(folders: Sequence[Path], claim: Claim) -> Coverage`, which raises `Rejected`.
"""
