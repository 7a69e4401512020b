# Builds and installs graphcomm-analytics.

file(GLOB sources CONFIGURE_DEPENDS apps/analytics/*.c)
add_executable(graphcomm_analytics ${sources})
graphcomm_compile_settings(graphcomm_analytics)
target_link_libraries(graphcomm_analytics PRIVATE GraphComm::graphcomm m)
# It finds the library that it was installed with, wherever the two are moved.
target_link_options(graphcomm_analytics PRIVATE LINKER:--disable-new-dtags,--as-needed)
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(graphcomm_analytics PROPERTIES OUTPUT_NAME graphcomm-analytics
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${libraries};${GRAPHCOMM_MPI_RPATH}")
install(TARGETS graphcomm_analytics)
