"""One file for each topic, with a list `JOBS`. Its docstring heads its table in the docs."""
