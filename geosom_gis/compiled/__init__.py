"""What every numba kernel needs: compiling, threads, SIMD and random numbers."""
