// Stands in for Open MPI's libmpi_java: it starts MPI and makes communicators, and it has a
// getDistGraphNeighbors of its own, which the adapter must win against.
#include <jni.h>

#include "../topologies.h"

#define UNUSED __attribute__((unused))
#define NATIVE(name, ...) Java_Queries_##name(UNUSED JNIEnv *env, UNUSED jclass type, ##__VA_ARGS__)

jint NATIVE(start) {
  MPI_Init(NULL, NULL);
  return check_rank();
}

void NATIVE(finish) { MPI_Finalize(); }

jlong NATIVE(world) { return (jlong)MPI_COMM_WORLD; }
jlong NATIVE(none) { return (jlong)MPI_COMM_NULL; }
jlong NATIVE(ring) { return (jlong)ring(3); }
jlong NATIVE(triangle) { return (jlong)weighted_triangle(); }
jlong NATIVE(pair) { return (jlong)unweighted_pair(); }

jlong NATIVE(duplicate, jlong comm) {
  MPI_Comm copy;
  MPI_Comm_dup((MPI_Comm)comm, &copy);
  return (jlong)copy;
}

jint NATIVE(commError) { return MPI_ERR_COMM; }
jint NATIVE(topologyError) { return MPI_ERR_TOPOLOGY; }

jobject Java_mpi_GraphComm_getDistGraphNeighbors(JNIEnv *env, UNUSED jobject self,
                                                 UNUSED jlong comm) {
  (*env)->FatalError(env, "the call did not go through graphcomm");
  return NULL;
}
