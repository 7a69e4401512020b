graphcomm_program(neighbors_ring SOURCES ring.c)
graphcomm_test(neighbors_ring PROGRAM neighbors_ring RANKS 3)
