"""`python -m skelplay` is the `skelplay` command."""

from ._program import main

main()
