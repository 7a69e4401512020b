# Seeded traffic on every route is the trial "streams" of ../routes.
graphcomm_program(streams_rules SOURCES rules.c)
graphcomm_test(rules PROGRAM streams_rules RANKS 1)
graphcomm_test(rules PROGRAM streams_rules RANKS 5 TRANSPORTS mixed)
graphcomm_test(checked PROGRAM streams_rules RANKS 3 ENVIRONMENT GRAPHCOMM_CHECK=1)

graphcomm_program(streams_flood SOURCES flood.c)
graphcomm_test(flood PROGRAM streams_flood RANKS 7 TRANSPORTS shared_node messages_node ARGS 160)
# These rings are shorter than a bundle. Over UCX, MPICH alone needs 4 MiB a rank to start.
if(GraphComm_MPI STREQUAL "Open MPI")
  graphcomm_test(small_rings PROGRAM streams_flood RANKS 7 ARGS 32 DEV_SHM 24m)
endif()
graphcomm_test(long_flood PROGRAM streams_flood RANKS 7
  TRANSPORTS shared messages ${GRAPHCOMM_EVERY_ROUTE} ARGS 4096 TIMEOUT 600 LONG)

graphcomm_program(streams_aml SOURCES aml.c)
graphcomm_program(streams_aml_relinked SOURCES aml.c)
target_compile_definitions(streams_aml_relinked PRIVATE OWN_PROTOTYPES)
graphcomm_test(aml PROGRAM streams_aml RANKS 5 TRANSPORTS mixed)
graphcomm_test(aml_relinked PROGRAM streams_aml_relinked RANKS 1 3)
graphcomm_test(aml_without_handler PROGRAM streams_aml RANKS 2 ARGS unregistered
  FAILS_WITH "rank 0 sent a message with id 8, which has no handler")
