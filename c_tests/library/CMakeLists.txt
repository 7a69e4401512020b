graphcomm_program(library_version SOURCES version.c)
graphcomm_test(version PROGRAM library_version RANKS 1 ARGS ${GraphComm_VERSION})
