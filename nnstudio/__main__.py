"""`python -m nnstudio` is the `nnstudio` command."""

from nnstudio.cli import main

if __name__ == "__main__":
    main()
