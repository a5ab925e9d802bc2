"""Why a network is not learning: a probe of its insides, and the checks that read it."""
