# The file engine.
