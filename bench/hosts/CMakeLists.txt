# `make bench-hosts` starts this program through cluster/hosts, so it is no benchmark of `make bench`.
graphcomm_program(hosts_calls SOURCES calls.c)
