//! The native method behind `mpi.GraphComm.getDistGraphNeighbors`.
//!
//! There is no `JNI_OnLoad` here: in front of Open MPI's Java library, it would hide that one's.

mod query;

use jni::errors::{Result, ThrowRuntimeExAndDefault};
use jni::objects::{JIntArray, JObject, JThrowable, JValue};
use jni::sys::jlong;
use jni::{Env, EnvUnowned, jni_sig, jni_str};

use query::{Failure, Neighbors};

/// Returns an `mpi.DistGraphNeighbors`, or throws an `mpi.MPIException`.
///
/// # Safety
/// `comm` holds a C handle that is null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Java_mpi_GraphComm_getDistGraphNeighbors<'local>(
    mut env: EnvUnowned<'local>,
    _this: JObject<'local>,
    comm: jlong,
) -> JObject<'local> {
    // SAFETY: the caller's contract.
    let outcome = env.with_env(|env| match unsafe { query::neighbors(comm) } {
        Ok(neighbors) => to_java(env, &neighbors),
        Err(failure) => throw(env, &failure).map(|()| JObject::null()),
    });
    // An exception that is already pending, ours or the JVM's, stays as it is.
    outcome.resolve::<ThrowRuntimeExAndDefault>()
}

fn to_java<'local>(env: &mut Env<'local>, neighbors: &Neighbors) -> Result<JObject<'local>> {
    let mut arrays = Vec::new();
    for list in &neighbors.lists {
        let array = JIntArray::new(env, list.len())?;
        array.set_region(env, 0, list)?;
        arrays.push(array);
    }
    let mut arguments: Vec<_> = arrays.iter().map(JValue::from).collect();
    arguments.push(neighbors.weighted.into());
    env.new_object(jni_str!("mpi/DistGraphNeighbors"), jni_sig!("([I[I[I[IZ)V"), &arguments)
}

fn throw(env: &mut Env, failure: &Failure) -> Result<()> {
    let cause = env.new_string(&failure.cause)?;
    // An error class is also an error code.
    let arguments = [failure.class.into(), failure.class.into(), JValue::from(&cause)];
    let signature = jni_sig!("(IILjava/lang/String;)V");
    let exception = env.new_object(jni_str!("mpi/MPIException"), signature, &arguments)?;
    let exception = env.cast_local::<JThrowable>(exception)?;
    env.throw(exception)
}
