graphcomm_program(formats_parse SOURCES parse.c LINK GraphComm::hpcgraph)
graphcomm_benchmark(parse.np1 PROGRAM formats_parse RANKS 1)
graphcomm_benchmark(parse.np2 PROGRAM formats_parse RANKS 2)
