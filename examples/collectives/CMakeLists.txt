graphcomm_program(collectives SOURCES collectives.c)
graphcomm_test(collectives PROGRAM collectives RANKS 3 PRINTS "^vertex 100 has degree 11 $")
