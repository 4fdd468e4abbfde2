CFLAGS = -O1 -fopenmp -Iinclude -MMD -MP

program: src/main.o src/kernel.o
	$(CC) -fopenmp $^ -o $@

-include src/*.d
