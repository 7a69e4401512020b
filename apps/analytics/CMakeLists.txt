# The library's own build installs the command, by cmake/Command.cmake. This folder tests that copy.
find_program(GRAPHCOMM_ANALYTICS graphcomm-analytics NO_DEFAULT_PATH REQUIRED
  PATHS "${GraphComm_DATA_DIR}/../../bin")

graphcomm_program(analytics_options SOURCES tests/options.c options.c)
graphcomm_test(options PROGRAM analytics_options RANKS 1)

graphcomm_launch_command(command 3 "${GRAPHCOMM_ANALYTICS}" "LD_PRELOAD=${graphcomm_preload}")
add_test(NAME analytics.command COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/tests/command.sh" ${command})
math(EXPR timeout "60 * ${GRAPHCOMM_TIMEOUT_FACTOR}")
set_tests_properties(analytics.command PROPERTIES LABELS analytics TIMEOUT ${timeout}
  ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT}")
