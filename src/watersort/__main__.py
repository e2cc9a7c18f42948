import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` puts the working folder first on the path, where a random.py would hide Python's own.
    if not sys.flags.safe_path and Path(sys.path[0]).resolve() != Path(__file__).resolve().parents[1]:
        del sys.path[0]

    from watersort.cli import main

    main()
