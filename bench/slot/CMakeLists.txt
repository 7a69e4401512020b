graphcomm_program(slot_bench SOURCES slot.c)
graphcomm_benchmark(short_calls PROGRAM slot_bench)
