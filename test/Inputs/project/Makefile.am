bin_PROGRAMS = program
program_SOURCES = src/main.c src/kernel.c
AM_CPPFLAGS = -I$(srcdir)/include
AM_CFLAGS = $(OPENMP_CFLAGS)
