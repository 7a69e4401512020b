# Builds each adapters/<name>/ that is switched on and finds its toolchain.
# Sets GraphComm_ADAPTERS to their names.

# Says why the current adapter is not built, as a warning if it was asked for by name.
# Follow it with return().
function(graphcomm_leave_out_adapter reason)
  set(level STATUS)
  if(${switch})
    set(level WARNING)
  endif()
  message(${level} "graphcomm: leaving out the ${GRAPHCOMM_ADAPTER} adapter: ${reason}")
endfunction()

# Otherwise another graphcomm in LD_LIBRARY_PATH would win over the one beside the adapter.
set(graphcomm_own_folder_first -Wl,--disable-new-dtags)

# Stages a shared library of C sources, which finds the others in its own folder.
function(graphcomm_adapter_settings target)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions ${graphcomm_own_folder_first})
  set_target_properties(${target} PROPERTIES
    SOVERSION ${GRAPHCOMM_SOVERSION} LIBRARY_OUTPUT_DIRECTORY "$<1:${GRAPHCOMM_STAGE}>"
    DEBUG_POSTFIX "" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;${GRAPHCOMM_MPI_RPATH}")
endfunction()

# graphcomm_adapter(DESCRIPTION <text>
#                   PACKAGE <cargo package> [ENVIRONMENT <NAME=value>...] | SOURCES <file>... [STANDALONE]
#                   [LINK <library file or linker flag>...]
#                   [PKG_CONFIG_REQUIRES <package>...] [CFLAGS <flag for pkg-config>...])
#
# Makes libgraphcomm_<name>.so.1, GraphComm::<name> and graphcomm-<name>.pc. A package's cdylib must
# be called graphcomm_<name>. The library is linked to graphcomm's, and finds it in its own folder.
# Its build target is graphcomm_<name>. A STANDALONE one is linked to neither graphcomm nor MPI.
function(graphcomm_adapter)
  cmake_parse_arguments(PARSE_ARGV 0 arg "STANDALONE" "DESCRIPTION;PACKAGE"
    "ENVIRONMENT;SOURCES;LINK;PKG_CONFIG_REQUIRES;CFLAGS")
  set(target graphcomm_${GRAPHCOMM_ADAPTER})
  set(soname lib${target}.so.${GRAPHCOMM_SOVERSION})
  set(core "${GRAPHCOMM_STAGE}/${GRAPHCOMM_SONAME}")
  if(arg_PACKAGE)
    graphcomm_cargo_library(${target} PACKAGE ${arg_PACKAGE} LIBRARY ${target}
      ENVIRONMENT ${arg_ENVIRONMENT}
      LINK_OPTIONS "${core}" ${arg_LINK} ${MPI_C_LIBRARIES} "-Wl,-rpath,$ORIGIN"
        ${graphcomm_own_folder_first})
    file(CREATE_LINK ${soname} "${GRAPHCOMM_STAGE}/lib${target}.so" SYMBOLIC)
  else()
    add_library(${target} SHARED ${arg_SOURCES})
    graphcomm_adapter_settings(${target})
    if(arg_STANDALONE)
      target_include_directories(${target} PRIVATE ${GRAPHCOMM_INCLUDES})
      target_compile_options(${target} PRIVATE -Wall -Wextra)
    else()
      graphcomm_compile_settings(${target})
      target_link_libraries(${target} PRIVATE GraphComm::graphcomm)
    endif()
    target_link_libraries(${target} PRIVATE ${arg_LINK})
  endif()
  add_dependencies(${target} graphcomm_cargo)

  graphcomm_import_adapter(GLOBAL "${GRAPHCOMM_STAGE}" ${GRAPHCOMM_ADAPTER} ${soname})
  add_dependencies(GraphComm::${GRAPHCOMM_ADAPTER} ${target})
  install(PROGRAMS "${GRAPHCOMM_STAGE}/${soname}" "${GRAPHCOMM_STAGE}/lib${target}.so" TYPE LIB)
  graphcomm_pkg_config(graphcomm-${GRAPHCOMM_ADAPTER} DESCRIPTION "${arg_DESCRIPTION}"
    LIBS -Wl,--push-state,--no-as-needed,-l${target},--pop-state
    CFLAGS ${arg_CFLAGS} REQUIRES graphcomm ${arg_PKG_CONFIG_REQUIRES})
endfunction()

# A project that fetches graphcomm pays only for the adapters that it asks for.
option(GRAPHCOMM_ADAPTERS "The default of each GRAPHCOMM_ADAPTER_<NAME>" ${GRAPHCOMM_TOP_LEVEL})
option(GRAPHCOMM_ADAPTER_PMPI "Build libgraphcomm_pmpi, which needs no further toolchain" ON)

set(GraphComm_ADAPTERS "")
file(GLOB adapters CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/adapters"
  adapters/*/CMakeLists.txt)
list(TRANSFORM adapters REPLACE "/CMakeLists.txt$" "")
foreach(GRAPHCOMM_ADAPTER IN LISTS adapters)
  string(TOUPPER GRAPHCOMM_ADAPTER_${GRAPHCOMM_ADAPTER} switch)
  if(${switch} OR (GRAPHCOMM_ADAPTERS AND NOT DEFINED ${switch}))
    add_subdirectory(adapters/${GRAPHCOMM_ADAPTER})
  else()
    graphcomm_leave_out_adapter("switched off (-D${switch}=ON builds it)")
  endif()
  if(TARGET GraphComm::${GRAPHCOMM_ADAPTER})
    list(APPEND GraphComm_ADAPTERS ${GRAPHCOMM_ADAPTER})
  endif()
endforeach()
