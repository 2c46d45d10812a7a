"""A seeded generator of random, well-defined compute shaders, as SPIR-V assembly."""
