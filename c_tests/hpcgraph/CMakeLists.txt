# HPCGraph's interface. This folder builds the suite as C11; cxx/ builds it by the C++ routes.
file(GLOB suite CONFIGURE_DEPENDS suite/*.c)
set(own_headers "${GraphComm_INCLUDE_DIR}/graphcomm/hpcgraph")
set(standalone layouts map utilities buffers)
set(everything ${standalone} exchanges faults random wide_ids edits printing)
set(one_thread OMP_NUM_THREADS=1)

graphcomm_program(hpcgraph_c11 SOURCES ${suite} model.c OPENMP)
graphcomm_program(hpcgraph_failures SOURCES failures.c model.c OPENMP)
foreach(program hpcgraph_c11 hpcgraph_failures)
  target_include_directories(${program} PRIVATE "${own_headers}")
endforeach()
target_compile_options(hpcgraph_c11 PRIVATE -O1)

function(hpcgraph_c11_test name)
  graphcomm_test(${name} PROGRAM hpcgraph_c11 ${ARGN})
endfunction()
hpcgraph_c11_test(c11 RANKS 1 2 3 7 ARGS ${everything} ENVIRONMENT ${one_thread})
hpcgraph_c11_test(c11 RANKS 11 ARGS faults ENVIRONMENT ${one_thread})
hpcgraph_c11_test(large RANKS 2 7 ARGS large ENVIRONMENT ${one_thread})
hpcgraph_c11_test(transport RANKS 3 TRANSPORTS messages mixed ARGS exchanges random large
  ENVIRONMENT ${one_thread})
hpcgraph_c11_test(threads RANKS 1 2 3 ARGS exchanges random edits large
  ENVIRONMENT OMP_NUM_THREADS=2)
# Not a multiple of 8, so that values straddle messages.
hpcgraph_c11_test(split_counts RANKS 3 TRANSPORTS messages ARGS exchanges random
  ENVIRONMENT ${one_thread} GRAPHCOMM_TEST_MESSAGE_LIMIT=1001)
hpcgraph_c11_test(leaks RANKS 1 ARGS leaks_at_length ENVIRONMENT ${one_thread})
hpcgraph_c11_test(leaks RANKS 2 ARGS leaks ENVIRONMENT ${one_thread})

graphcomm_program(hpcgraph_symbols SOURCES symbols.c model.c LINK GraphComm::graphcomm dl)
graphcomm_test(symbols PROGRAM hpcgraph_symbols RANKS 1 2)

# hpcgraph_failure(<name> <ranks> <message> <argument>...)
function(hpcgraph_failure name ranks message)
  graphcomm_test(fails.${name} PROGRAM hpcgraph_failures RANKS ${ranks} ARGS ${ARGN}
    FAILS_WITH "^Task [0-9]+ Error: .*${message}")
endfunction()

set(inputs "${CMAKE_CURRENT_BINARY_DIR}")
string(ASCII 1 2 3 4 id)
file(WRITE "${inputs}/nothing.bin" "")
file(WRITE "${inputs}/three_ids.bin" "${id}${id}${id}")
file(WRITE "${inputs}/six_ids.bin" "${id}${id}${id}${id}${id}${id}")
file(WRITE "${inputs}/short.parts" "0\n1\n0\n")
file(WRITE "${inputs}/junk.parts" "0\n1\nx\n0\n")
file(WRITE "${inputs}/high.parts" "0\n2\n0\n0\n")
file(WRITE "${inputs}/negative.parts" "0\n1\n0\n-1\n")
file(WRITE "${inputs}/huge_id.bin" "${id}${id}${id}${id}")

hpcgraph_failure(missing_graph 3 "absent\\.bin.*No such file" graph32 absent.bin)
hpcgraph_failure(folder_as_graph 2 "CMakeFiles.*not a regular file" graph32 CMakeFiles)
hpcgraph_failure(empty_graph 2 "nothing\\.bin.*(empty|no edges)" graph32 nothing.bin)
hpcgraph_failure(truncated_graph32 "1;3" "three_ids\\.bin.*(truncated|cut)" graph32 three_ids.bin)
hpcgraph_failure(truncated_graph64 2 "six_ids\\.bin.*(truncated|cut)" graph64 six_ids.bin)
hpcgraph_failure(huge_id 2 "huge_id\\.bin.*memory" graph64 huge_id.bin)
hpcgraph_failure(missing_parts 2 "absent\\.parts.*No such file" parts absent.parts)
hpcgraph_failure(short_parts 2 "short\\.parts.*3.*4" parts short.parts)
hpcgraph_failure(junk_parts 3 "junk\\.parts(:|.*line )3.*x" parts junk.parts)
hpcgraph_failure(high_part 2 "high\\.parts(:|.*line )2" parts high.parts)
hpcgraph_failure(negative_part 2 "negative\\.parts(:|.*line )4.*-1" parts negative.parts)
hpcgraph_failure(high_owner 2 "99" owner)
hpcgraph_failure(word_in_ids 1 "[\"'`]x[\"'`]" ids 1,x,-1)
hpcgraph_failure(negative_in_ids 1 "[\"'`]-1[\"'`]" ids 1,-1)
hpcgraph_failure(huge_map 1 "(allocate|memory)" map)
hpcgraph_failure(huge_queues 2 "(allocate|memory)" queues)
hpcgraph_failure(huge_buffers 3 "(allocate|memory)" buffers)

function(hpcgraph_throw_tests route program)
  set(count 0)
  foreach(prefix "" "Task 5 " "Task 5 Thread 6 ")
    math(EXPR count "${count} + 1")
    graphcomm_test(throw${count}.${route} PROGRAM ${program} RANKS 2 ARGS throw ${count}
      FAILS_WITH "^${prefix}Error: 100%s wrong$")
  endforeach()
endfunction()
hpcgraph_throw_tests(c11 hpcgraph_failures)

add_subdirectory(cxx)

graphcomm_program(hpcgraph_bare_structs SOURCES bare_structs.c)
graphcomm_test(bare_structs PROGRAM hpcgraph_bare_structs RANKS 3 TRANSPORTS shared messages)
graphcomm_test(unknown_setting PROGRAM hpcgraph_bare_structs RANKS 3
  ENVIRONMENT GRAPHCOMM_SHARED_MEMORY=no FAILS_WITH "Error: .*GRAPHCOMM_SHARED_MEMORY")

graphcomm_program(hpcgraph_pool_size SOURCES pool_size.c)
graphcomm_test(pool.serial PROGRAM hpcgraph_pool_size RANKS 1 ARGS 0 ENVIRONMENT OMP_NUM_THREADS=1)
graphcomm_test(pool.nested PROGRAM hpcgraph_pool_size RANKS 1 ARGS 3 ENVIRONMENT OMP_NUM_THREADS=3,2)
graphcomm_test(pool.chosen PROGRAM hpcgraph_pool_size RANKS 1 ARGS 4
  ENVIRONMENT OMP_NUM_THREADS=1 GRAPHCOMM_NUM_THREADS=4)

graphcomm_program(hpcgraph_many_ranks SOURCES many_ranks.c)
graphcomm_test(many_ranks PROGRAM hpcgraph_many_ranks RANKS 1)

# One replaces calloc, as the sanitizer does, and the other runs under Valgrind.
if(NOT GRAPHCOMM_SANITIZE)
  graphcomm_program(hpcgraph_memory SOURCES memory.c model.c)
  graphcomm_test(memory.parts PROGRAM hpcgraph_memory RANKS 11 ARGS parts ENVIRONMENT ${one_thread})
  graphcomm_test(memory.crowd PROGRAM hpcgraph_memory RANKS 3 ARGS crowd
    FAILS_WITH "Error: .*does not fit in memory")
  graphcomm_test(memory.star PROGRAM hpcgraph_memory RANKS 48 ARGS star ENVIRONMENT ${one_thread}
    TIMEOUT 600 LONG)

  find_program(GRAPHCOMM_VALGRIND valgrind)
  if(GRAPHCOMM_LONG_TESTS AND GRAPHCOMM_VALGRIND)
    graphcomm_program(hpcgraph_uninitialised SOURCES uninitialised.c model.c)
    graphcomm_test(uninitialised PROGRAM "${GRAPHCOMM_VALGRIND}" RANKS 1 2
      ARGS --quiet $<TARGET_FILE:hpcgraph_uninitialised> TIMEOUT 300 LONG)
  endif()
endif()
