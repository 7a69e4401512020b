graphcomm_program(collectives_checks
  SOURCES main.c fronts.c cases.c mistakes.c operations.c layouts.c properties.c repeats.c)
graphcomm_test(checks PROGRAM collectives_checks RANKS 1 2 3 4 5 6 7 8 9)
graphcomm_test(checks PROGRAM collectives_checks RANKS 2 3 6 7 TRANSPORTS messages)
graphcomm_test(checks PROGRAM collectives_checks RANKS 5 9 TRANSPORTS mixed
  ENVIRONMENT GRAPHCOMM_TEST_MESSAGE_LIMIT=50000)

graphcomm_program(collectives_order SOURCES order.c)
graphcomm_test(order PROGRAM collectives_order RANKS 8 TRANSPORTS messages)

find_package(Boost QUIET CONFIG)
if(Boost_FOUND)
  graphcomm_program(collectives_builders SOURCES builders.cpp LINK GraphComm::graphcomm Boost::boost)
  target_include_directories(collectives_builders PRIVATE "${GraphComm_INCLUDE_DIR}/graphcomm/mpib")
  if(Boost_VERSION VERSION_GREATER 1.74)
    # Later releases of Boost drop C++11.
    target_compile_features(collectives_builders PRIVATE cxx_std_14)
  endif()
  # Under the sanitizers, gcc 12 gives this warning falsely inside Boost.
  target_compile_options(collectives_builders PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  graphcomm_test(builders PROGRAM collectives_builders RANKS 1 2 7)
else()
  graphcomm_skip(builders "Boost is missing")
endif()

graphcomm_program(collectives_large SOURCES large.c)
graphcomm_test(large PROGRAM collectives_large RANKS 2 TRANSPORTS shared messages TIMEOUT 300 LONG)
