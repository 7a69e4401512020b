graphcomm_program(graph_tests SOURCES main.cpp model.cpp random.cpp files.cpp bad_input.cpp
  writing.cpp)
# The serial model is most of the run time, and compiling most of the rest.
target_compile_options(graph_tests PRIVATE -O0)
set_source_files_properties(model.cpp PROPERTIES COMPILE_OPTIONS -O1)
set(serial GRAPHCOMM_NUM_THREADS=1)
graphcomm_test(all PROGRAM graph_tests RANKS 1 ARGS random files datatypes bad_input lifetime
  writing)
graphcomm_test(all PROGRAM graph_tests RANKS 2 TRANSPORTS shared ENVIRONMENT ${serial}
  ARGS random large files bad_input lifetime)
graphcomm_test(all PROGRAM graph_tests RANKS 3 TRANSPORTS mixed ENVIRONMENT GRAPHCOMM_NUM_THREADS=3
  ARGS random large files datatypes bad_input writing)
graphcomm_test(random PROGRAM graph_tests RANKS 4 7 TRANSPORTS messages ENVIRONMENT ${serial}
  ARGS random writing)
graphcomm_test(random PROGRAM graph_tests RANKS 5 TRANSPORTS shared ENVIRONMENT ${serial}
  ARGS random)
graphcomm_test(random PROGRAM graph_tests RANKS 6 8 TRANSPORTS shared ENVIRONMENT ${serial}
  ARGS random LONG)

graphcomm_program(graph_control_groups SOURCES control_groups.c)
graphcomm_test(control_groups PROGRAM graph_control_groups RANKS 3 ENVIRONMENT ${serial})

# It replaces malloc, as the sanitizer does.
if(NOT GRAPHCOMM_SANITIZE)
  graphcomm_program(graph_memory SOURCES memory.c)
  graphcomm_test(memory PROGRAM graph_memory RANKS 12 ENVIRONMENT ${serial})

  # The sanitizer also needs more address space than any cap.
  graphcomm_program(graph_capped SOURCES capped.c)
  graphcomm_test(capped PROGRAM graph_capped RANKS 3 TRANSPORTS mixed ARGS 1500 60000
    ENVIRONMENT GRAPHCOMM_NUM_THREADS=2)
  graphcomm_test(capped_finely PROGRAM graph_capped RANKS 2 5 TRANSPORTS shared messages
    ARGS 200 60000 ENVIRONMENT ${serial} TIMEOUT 900 LONG)
endif()
