//! The kernel's side: one packet socket for all of the namespace's interfaces, and the clock.
//!
//! Frames keep their virtio header, so checksums and segmentation stay offloaded from end to end.
//! They arrive in a mapped ring because, unlike a socket's buffer, it needs no privilege to be large.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, SystemTime};
use std::{mem, ptr, slice, thread};

use crate::layout::Nanos;

const VIRTIO_HEADER: usize = 10;
/// Room in a slot for the ring's header, the link address and the virtio header.
const SLOT_HEADROOM: u32 = 128;
const BLOCK_BYTES: u32 = 1 << 20;
const IPV4: u16 = (libc::ETH_P_IP as u16).to_be();

/// A received frame, still in the ring.
pub struct Frame<'a> {
    bytes: &'a [u8],
    pub arrival: Nanos,
}

impl Frame<'_> {
    pub fn ethernet(&self) -> &[u8] {
        &self.bytes[VIRTIO_HEADER..]
    }

    /// What `Wire::send` takes.
    pub fn to_vec(&self) -> Vec<u8> {
        self.bytes.to_vec()
    }

    /// Its size once cut into TCP segments, each with its own headers, as `tc` counts it.
    pub fn wire_bytes(&self) -> u64 {
        let field =
            |at: usize| usize::from(u16::from_ne_bytes([self.bytes[at], self.bytes[at + 1]]));
        let (segment, tcp_start, ethernet) = (field(4), field(6), self.ethernet());
        let repeated = match ethernet.get(tcp_start + 12) {
            Some(data_offset) if segment > 0 => {
                let headers = tcp_start + usize::from(data_offset >> 4) * 4;
                ethernet.len().saturating_sub(headers + 1) / segment * headers
            }
            _ => 0,
        };
        (ethernet.len() + repeated) as u64
    }
}

/// The socket and its ring, which last as long as the process.
pub struct Wire {
    socket: OwnedFd,
    ring: *mut u8,
    shape: libc::tpacket_req,
    next_slot: u32,
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

fn set_option<T>(socket: &OwnedFd, option: libc::c_int, value: &T) -> io::Result<libc::c_int> {
    let (value, length) = (
        ptr::from_ref(value).cast(),
        size_of::<T>() as libc::socklen_t,
    );
    // SAFETY: the kernel reads `length` bytes, which `value` has.
    checked(unsafe {
        libc::setsockopt(socket.as_raw_fd(), libc::SOL_PACKET, option, value, length)
    })
}

impl Wire {
    pub fn open(frame_bytes: u32, ring_frames: u32) -> io::Result<Self> {
        // SAFETY: the call takes no pointer, and nothing else owns the descriptor that it returns.
        let socket = unsafe {
            OwnedFd::from_raw_fd(checked(libc::socket(
                libc::AF_PACKET,
                libc::SOCK_RAW,
                IPV4.into(),
            ))?)
        };
        let slot_bytes = (frame_bytes.min(1 << 17) + SLOT_HEADROOM).next_multiple_of(64);
        let slots_per_block = BLOCK_BYTES / slot_bytes;
        let blocks = ring_frames.div_ceil(slots_per_block).clamp(1, 256);
        let shape = libc::tpacket_req {
            tp_block_size: BLOCK_BYTES,
            tp_block_nr: blocks,
            tp_frame_size: slot_bytes,
            tp_frame_nr: blocks * slots_per_block,
        };
        set_option(&socket, libc::PACKET_VNET_HDR, &1)?;
        set_option(
            &socket,
            libc::PACKET_VERSION,
            &(libc::tpacket_versions::TPACKET_V2 as i32),
        )?;
        set_option(&socket, libc::PACKET_RX_RING, &shape)?;
        let (length, access) = (
            (blocks * BLOCK_BYTES) as usize,
            libc::PROT_READ | libc::PROT_WRITE,
        );
        // SAFETY: the kernel picks the address, so the mapping overlaps nothing.
        let ring = unsafe {
            libc::mmap(
                ptr::null_mut(),
                length,
                access,
                libc::MAP_SHARED,
                socket.as_raw_fd(),
                0,
            )
        };
        if ring == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self {
            socket,
            ring: ring.cast(),
            shape,
            next_slot: 0,
        })
    }

    /// Hands over the frames that have arrived, at most a ring's worth.
    pub fn receive(&mut self, mut take: impl FnMut(Frame)) {
        // The ring's timestamps are on the wall clock, which may step; only ages are taken from it.
        let (wall_clock, now) = (SystemTime::now(), now());
        let slot_bytes = self.shape.tp_frame_size;
        let slots_per_block = BLOCK_BYTES / slot_bytes;
        for _ in 0..self.shape.tp_frame_nr {
            let (block, place) = (
                self.next_slot / slots_per_block,
                self.next_slot % slots_per_block,
            );
            // SAFETY: the slot lies in the mapping and begins with its aligned status word.
            let (slot, status) = unsafe {
                let slot = self
                    .ring
                    .add((block * BLOCK_BYTES + place * slot_bytes) as usize);
                (slot, AtomicU32::from_ptr(slot.cast()))
            };
            if status.load(Ordering::Acquire) & libc::TP_STATUS_USER == 0 {
                return;
            }
            // SAFETY: the kernel leaves the slot alone until its status is reset below.
            let (header, slot) = unsafe {
                (
                    slot.cast::<libc::tpacket2_hdr>().read(),
                    slice::from_raw_parts(slot, slot_bytes as usize),
                )
            };
            let start = usize::from(header.tp_mac);
            if let Some(bytes) = slot.get(start - VIRTIO_HEADER..start + header.tp_len as usize) {
                let stamp =
                    SystemTime::UNIX_EPOCH + Duration::new(header.tp_sec.into(), header.tp_nsec);
                let arrival = match wall_clock.duration_since(stamp) {
                    Ok(age) => now.saturating_sub(age.as_nanos() as Nanos),
                    Err(_) => self::now(),
                };
                take(Frame { bytes, arrival });
            }
            status.store(libc::TP_STATUS_KERNEL, Ordering::Release);
            self.next_slot = (self.next_slot + 1) % self.shape.tp_frame_nr;
        }
    }

    /// A link that is down or overrun loses the frame, as a real one would.
    pub fn send(&self, interface: i32, frame: &[u8]) -> io::Result<()> {
        // SAFETY: the address is plain integers.
        let blank: libc::sockaddr_ll = unsafe { mem::zeroed() };
        let family = libc::AF_PACKET as u16;
        let address = libc::sockaddr_ll {
            sll_family: family,
            sll_protocol: IPV4,
            sll_ifindex: interface,
            ..blank
        };
        // SAFETY: both pointers come with the lengths of what they point to.
        let sent = unsafe {
            let (to, to_length) = (
                ptr::from_ref(&address).cast(),
                size_of_val(&address) as libc::socklen_t,
            );
            libc::sendto(
                self.socket.as_raw_fd(),
                frame.as_ptr().cast(),
                frame.len(),
                0,
                to,
                to_length,
            )
        };
        checked(sent as libc::c_int)
            .map(drop)
            .or_else(|error| match error.raw_os_error() {
                Some(libc::ENOBUFS | libc::ENETDOWN | libc::ENXIO) => Ok(()),
                _ => Err(error),
            })
    }

    /// Returns when a frame has arrived or at the deadline, or early on a signal.
    pub fn wait_for_frame(&self, deadline: Option<Nanos>) {
        let mut poll = libc::pollfd {
            fd: self.socket.as_raw_fd(),
            events: libc::POLLIN,
            revents: 0,
        };
        let timeout = deadline.map(|deadline| {
            let left = Duration::from_nanos(deadline.saturating_sub(now()));
            libc::timespec {
                tv_sec: left.as_secs() as _,
                tv_nsec: left.subsec_nanos().into(),
            }
        });
        let timeout = timeout.as_ref().map_or(ptr::null(), ptr::from_ref);
        // SAFETY: there is one descriptor, and the timeout and the mask may be null.
        unsafe { libc::ppoll(&mut poll, 1, timeout, ptr::null()) };
    }
}

pub fn now() -> Nanos {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is writable, and this clock always exists.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as Nanos * 1_000_000_000 + time.tv_nsec as Nanos
}

pub fn sleep_until(deadline: Nanos) {
    thread::sleep(Duration::from_nanos(deadline.saturating_sub(now())));
}

/// Asks that busy parties do not delay this thread's turns, and names what was granted.
pub fn wake_promptly() -> &'static str {
    let request = |policy: libc::c_int, sched_priority, sched_runtime| {
        // SAFETY: the attributes are plain integers, and state their own size.
        unsafe {
            let attributes = libc::sched_attr {
                size: size_of::<libc::sched_attr>() as u32,
                sched_policy: policy as u32,
                sched_nice: libc::getpriority(libc::PRIO_PROCESS, 0),
                sched_priority,
                sched_runtime,
                ..mem::zeroed()
            };
            libc::syscall(libc::SYS_sched_setattr, 0, &attributes, 0) == 0
        }
    };
    if request(libc::SCHED_FIFO, 1, 0) {
        return "real-time";
    }
    // Since Linux 6.12, a thread with a short time slice preempts others when it wakes.
    request(libc::SCHED_OTHER, 0, 100_000);
    // SAFETY: the call takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_TIMERSLACK, 1 as libc::c_ulong) };
    "ordinary"
}
