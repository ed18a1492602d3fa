/// The 64-bit FNV-1a hash of a canonical description. It distinguishes settings, and is not a cryptographic
/// hash.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) fn of(description: &str) -> Self {
        Self::of_bytes(description.bytes())
    }

    pub(crate) fn of_bytes(bytes: impl Iterator<Item = u8>) -> Self {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(bytes.fold(0xcbf2_9ce4_8422_2325, step))
    }

    /// A letter and sixteen hex digits. The letter stops a spreadsheet from reading them as a number.
    pub(crate) fn with_prefix(self, letter: char) -> String {
        format!("{letter}{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_published_hash() {
        assert_eq!(super::Fingerprint::of("foobar").with_prefix('b'), "b85944171f73967e8");
    }
}
