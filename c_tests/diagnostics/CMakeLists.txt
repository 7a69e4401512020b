graphcomm_program(diagnostics_misuse SOURCES misuse.c)

function(misuse_test fault message)
  graphcomm_test(${fault} PROGRAM diagnostics_misuse RANKS 3 ARGS ${fault}
    ENVIRONMENT GRAPHCOMM_CHECK=1 FAILS_WITH "${message}")
endfunction()
misuse_test(other_call "rank 1 called exchange_verts\\(\\), but rank 0 called init_sendbuf_vid_data")
misuse_test(other_repartition "rank 1 called repart_graph_parts\\(\\), but rank 0 called repart_graph\\(")
misuse_test(early_finalize "rank 1 called MPI_Finalize\\(\\), but rank 0 called init_sendbuf")
misuse_test(next_overrun "Task 1 Error: empty_queue: queue_next is overrun")
misuse_test(send_overrun "Task 1 Error: empty_send: queue_send is overrun")
misuse_test(arrival_overrun "Task 1 Error: exchange_verts: queue_next is overrun")
misuse_test(buffer_overrun "Task 1 Error: empty_vid_data: the send buffer is overrun")
misuse_test(non_ghost "Task 1 Error: exchange_verts: the send queue holds 0, which is not a ghost")
graphcomm_test(correct_use PROGRAM diagnostics_misuse RANKS 1 3 ARGS none
  ENVIRONMENT GRAPHCOMM_CHECK=1)

graphcomm_program(diagnostics_mismatch SOURCES mismatch.c)
graphcomm_test(mismatch PROGRAM diagnostics_mismatch RANKS 3)

graphcomm_program(diagnostics_plans SOURCES plans.c)
graphcomm_test(plan_forms PROGRAM diagnostics_plans RANKS 3 TRANSPORTS shared messages ARGS forms
  ENVIRONMENT GRAPHCOMM_CHECK=1)
graphcomm_test(different_plans PROGRAM diagnostics_plans RANKS 2 TRANSPORTS shared messages
  ARGS stuck ENVIRONMENT GRAPHCOMM_CHECK=1 LONG)

graphcomm_program(diagnostics_profile SOURCES profile.c)
graphcomm_test(table PROGRAM diagnostics_profile RANKS 3 TRANSPORTS shared messages ARGS 1)
graphcomm_test(unwritable_trace PROGRAM diagnostics_profile RANKS 3 ARGS absent/trace.json)
graphcomm_test(trace PROGRAM diagnostics_profile RANKS 3 ARGS trace.json)
add_test(NAME diagnostics.trace_is_json
  COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/read_trace.cmake")
set_tests_properties(diagnostics.trace.np3 PROPERTIES FIXTURES_SETUP trace)
set_tests_properties(diagnostics.trace_is_json PROPERTIES FIXTURES_REQUIRED trace LABELS diagnostics)
