foreach(name user_messages fallback settings lifetime threads strangers run_ahead plans progress
    lengths)
  graphcomm_program(transport_${name} SOURCES ${name}.c
    LINK GraphComm::graphcomm pthread ${CMAKE_DL_LIBS})
endforeach()

graphcomm_test(user_messages PROGRAM transport_user_messages RANKS 1 3 TRANSPORTS shared messages)
graphcomm_test(fallback PROGRAM transport_fallback RANKS 3 TRANSPORTS shared)
graphcomm_test(settings PROGRAM transport_settings RANKS 3 TRANSPORTS shared)
graphcomm_test(lifetime PROGRAM transport_lifetime RANKS 2 TRANSPORTS shared)
graphcomm_test(threads PROGRAM transport_threads RANKS 3 TRANSPORTS shared mixed)
graphcomm_test(strangers PROGRAM transport_strangers RANKS 6 TRANSPORTS shared messages
  ENVIRONMENT FAKE_NODES=0,0,0,1,1,1 GRAPHCOMM_ROUTING=node)
graphcomm_test(lengths PROGRAM transport_lengths RANKS 3 TRANSPORTS shared messages)
graphcomm_test(progress PROGRAM transport_progress RANKS 3 TRANSPORTS shared)
graphcomm_test(run_ahead PROGRAM transport_run_ahead RANKS 3 TRANSPORTS shared messages
  ENVIRONMENT FAKE_NODES=0,0,1)
graphcomm_test(plans PROGRAM transport_plans RANKS 2 TRANSPORTS shared messages TIMEOUT 180)
