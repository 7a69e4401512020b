graphcomm_program(who_needs_me SOURCES who_needs_me.c)
graphcomm_test(who_needs_me PROGRAM who_needs_me RANKS 3
  PRINTS "^rank 0 serves: vertex 1 to rank 1, vertex 2 to rank 2, vertex 9 to rank 2 $")
