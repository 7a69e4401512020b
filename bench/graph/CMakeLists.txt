graphcomm_program(graph_scaling SOURCES scaling.c)
graphcomm_benchmark(scaling PROGRAM graph_scaling ENVIRONMENT GRAPHCOMM_NUM_THREADS=1 TIMEOUT 900)
