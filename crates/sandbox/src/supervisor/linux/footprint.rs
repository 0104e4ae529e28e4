//! Keeps the supervisor small.
//!
//! The kernel starts a program's peak-memory figure at the peak of the process that it came from.
//! Most of a supervisor's size is the judge's code, mapped in on the way and rarely needed again.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::time::{Duration, Instant};

/// A fault maps a whole cached folio, up to 2 MiB, unless the folio crosses the edge of a mapping.
/// So the mappings are cut into pieces of this size.
const PIECE: usize = 32 * 1024;
/// A run this quick was never sampled, and so used only code that the next one needs too.
const QUICK: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Footprint {
    starts: u64,
    last_start: Option<Instant>,
}

impl Footprint {
    /// Notes that unusual code has run.
    pub fn grew(&mut self) {
        self.last_start = None;
    }

    /// To be called just before a program starts.
    pub fn trim(&mut self) {
        self.starts += 1;
        let was_quick = self.last_start.is_some_and(|last| last.elapsed() < QUICK);
        // Cutting takes a moment, which a supervisor with only one job is spared.
        if self.starts == 2 {
            for Range { start, end } in read_only_segments() {
                (start..end)
                    .step_by(2 * PIECE)
                    .for_each(|piece| advise(piece..end.min(piece + PIECE), libc::MADV_DONTDUMP));
            }
        }
        if self.starts == 2 || !was_quick {
            read_only_segments()
                .into_iter()
                .for_each(|segment| advise(segment, libc::MADV_DONTNEED));
            // This restarts the peak. Without /proc, the smallest figures are a few MiB too high.
            let _ = std::fs::write("/proc/self/clear_refs", "5");
        }
        self.last_start = Some(Instant::now());
    }
}

fn advise(pages: Range<usize>, advice: c_int) {
    // SAFETY: these are whole pages of a segment that is never written, so even dropping them only
    // means that they are read from the file again.
    unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), advice) };
}

/// The code and constants of the executable and its libraries.
fn read_only_segments() -> Vec<Range<usize>> {
    unsafe extern "C" fn collect(
        object: *mut libc::dl_phdr_info,
        _: usize,
        found: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid description of an object, and the list given below.
        let (object, found) = unsafe { (&*object, &mut *found.cast::<Vec<Range<usize>>>()) };
        // SAFETY: the description says where the object's headers are, and how many.
        let headers =
            unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        let page = rustix::param::page_size();
        for header in headers
            .iter()
            .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0)
        {
            let start = (object.dlpi_addr + header.p_vaddr) as usize;
            found.push(
                start.next_multiple_of(page)..(start + header.p_filesz as usize) / page * page,
            );
        }
        0
    }
    let mut found: Vec<Range<usize>> = Vec::new();
    // SAFETY: the callback has the right signature, and the list outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(collect), (&raw mut found).cast()) };
    found
}
