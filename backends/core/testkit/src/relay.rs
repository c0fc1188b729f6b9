//! Links between threads, with an optional man in the middle.

use std::io::{BufReader, Write};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread;

use weir_party::channel::{Incoming, Link, Message};

/// Where a relayed message goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Envelope {
    /// Its sender.
    pub from: usize,
    /// Its receiver.
    pub to: usize,
    /// How many protocol messages went that way before it.
    pub index: usize,
}

pub type Tamper = Arc<dyn Fn(Envelope, &mut Vec<u8>) + Send + Sync>;

type Pipe = (Box<dyn Write + Send>, Incoming);

/// Each party's links, in the order of its peers.
pub fn links(parties: usize, tamper: Option<&Tamper>) -> Vec<Vec<Link>> {
    let mut links: Vec<Vec<Link>> = (0..parties).map(|_| Vec::new()).collect();
    for low in 0..parties {
        for high in low + 1..parties {
            let (low_out, high_in) = one_way(low, high, tamper);
            let (high_out, low_in) = one_way(high, low, tamper);
            links[low].push(Link {
                outgoing: low_out,
                incoming: low_in,
            });
            links[high].push(Link {
                outgoing: high_out,
                incoming: high_in,
            });
        }
    }
    links
}

fn one_way(from: usize, to: usize, tamper: Option<&Tamper>) -> Pipe {
    let Some(tamper) = tamper.cloned() else {
        return pipe();
    };
    let ((outgoing, mut intercepted), (mut forwarded, incoming)) = (pipe(), pipe());
    thread::spawn(move || {
        let mut index = 0;
        while let Ok(mut message) = Message::read(&mut intercepted.stream) {
            // Only the barrier's messages have no depth.
            if message.header.depth > 0 {
                tamper(Envelope { from, to, index }, &mut message.payload);
                index += 1;
            }
            if message
                .header
                .write(&message.payload, &mut forwarded)
                .is_err()
            {
                break;
            }
        }
    });
    (outgoing, incoming)
}

fn pipe() -> Pipe {
    let (writer, reader) = UnixStream::pair().expect("no socket pair");
    let options = reader.try_clone().expect("no descriptor");
    let incoming = Incoming {
        stream: Box::new(BufReader::with_capacity(1 << 16, reader)),
        set_timeout: Box::new(move |timeout| options.set_read_timeout(timeout)),
    };
    (Box::new(writer), incoming)
}
