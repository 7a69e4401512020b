graphcomm_program(formats_parse SOURCES parse.c LINK GraphComm::hpcgraph)
graphcomm_benchmark(parse.np1 PROGRAM formats_parse RANKS 1)
graphcomm_benchmark(parse.np2 PROGRAM formats_parse RANKS 2)

graphcomm_program(formats_weights SOURCES weights.c)
graphcomm_benchmark(weights.np1 PROGRAM formats_weights RANKS 1 ENVIRONMENT GRAPHCOMM_NUM_THREADS=1)
graphcomm_benchmark(weights.np2 PROGRAM formats_weights RANKS 2 ENVIRONMENT GRAPHCOMM_NUM_THREADS=1)

graphcomm_program(formats_names SOURCES names.c)
graphcomm_benchmark(names.np2 PROGRAM formats_names RANKS 2 ENVIRONMENT GRAPHCOMM_NUM_THREADS=1)
