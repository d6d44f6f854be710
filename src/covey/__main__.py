"""Lets ``python -m covey`` run the command."""

from covey.cli.main import main

if __name__ == "__main__":
    main()
