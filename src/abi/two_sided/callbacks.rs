//! The forms that call back once for each target and once for each arrival.

use std::ffi::{c_int, c_void};

use super::options::{Output, Vouched, clear};
use super::records::{RecordArguments, Results};
use crate::abi::pointers::{count, output};
use crate::comm::Context;
use crate::error::{Class, Result, ensure};
use crate::memory;
use crate::mpi::{MPI_Comm, MPI_Request, SUCCESS, Tag, UserRequests};
use crate::two_sided::Named;
use crate::two_sided::payloads;
use crate::two_sided::records::{self, Outgoing};

/// Starts the messages for `toranks[index]`, which is `rank`; `record` is its part of `todata`.
/// It may use `ntags` `tags` on `comm`, and fill as many `requests`, which start out null.
/// It returns 0 for success.
pub type graphcomm_two_sided_send = Option<
    unsafe extern "C" fn(
        comm: MPI_Comm,
        tags: *const c_int,
        index: c_int,
        rank: c_int,
        record: *mut c_void,
        requests: *mut MPI_Request,
        state: *mut c_void,
    ) -> c_int,
>;

/// Starts the receives for a `record` that came from `rank`, in its place in `fromdata`.
/// The rest is as for `graphcomm_two_sided_send`.
pub type graphcomm_two_sided_receive = Option<
    unsafe extern "C" fn(
        comm: MPI_Comm,
        tags: *const c_int,
        rank: c_int,
        record: *mut c_void,
        requests: *mut MPI_Request,
        state: *mut c_void,
    ) -> c_int,
>;

/// Each unsafe method has the same contract: this and the `Arguments` are as
/// `graphcomm_build_two_sided_requests` asks.
pub(super) struct Callbacks {
    pub ntags: c_int,
    pub send: graphcomm_two_sided_send,
    pub receive: graphcomm_two_sided_receive,
    pub state: *mut c_void,
    /// Where the requests of the sends and of the receives go. Without this we complete them.
    pub outputs: Option<[*mut *mut MPI_Request; 2]>,
}

/// What the callbacks of one call work with.
struct Session<'a> {
    context: &'a Context,
    tags: Vec<Tag>,
    sends: UserRequests,
    receives: UserRequests,
}

impl Callbacks {
    pub unsafe fn build(&self, name: &'static str, arguments: &RecordArguments) -> c_int {
        // SAFETY: the type's contract.
        let code = unsafe {
            arguments.run(name, |comm, context, options, outgoing| {
                let _unshared = context.unshare(&comm)?;
                let algorithm = options.discovery(&context, &comm)?;
                self.exchange(&context, algorithm, arguments, options, outgoing)
            })
        };
        if code != SUCCESS {
            // SAFETY: the type's contract.
            self.outputs.into_iter().flatten().for_each(|place| unsafe { clear(place) });
        }
        code
    }

    unsafe fn check(&self, context: &Context) -> Result<()> {
        let (ntags, most) =
            (count("ntags", self.ntags)?, context.unshared().tag_supply.lock().most_lent());
        ensure!(ntags <= most, Count, "ntags is {ntags}, but this MPI allows only {most}");
        for (name, place) in
            ["toreqs", "fromreqs"].into_iter().zip(self.outputs.into_iter().flatten())
        {
            // SAFETY: the type's contract.
            unsafe { output(name, place) }?;
        }
        Ok(())
    }

    unsafe fn exchange(
        &self,
        context: &Context,
        algorithm: Option<Named>,
        arguments: &RecordArguments,
        options: &Vouched,
        outgoing: Result<&Outgoing>,
    ) -> Result<()> {
        // SAFETY: the type's contract.
        let (outgoing, ntags) = (unsafe { self.check(context) }.and(outgoing), self.ntags as usize);
        let incoming = records::exchange(context, algorithm, ntags, outgoing.clone())?;
        let (outgoing, lent) = (outgoing?, context.unshared().tag_supply.lock().lend(ntags));
        let (tags, sends, receives) = Default::default();
        let mut round = Session { context, tags, sends, receives };

        // Nothing may return early from here to the agreement, and the results outlive the requests.
        let results = memory::reserve(&mut round.tags, ntags).and_then(|()| {
            round.tags.extend(lent);
            Results::new(context, options, outgoing.shape, incoming?)
        });
        let kept = results.as_ref().map_err(Clone::clone).and_then(|results| {
            // SAFETY: the type's contract.
            unsafe { self.call_all(&mut round, arguments.todata, outgoing, results) }?;
            self.outputs.map(|_| round.keep_requests(options)).transpose()
        });
        let outcome = kept.as_ref().map(drop).map_err(Clone::clone);
        payloads::agree(context, &round.tags, [&mut round.sends, &mut round.receives], outcome)?;

        match self.outputs.zip(kept?) {
            // SAFETY: the type's contract.
            Some(([to, from], [sends, receives])) => unsafe {
                sends.hand_over(to);
                receives.hand_over(from);
            },
            None => payloads::wait(context, [&mut round.sends, &mut round.receives])?,
        }
        // SAFETY: the type's contract.
        unsafe { arguments.hand_over(results?) };
        Ok(())
    }

    /// Stops at the first callback that fails.
    unsafe fn call_all(
        &self,
        round: &mut Session,
        todata: *const c_void,
        outgoing: &Outgoing,
        results: &Results,
    ) -> Result<()> {
        let (comm, tags, ntags) =
            (round.context.unshared().comm.raw(), round.tags.as_ptr(), round.tags.len());
        let stride = outgoing.shape.stride();
        round.sends = UserRequests::nulls(outgoing.targets.len() * ntags)?;
        round.receives = UserRequests::nulls(results.len * ntags)?;
        if let Some(send) = self.send {
            for (index, &rank) in outgoing.targets.iter().enumerate() {
                let record = todata.cast_mut().wrapping_byte_add(index * stride);
                let requests = round.sends.as_mut_ptr().wrapping_add(index * ntags);
                // SAFETY: each pointer has what the callback's type says.
                let code =
                    unsafe { send(comm, tags, index as c_int, rank, record, requests, self.state) };
                require_success("send", rank, code)?;
            }
        }
        if let Some(receive) = self.receive {
            for index in 0..results.len {
                let record = results.records.start().wrapping_add(index * stride).cast();
                let requests = round.receives.as_mut_ptr().wrapping_add(index * ntags);
                // SAFETY: there is a source for each record; the rest is as above.
                unsafe {
                    let rank = *results.sources.start().add(index);
                    require_success(
                        "receive",
                        rank,
                        receive(comm, tags, rank, record, requests, self.state),
                    )?;
                }
            }
        }
        Ok(())
    }
}

fn require_success(callback: &str, peer: c_int, code: c_int) -> Result<()> {
    if code == SUCCESS {
        return Ok(());
    }
    Err(Class::Code(code)
        .because(format!("the {callback} callback for rank {peer} returned {code}")))
}

impl Session<'_> {
    /// Copies, so that we can still give the requests up if another rank has failed.
    fn keep_requests<'o>(&self, options: &'o Vouched) -> Result<[Output<'o, MPI_Request>; 2]> {
        let keep = |requests: &UserRequests| {
            options.block(memory::collect(requests.handles().iter().copied())?)
        };
        Ok([keep(&self.sends)?, keep(&self.receives)?])
    }
}
