# The public graphs are checked with the analytics, in apps/hpcgraph/tests.
find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  graphcomm_skip(all "zlib's headers are missing")
  return()
endif()

set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/inputs")

graphcomm_program(formats_round_trip SOURCES round_trip.cpp LINK GraphComm::hpcgraph ZLIB::ZLIB)
graphcomm_test(round_trip PROGRAM formats_round_trip RANKS 1 2 7 ARGS "${inputs}")
graphcomm_test(round_trip PROGRAM formats_round_trip RANKS 3 TRANSPORTS messages mixed
  ARGS "${inputs}")

graphcomm_program(formats_listed SOURCES listed.cpp LINK GraphComm::graphcomm ZLIB::ZLIB)
graphcomm_test(listed PROGRAM formats_listed RANKS 1 2 TIMEOUT 180 ARGS "${inputs}")
graphcomm_test(listed PROGRAM formats_listed RANKS 7 TIMEOUT 180 ARGS "${inputs}" LONG)

graphcomm_program(formats_folders SOURCES folders.cpp LINK GraphComm::graphcomm ZLIB::ZLIB)
graphcomm_test(folders PROGRAM formats_folders RANKS 1 2 5)

graphcomm_program(formats_names SOURCES names.cpp LINK GraphComm::graphcomm ZLIB::ZLIB)
graphcomm_test(names PROGRAM formats_names RANKS 1 2 8)
graphcomm_test(names PROGRAM formats_names RANKS 3 TRANSPORTS mixed)

graphcomm_program(formats_messages SOURCES messages.cpp LINK GraphComm::hpcgraph ZLIB::ZLIB)
target_compile_definitions(formats_messages PRIVATE "INPUTS=\"${inputs}\"")

# The program loads the file of this name in inputs/, or else writes it first.
function(formats_refusal file ranks message)
  graphcomm_test(refuses.${file} PROGRAM formats_messages RANKS ${ranks} ARGS ${file}
    FAILS_WITH "${file}: ${message}" ${ARGN})
endfunction()

formats_refusal(two_faults.txt "1;7" "line 2001: the target id \"x\" is not a number")
formats_refusal(two_faults.txt.gz 3 "line 2001: the target id \"x\" is not a number")
formats_refusal(late_and_early.txt 2 "line 2500001: the source id \"-1\" is negative")
formats_refusal(fraction.csv 2 "line 3: the target id \"2.5\" is fractional")
formats_refusal(names.txt 2 "line 1: .*names cannot be read")
formats_refusal(overlong.txt 3 "line 2: the line is too long")
formats_refusal(huge_id.txt 3 "line 1001: id 900000000000000 is too large.*memory")
formats_refusal(empty.txt 2 "the file is empty")
formats_refusal(cut.txt.gz "1;3" "the gzip data is cut short")
formats_refusal(short.mtx 3 "line 2: the header counts 1001 entries, but the file has 1000")
formats_refusal(short.gr.gz 2 "line 1: the header counts 1001 entries, but the file has 1000")
formats_refusal(long.gr 3 "line 902: more entries than the 900")
formats_refusal(long.graph 3 "line 902: more vertex lines than the 900")
formats_refusal(adjacency.txt 2 "line 1: the rows differ in length.*GRAPHCOMM_FORMAT=adjacency")
formats_refusal(size-row.txt 3 "line 1: the first row, \"5 5 4\".*delete it")
formats_refusal(crawl.graph 2 "WebGraph.s compressed format cannot be read")
formats_refusal(cut-download.txt 3 "line 2: this comment counts 4 edges, but the file has 2")
formats_refusal(deletions.konect 1 "line 1: the graph is marked dynamic")
formats_refusal(payments.csv 1 "line 1: .*\"ts\", \"payer\", \"payee\", \"amount\".*GRAPHCOMM_COLUMNS")
formats_refusal(pajek.net 1 "Pajek")
formats_refusal(good.txt 2 "GRAPHCOMM_FORMAT is \"xml\"" ENVIRONMENT GRAPHCOMM_FORMAT=xml)

function(formats_notice file ranks message)
  graphcomm_test(notice.${file} PROGRAM formats_messages RANKS ${ranks} ARGS ${file} "${message}")
endfunction()

formats_notice(large.txt 2 "edges so far")
formats_notice(large.txt.gz 2 "edges so far")
