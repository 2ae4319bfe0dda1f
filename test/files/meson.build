# The file engine's tests.
