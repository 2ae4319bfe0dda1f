# The Python package's tests.
