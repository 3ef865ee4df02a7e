//! Zip members, read in place. The `zip` crate reads the directory; the data goes through our own
//! decoder, which keeps what comes before any damage.

use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use byteorder::{ByteOrder, LE};

use super::unpack::{Codec, Meter, Stream, Unpacker};
use super::walk::is_clutter;
use super::{Cursor, Fault, Origin, Source};
use crate::finding::{Finding, FindingKind};
use crate::message::msg;

const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
const DIRECTORY_SIGNATURE: &[u8] = b"PK\x01\x02";
const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";
const LOCAL_HEADER: usize = 30;

pub struct Member {
    pub archive: Arc<Source>,
    /// Where its local header starts.
    pub header: u64,
    pub codec: Option<Codec>,
    pub stored_size: u64,
    pub size: u64,
    crc: u32,
    data: OnceLock<u64>,
}

/// A member as the directory or its local header lists it.
struct Listed {
    name: Vec<u8>,
    header: u64,
    method: u16,
    encrypted: bool,
    stored_size: u64,
    size: u64,
    crc: u32,
}

impl Member {
    fn data_start(&self) -> Result<u64, Fault> {
        if let Some(start) = self.data.get() {
            return Ok(*start);
        }
        let mut header = [0; LOCAL_HEADER];
        self.archive.read_unverified(self.header, &mut header)?;
        if !header.starts_with(LOCAL_SIGNATURE) {
            return Err(Fault::Other(msg!("Its header in the zip is damaged. Download the zip again.")));
        }
        Ok(*self.data.get_or_init(|| self.header + local_header_size(&header)))
    }

    pub fn read_stored(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        let wanted = self.stored_size.saturating_sub(offset).min(buffer.len() as u64) as usize;
        self.archive.read_unverified(self.data_start()?.saturating_add(offset), &mut buffer[..wanted])
    }

    pub fn stream(&self, meter: &Meter) -> Result<Stream, Fault> {
        let start = self.data_start()?;
        let end = start.saturating_add(self.stored_size);
        let mut stream = meter.counting(Cursor::new(&self.archive, start, end));
        if let Some(codec) = self.codec {
            stream = Box::new(Unpacker::new(stream, codec, meter));
        }
        let all_stored = self.stored_size == 0 || self.archive.read_unverified(end - 1, &mut [0])? == 1;
        Ok(Box::new(Checked { stream: flate2::CrcReader::new(stream), crc: self.crc, all_stored }))
    }
}

/// Compares the CRC at the end of a member.
struct Checked {
    stream: flate2::CrcReader<Stream>,
    crc: u32,
    all_stored: bool,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = match self.stream.read(buffer).map_err(Fault::from) {
            Ok(0) if !self.all_stored => Fault::Cut,
            Ok(0) if self.stream.crc().sum() != self.crc => Fault::Checksum,
            Ok(count) => return Ok(count),
            // With nothing missing, a stream that wants more has been misread.
            Err(Fault::Cut) if self.all_stored => Fault::Corrupt,
            Err(fault) => fault,
        };
        Err(fault.into())
    }
}

impl Source {
    pub fn is_zip(head: &[u8]) -> bool {
        head.starts_with(LOCAL_SIGNATURE) || head.starts_with(b"PK\x05\x06")
    }

    /// Whether it ends as a zip does, whatever has become of its start.
    pub fn has_zip_directory(self: &Arc<Self>) -> bool {
        self.measure().is_ok_and(|size| read_directory(self, size).is_some())
    }

    /// The members of this zip in name order, with a finding for whatever cannot be reached.
    pub fn zip_members(self: &Arc<Self>, findings: &mut Vec<Finding>) -> Vec<Arc<Self>> {
        let size = match self.measure() {
            Ok(size) => size,
            Err(fault) => {
                findings.push(Finding::new(fault.kind(), &self.path, fault.message()));
                return Vec::new();
            }
        };
        let mut listed = read_directory(self, size).unwrap_or_else(|| {
            let message = msg!(
                "The zip's directory is missing or damaged, so members may be missing. Download it again."
            );
            findings.push(Finding::new(FindingKind::Truncated, &self.path, message));
            read_local_headers(self)
        });
        // Members that share their bytes multiply them without limit.
        listed.sort_by_key(|member| member.header);
        let claimed = listed.len();
        listed.dedup_by(|later, earlier| {
            later.header - earlier.header < LOCAL_HEADER as u64 + earlier.stored_size / 2
        });
        if listed.len() < claimed {
            findings.push(Finding::unreadable(
                &self.path,
                msg!("{0} members overlap others and were not read.", claimed - listed.len()),
            ));
        }
        let mut members: Vec<_> =
            listed.into_iter().filter_map(|listed| self.member(listed, findings)).collect();
        members.sort_by(|a, b| super::walk::natural_order(&a.path, &b.path));
        members
    }

    fn member(self: &Arc<Self>, listed: Listed, findings: &mut Vec<Finding>) -> Option<Arc<Self>> {
        // Windows writes names in the system's code page, which for this data is GBK.
        let name = String::from_utf8(listed.name).unwrap_or_else(|raw| {
            encoding_rs::GBK.decode_without_bom_handling(raw.as_bytes()).0.into_owned()
        });
        let steps = || name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
        if name.ends_with(['/', '\\']) || steps().any(is_clutter) {
            return None;
        }
        let mut path = self.path.clone().into_os_string();
        steps().for_each(|step| path.extend(["/".as_ref(), step.as_ref()]));
        let path = PathBuf::from(path);
        let codec = match (listed.encrypted, listed.method) {
            (false, 0) => None,
            (false, 8) => Some(Codec::Deflate),
            (false, 9) => Some(Codec::Deflate64),
            _ => {
                let message =
                    msg!("It is encrypted, or packed by a method other than deflate. Unpack the zip first.");
                findings.push(Finding::unreadable(&path, message));
                return None;
            }
        };
        let Listed { header, stored_size, size, crc, .. } = listed;
        let member =
            Member { archive: self.clone(), header, codec, stored_size, size, crc, data: OnceLock::new() };
        Some(Self::new(path, &self.root, Origin::Member(member)))
    }

    /// The exact size, which for a packed source means unpacking it.
    fn measure(&self) -> Result<u64, Fault> {
        if !self.is_packed() {
            return Ok(self.stored_size());
        }
        let mut spill = self.spill.lock();
        spill.read_at(self, u64::MAX, &mut []).map(|_| spill.size())
    }
}

fn read_directory(source: &Arc<Source>, size: u64) -> Option<Vec<Listed>> {
    let archive = zip::ZipArchive::new(BufReader::new(Cursor::new(source, 0, size))).ok()?;
    // Bytes inserted anywhere look like a prefix, which would misplace every member before them.
    if archive.offset() != 0 {
        return None;
    }
    let member = |index| {
        let entry = archive.by_index_data(index).ok()?;
        let methods = [
            (0, zip::CompressionMethod::STORE),
            (8, zip::CompressionMethod::DEFLATE),
            (9, zip::CompressionMethod::DEFLATE64),
        ];
        let method = methods.iter().find(|(_, method)| *method == entry.compression());
        Some(Listed {
            name: entry.name_raw().to_owned(),
            header: entry.header_start(),
            method: method.map_or(u16::MAX, |(number, _)| *number),
            encrypted: entry.encrypted(),
            stored_size: entry.compressed_size(),
            size: entry.size(),
            crc: entry.crc32(),
        })
    };
    (0..archive.len()).map(member).collect()
}

fn local_header_size(header: &[u8; LOCAL_HEADER]) -> u64 {
    LOCAL_HEADER as u64 + u64::from(LE::read_u16(&header[26..])) + u64::from(LE::read_u16(&header[28..]))
}

/// Follows the members from the front, as an interrupted download needs.
fn read_local_headers(source: &Arc<Source>) -> Vec<Listed> {
    let mut members = Vec::new();
    let mut header = find_local_header(source, 0);
    while let Some((mut member, stated_end)) = header.and_then(|offset| read_local_header(source, offset)) {
        let mut signature = [0; 4];
        _ = source.read_at(stated_end, &mut signature);
        header = match &signature[..] {
            LOCAL_SIGNATURE => Some(stated_end),
            DIRECTORY_SIGNATURE => None,
            // It has gained or lost bytes, so it ends wherever the next one starts.
            _ => find_local_header(source, member.header + 1)
                .inspect(|next| member.stored_size = member.stored_size.min(next - member.header)),
        };
        members.push(member);
    }
    members
}

fn find_local_header(source: &Arc<Source>, mut offset: u64) -> Option<u64> {
    // The signature alone turns up by chance in large files, so the version and method must fit too.
    const TELLING: usize = 10;
    let mut block = vec![0; 16 << 10];
    loop {
        let filled = source.read_at(offset, &mut block).ok().filter(|&filled| filled >= TELLING)?;
        let fits = |&at: &usize| matches!(block[at + 4..filled], [..=63, 0, _, _, 0 | 8 | 9, 0, ..]);
        if let Some(at) = memchr::memmem::find_iter(&block[..filled], LOCAL_SIGNATURE).find(fits) {
            return Some(offset + at as u64);
        }
        offset += (filled - TELLING + 1) as u64;
    }
}

fn read_local_header(source: &Arc<Source>, offset: u64) -> Option<(Listed, u64)> {
    let mut header = [0; LOCAL_HEADER];
    source.read_at(offset, &mut header).ok().filter(|_| header.starts_with(LOCAL_SIGNATURE))?;
    let mut name = vec![0; local_header_size(&header) as usize - LOCAL_HEADER];
    source.read_at(offset + LOCAL_HEADER as u64, &mut name).ok().filter(|&count| count == name.len())?;
    let extra = name.split_off(LE::read_u16(&header[26..]).into());
    let flags = LE::read_u16(&header[6..]);
    let mut member = Listed {
        name,
        header: offset,
        method: LE::read_u16(&header[8..]),
        encrypted: flags & 1 != 0,
        crc: LE::read_u32(&header[14..]),
        stored_size: LE::read_u32(&header[18..]).into(),
        size: LE::read_u32(&header[22..]).into(),
    };
    if let Some(zip64) =
        memchr::memmem::find(&extra, &[1, 0, 16, 0]).and_then(|at| extra.get(at + 4..at + 20))
    {
        (member.size, member.stored_size) = (LE::read_u64(zip64), LE::read_u64(&zip64[8..]));
    }
    let data = offset + local_header_size(&header);
    let sizes_follow_data = flags & 8 != 0;
    let next = if sizes_follow_data {
        read_descriptor(source, data, &mut member)
    } else {
        data.checked_add(member.stored_size)
    };
    Some((member, next.unwrap_or(u64::MAX)))
}

/// Finds a streamed member's end by unpacking it, and returns where the next one starts.
fn read_descriptor(source: &Arc<Source>, data: u64, member: &mut Listed) -> Option<u64> {
    member.stored_size = u64::MAX / 2;
    let meter = Meter::default();
    let mut unpacker =
        Unpacker::new(meter.counting(Cursor::new(source, data, u64::MAX)), Codec::Deflate, &meter);
    member.size = io::copy(&mut unpacker, &mut io::sink()).ok()?;
    let mut descriptor = [0; 28];
    source.read_at(data + unpacker.taken(), &mut descriptor).ok().filter(|&count| count >= 8)?;
    member.stored_size = unpacker.taken();
    member.crc = LE::read_u32(descriptor.strip_prefix(DESCRIPTOR_SIGNATURE).unwrap_or(&descriptor));
    Some(data + member.stored_size + memchr::memmem::find(&descriptor, LOCAL_SIGNATURE)? as u64)
}
