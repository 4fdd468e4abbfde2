"""How a batch of programs is built: its language, compiler and options."""

import random

BATCH = 16
COMPILERS = [("gcc", "g++"), ("clang-19", "clang++-19")]
MACROS = [f"-D{word}=8" for word in "bytes lane view source slot copy copyprivate".split()]


class Build:
    """Drawn from the batch's number alone, so a seed means the same in any company."""

    def __init__(self, seed):
        batch = seed // BATCH
        rng = random.Random(f"build {batch}")
        self.is_cxx = batch % 2 == 1
        # The other compiler builds the program that gives the expected output.
        self.compiler = COMPILERS[batch // 2 % 2][self.is_cxx]
        self.other_compiler = COMPILERS[1 - batch // 2 % 2][self.is_cxx]
        self.uses_database = rng.random() < 0.15
        self.has_macros = not self.is_cxx and rng.random() < 0.15
        self.is_packed = not self.is_cxx and rng.random() < 0.15
        self.has_library = self.is_cxx and rng.random() < 0.25
        # What the program means depends on these.
        self.meaning = ["-fopenmp", "-pthread", "-w", "-D_GNU_SOURCE"]
        self.meaning += MACROS * self.has_macros + ["-fpack-struct"] * self.is_packed
        self.options = self.meaning + [rng.choice(["-O0"] * 6 + ["-O1", "-O2", "-O2", "-O3"])]
        for option, probability in [("-ffast-math", 0.25), ("-flto", 0.1), ("-march=native", 0.3),
                                    ("-fno-strict-aliasing", 0.1), ("-fPIC", 0.1),
                                    ("-funsigned-char", 0.1), ("-fwrapv", 0.1)]:
            if rng.random() < probability:
                self.options.append(option)
