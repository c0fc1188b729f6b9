//! A party as a process under the backend contract: a job in, events and share files out.

mod connect;
mod events;
mod job;
mod npy;
mod tls;
mod trace_file;

use std::process::ExitCode;
use std::sync::Arc;

use self::events::Event;
use self::job::Job;
use self::npy::NpyFolder;
use self::trace_file::TraceFile;
use crate::{Error, Figures, Keys, Outcome, Party, Result, Setting, TraceSink, cpu};

/// Huge pages cost a party some 6 MB for each peer, which a crowd on one machine cannot spare.
const MOST_PARTIES_WITH_HUGE_PAGES: usize = 7;

/// Reads the job from standard input, and runs `protocol(name, keys, party)` on it.
pub fn serve(protocol: impl FnOnce(&str, &Keys, &Party) -> Result<Outcome>) -> ExitCode {
    // A core file would hold keys and shares. Lowering a limit cannot fail.
    let no_core = rustix::process::Rlimit {
        current: Some(0),
        maximum: Some(0),
    };
    let _ = rustix::process::setrlimit(rustix::process::Resource::Core, no_core);

    let (event, status) = match run(protocol) {
        Ok((outcome, figures)) => (Event::result(outcome, figures), ExitCode::SUCCESS),
        Err(Error::Unsupported(reason)) => (Event::Unsupported { reason }, ExitCode::SUCCESS),
        Err(error) => (Event::error(&error), ExitCode::FAILURE),
    };
    event.print();
    status
}

fn run(
    protocol: impl FnOnce(&str, &Keys, &Party) -> Result<Outcome>,
) -> Result<(Outcome, Figures)> {
    cpu::limit()?;
    let job = Job::read(std::io::stdin().lock())?;
    if job.peers.len() > MOST_PARTIES_WITH_HUGE_PAGES {
        rustix::thread::disable_transparent_huge_pages(true)
            .map_err(|cause| Error::io("turn huge pages off")(cause.into()))?;
    }
    let shares = Arc::new(NpyFolder::new(job.output.clone()));
    let trace = job.trace.as_deref().map(TraceFile::create).transpose()?;
    let trace = trace.map(Arc::new);
    let setting = Setting {
        id: job.party,
        threads: job.threads()?,
        timeout: job.timeout,
        shares: shares.clone(),
        trace: trace.clone().map(|file| file as Arc<dyn TraceSink>),
        announce: |phase| Event::Phase { phase }.print(),
    };
    let links = connect::connect(&job)?;
    let work = |party: &Party| protocol(&job.protocol, &job.keys, party);
    let (outcome, figures) = Party::run(setting, links, work)?;
    trace.map_or(Ok(()), |file| file.finish())?;
    shares
        .release()
        .map_err(Error::io("finish the share files"))?;
    Ok((outcome.with_parameter("simd", cpu::level().name()), figures))
}
