"""The benchmark of leadline against its peers. See README.md in this folder."""
