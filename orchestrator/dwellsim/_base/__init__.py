"""What every package uses: errors, time, files, YAML, randomness and compiled kernels."""
